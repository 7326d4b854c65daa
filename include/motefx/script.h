/* A script describes a scene: the same options, by the same names, as a scene file and --set.
 * Threads may read one script at once; changing it needs it alone. */
#ifndef MOTEFX_SCRIPT_H
#define MOTEFX_SCRIPT_H

#include "mesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mote_script mote_script;

/* The host is copied, and serves every scene made from the script. NULL means mote_host_defaults(). */
MOTE_API mote_script *mote_script_create(const mote_host *host, mote_error *error);
MOTE_API void mote_script_destroy(mote_script *script);

/* Sets an option, such as "count" to "200k" or "bodies.0.timeline.1.effect" to "crumble". An index
 * one past the end of a list adds to it. Later wins: this replaces what bodies and steps inside the
 * named place had for the same option. */
MOTE_API bool mote_script_set(mote_script *script, const char *path, const char *value, mote_error *error);

/* Writes an option's value at that place, as text that mote_script_set would take: what was set there, or
 * else around it, by the preset, by the effect or by default. It fails if `size` is too small. */
MOTE_API bool mote_script_get(const mote_script *script, const char *path, char *out, size_t size,
                              mote_error *error);

/* Gives a name to the caller's own arrays, for use as a "shape" or a "sprite_image". The struct is
 * copied; the arrays are borrowed until the last scene or target has been made from the script. */
MOTE_API bool mote_script_add_mesh(mote_script *script, const char *name, const mote_mesh *mesh,
                                   mote_error *error);
MOTE_API bool mote_script_add_image(mote_script *script, const char *name, const mote_image *image,
                                    mote_error *error);

typedef struct mote_sound {
    const float *samples; /* from -1 to 1, a frame at a time, with one for each channel */
    size_t frame_count;
    uint32_t channels, rate; /* frames a second */
    MOTE_RESERVED(2);
} mote_sound;

MOTE_API mote_sound mote_sound_defaults(void);

/* Likewise for "audio". The library follows a sound, and leaves playing it to the caller. */
MOTE_API bool mote_script_add_sound(mote_script *script, const char *name, const mote_sound *sound,
                                    mote_error *error);

/* Compiles an effect (docs/own-effects.md), for use as an "effect" under `name`, which ends in .glsl. It
 * replaces any of that name, and keeps neither argument. A mistake's message begins with "name:line". */
MOTE_API bool mote_script_add_effect(mote_script *script, const char *name, const char *text, size_t size,
                                     mote_error *error);

/* Writes the scene file as snprintf would: returns its whole length, and `out` may be NULL. */
MOTE_API size_t mote_script_print(const mote_script *script, char *out, size_t size);

#ifdef __cplusplus
}
#endif
#endif
