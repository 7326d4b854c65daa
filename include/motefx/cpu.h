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

#ifdef __cplusplus
}
#endif
#endif
