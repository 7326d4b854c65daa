/* One line of options for each way of drawing, shared by the tests that must hold for all of them. */
static const char *const every_look[] = {
    "look=matter",
    "look=glow",
    "look=solid",
    "preset=plain",
    "preset=plain point_size=27",
    "preset=classic-morph count=3000 point_size=20",
    "preset=classic-crumble count=3000 point_size=20",
    "count=600 size=4 softness=1",
    "count=600 size=4 sprite=square look=solid",
    "count=300 point_size=150 sprite_image=corners",
    "count=300 point_size=150 sprite_image=corners look=solid",
    "count=40 point_size=900",
    "camera.depth_of_field=2 camera.edge_blur=1",
    "stagger=picture stagger_image=corners at_rest=source edge.glow=1",
    "motion_blur=3 count=2000",
    "grain=1 drift=2 fog=1 exposure=2",
    "background=transparent color=red,blue",
    "background=white floor.style=grid floor.reflection=1",
    "camera.zoom=0.08",
    "camera.zoom=0.08 look=solid",
    "camera.zoom=4 blend=additive opacity=0.3",
    "sprite=flake count=1500 life.color=red,blue life.size=1,2,0.5 life.glow=2,1,0 floor.style=pool",
    "at_rest=source edge.glow=1 background=transparent",
    "stored=2000",
    "shapes.0=shape:figure animate=true shed=1 trail.style=streaks",
    "shapes.1=shape:figure animate=true at_rest=source color=red,blue",
    "clones.0.color=#0f0 clones.0.delay=1 clones.0.scale=0.5 spin=40",
};

enum { LOOK_COUNT = sizeof every_look / sizeof *every_look };

#define LOOK_BASE "shapes.0=shape:torus shapes.1=shape:cube count=9000 "
