/* An OpenGL renderer with no window: its own EGL context, and frames read back while the next is drawn.
 * Use it from the thread that opened it. */
#ifndef MOTE_NATIVE_HEADLESS_H
#define MOTE_NATIVE_HEADLESS_H

#include <motefx/gl.h>

typedef struct mote_headless mote_headless;

/* Asking a driver would load them all, which takes longer than a small picture does. */
bool mote_may_have_gpu(void);
/* By its GL_RENDERER string. */
bool mote_is_software_driver(const char *name);

/* Takes a real GPU if there is one; otherwise a software driver, unless `needs_gpu`. */
mote_headless *mote_headless_open(const mote_host *host, mote_gl_method method, bool needs_gpu,
                                  mote_error *error);
void mote_headless_close(mote_headless *headless);

mote_gl *mote_headless_renderer(const mote_headless *headless);
mote_gl_function *mote_headless_function(const char *name);

/* Draws a frame and waits for it, without reading it back. */
bool mote_headless_draw(mote_headless *headless, const mote_scene *scene, const mote_view *view,
                        mote_error *error);

/* Starts a frame and its read-back. At most MOTE_FRAMES_IN_FLIGHT may be started and not yet taken. */
enum { MOTE_FRAMES_IN_FLIGHT = 2 };
bool mote_headless_start(mote_headless *headless, const mote_scene *scene, const mote_view *view,
                         mote_error *error);
/* The oldest started frame, as the CPU renderer's pixels; valid until the next call of this. */
const uint8_t *mote_headless_take(mote_headless *headless, mote_error *error);

#endif
