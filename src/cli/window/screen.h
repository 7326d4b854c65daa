/* The window itself, its renderer, and the route by which a frame reaches the display. */
#ifndef MOTE_CLI_WINDOW_SCREEN_H
#define MOTE_CLI_WINDOW_SCREEN_H

#include "cli/arguments.h"
#include "cli/window/glfw.h"
#include "cli/window/overlay.h"
#include <motefx/cpu.h>
#include <motefx/gl.h>

/* What shows through a transparent scene: squares of 2^shift pixels, in two greys. */
enum { MOTE_CHECKER_SHIFT = 4, MOTE_CHECKER_DARK = 0x26, MOTE_CHECKER_LIGHT = 0x30 };

typedef struct mote_shown {
    const mote_scene *scene;
    const mote_view *view;
    const uint32_t *pixels; /* the CPU renderer's; NULL where OpenGL is to draw the scene */
    bool transparent;
    const mote_panel *panels;
} mote_shown;

/* screen_x11.c: straight to the X server, through shared memory where it can. No OpenGL is loaded. */
typedef struct mote_x11_route mote_x11_route;
/* NULL unless the window is X11's, with 8 bits a channel. */
mote_x11_route *mote_x11_route_open(const mote_host *host, GLFWwindow *window);
void mote_x11_route_close(mote_x11_route *route);
bool mote_x11_route_show(mote_x11_route *route, const mote_shown *shown, mote_error *error);

/* screen_gl.c: through the current context. Start from all zero but for `gl`. */
typedef struct mote_gl_route {
    mote_gl *gl;
    unsigned program, layout, texture;
} mote_gl_route;
bool mote_gl_route_show(mote_gl_route *route, const mote_shown *shown, mote_error *error);

typedef struct mote_screen {
    const mote_host *host;
    GLFWwindow *window;
    const char *renderer_name;
    bool may_fall_back;       /* from the GPU to the CPU */
    uint64_t graphics_memory; /* free for particles; 0 if unknown or unused */
    mote_x11_route *x11;
    mote_gl_route gl;
    mote_cpu *cpu;
    uint32_t *pixels;
    size_t pixel_count;
    int windowed[4]; /* its place and size before it filled the monitor */
} mote_screen;

/* The window is hidden at first. Close it even after a failure. */
bool mote_screen_open(const mote_host *host, const mote_request *request, mote_screen *out,
                      mote_error *error);
void mote_screen_close(mote_screen *screen);

bool mote_screen_draw(mote_screen *screen, const mote_scene *scene, const mote_view *view,
                      const mote_panel *panels, mote_error *error);

/* The most frames a second that are worth drawing. */
double mote_screen_rate(const mote_screen *screen);
void mote_screen_toggle_full(mote_screen *screen);

#endif
