/* The presets, as the options that each sets. */
#include "script/options.h"

/* clang-format off */
#define ORIGINAL_MORPH \
    "look=glow;blend=additive;background=#000;bloom=0;floor.style=none;color=#1a8066;opacity=0.8;lighting=0;" \
    "sparkle=0;sprite=pixel;fit=center;classic=true;lead=0;duration=1,4;spread=0;easing=linear;swirl=0;" \
    "turbulence=0;camera.fov=45;camera.distance=2;camera.target=0,0,0;camera.azimuth=0;camera.elevation=0;" \
    "camera.orbit=0;"
#define DISSOLVING "effect=dissolve;solo=dissolve;count=1M;"

static const char *const presets[] = {
    [MOTE_PRESET_DEFAULT] = "",
    [MOTE_PRESET_LOGO] =
        "at_rest=source;solo=reveal;loop=false;count=600k;hold=1.5;motion_blur=0.4;camera.zoom=0.8",
    [MOTE_PRESET_PHOTO] =
        "at_rest=source;solo=dissolve;camera.frame=fill;cleanup=none;count=2M;sparkle=0.5;morph.duration=3.5;"
        "morph.turbulence=0.085;morph.turbulence_size=0.45;morph.swirl=0.6;dissolve.turbulence=0.085",
    [MOTE_PRESET_SNAP] =
        DISSOLVING "at_rest=source;sprite=flake;size_variation=1;life.size=1,1.15,0.6;dissolve.duration=6;"
        "dissolve.spread=0.66;dissolve.turbulence=0.11",
    [MOTE_PRESET_SAND] =
        "effect=crumble;solo=crumble;count=1M;color=#c99a5e,#e3bd84;background=#17120e;floor.color=#a88660;"
        "crumble.duration=5.5",
    [MOTE_PRESET_EMBERS] =
        DISSOLVING "at_rest=source;wind=0.3,0.8,0;edge.glow=0.8;sparkle=2;motion_blur=0.5;"
        "life.color=#ff9a30,#ff4a08,#701404,#3a3230,#4a4848,#555555;life.glow=1.5,0.1,0;life.opacity=0.45,0.6,0.7;"
        "dissolve.duration=6;dissolve.spread=0.64",
    [MOTE_PRESET_SMOKE] =
        DISSOLVING "at_rest=source;wind=0.25,0.75,0;sparkle=0;softness=1;size_variation=0;life.color=#e8ecf2,#aab4c4;"
        "life.size=1.2,2.4,3.2;life.opacity=0.5,0.09,0.05;dissolve.duration=7;dissolve.spread=0.5;"
        "dissolve.turbulence=0.17",
    [MOTE_PRESET_INK] =
        DISSOLVING "background=#f4f0e8;color=#101a3c;wind=0.6,0.05,0;sparkle=0;bloom=0;floor.shadow=0;light.shadow=0.4;"
        "softness=1;size_variation=0;life.color=#101a3c,#14307a,#1c5aa8;life.size=1,1.8,2.4;life.opacity=1,0.35,0.2;"
        "dissolve.duration=7;dissolve.spread=0.4;dissolve.turbulence=0.2;dissolve.turbulence_size=0.55",
    [MOTE_PRESET_TRAIL] = "animate=true;count=1M;shed=0.6;trail.glow=0.7;motion_blur=0.3",
    [MOTE_PRESET_PLAIN] = ORIGINAL_MORPH "stored=4294967040;point_size=1;perspective=false;up=declared;cleanup=white",
    [MOTE_PRESET_CLASSIC_CRUMBLE] =
        "look=glow;effect=crumble;classic=true;sampling=vertices;lead=1.7,5;rest=3.3,6.7;hold=5;spin=28.65,85.94;"
        "scale=1,1.2;lighting=0;sparkle=0;brightness=0.6;point_size=2.6;background=#000104;bloom=2.5;grain=0.6;"
        "fog=0.12;palette=#f74,#f52,#f92,#f9f,#fd4,#fff,#f42,#f95,#f7d;floor.style=grid;floor.color=#e21;"
        "floor.size=22;camera.fov=20;camera.elevation=7;camera.azimuth=0;camera.orbit=1.146;camera.edge_blur=0.7",
    /* The original's points are 8 * 120 / depth pixels, for a model of 170. */
    [MOTE_PRESET_CLASSIC_MORPH] = ORIGINAL_MORPH "count=90686;sampling=vertices;point_size=2.823529",
};
/* clang-format on */

const char *mote_preset_text(int preset)
{
    return presets[preset];
}
