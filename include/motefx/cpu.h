/* Draws into the caller's pixels, with no GPU. The bytes do not depend on the threads or the
 * instruction set. One thread at a time may use a renderer. */
#ifndef MOTEFX_CPU_H
#define MOTEFX_CPU_H

#include "scene.h"
#include "view.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mote_cpu mote_cpu;

typedef struct mote_pixels {
    uint8_t *rgba; /* sRGB with straight alpha, top row first */
    size_t stride; /* bytes from row to row; 0 for 4 * width */
    /* They still hold this renderer's previous frame, so empty areas need not be written again. */
    bool hold_last_frame;
    MOTE_RESERVED(4);
} mote_pixels;

MOTE_API mote_pixels mote_pixels_defaults(void);

/* The host is copied. NULL means mote_host_defaults(). */
MOTE_API mote_cpu *mote_cpu_create(const mote_host *host, mote_error *error);
MOTE_API void mote_cpu_destroy(mote_cpu *cpu);

/* Allocates only when the size changes, or a look first needs more. */
MOTE_API bool mote_cpu_draw(mote_cpu *cpu, const mote_scene *scene, const mote_view *view,
                            const mote_pixels *pixels, mote_error *error);

#define MOTE_NO_DEPTH 1e10f

/* A frame for a compositor, top row first with no gaps. Any array may be NULL. */
typedef struct mote_deep_pixels {
    float *display; /* what mote_cpu_draw gives, from 0 to 1, before it is rounded */
    float *linear;  /* red, green, blue and alpha: premultiplied linear light, with no tone curve or grain */
    float *depth;   /* of the nearest particle, along the camera's axis, or MOTE_NO_DEPTH */
    float *motion;  /* of that particle: pixels to the right and up, in one frame */
    float *shadow;  /* on the floor, from 0 to 1 */
    double frame_seconds;
    MOTE_RESERVED(6);
} mote_deep_pixels;

MOTE_API mote_deep_pixels mote_deep_pixels_defaults(void);

MOTE_API bool mote_cpu_draw_deep(mote_cpu *cpu, const mote_scene *scene, const mote_view *view,
                                 const mote_deep_pixels *pixels, mote_error *error);

#ifdef __cplusplus
}
#endif
#endif
