/* Showing the CPU renderer's frames on an X11 display. One pass writes the server's own pixels into memory
 * that it shares, and it copies them to the window while the next frame is drawn. */
#define _DEFAULT_SOURCE
#include "base/error.h"
#include "base/maths.h"
#include "base/parallel.h"
#include "cli/window/screen.h"
#include <X11/Xlib.h>
#include <X11/extensions/XShm.h>
#include <sys/shm.h>

/* clang-format off */
#define X11_FUNCTIONS(F) \
    F(XGetWindowAttributes) F(XCreateGC) F(XFreeGC) F(XInitImage) F(XPutImage) F(XFlush) F(XSync) \
    F(XSetErrorHandler) F(XShmQueryExtension) F(XShmAttach) F(XShmDetach) F(XShmPutImage)
/* clang-format on */

enum { ROWS_A_TASK = 32 };

struct mote_x11_route {
    const mote_host *host;
    struct {
        X11_FUNCTIONS(MOTE_FUNCTION_POINTER)
    } lib;
    Display *display;
    Window window;
    GC context;
    XImage image;
    XShmSegmentInfo segment;
    bool shares;
};

mote_x11_route *mote_x11_route_open(const mote_host *host, GLFWwindow *window)
{
    struct {
        Display *(*display)(void);
        Window (*window)(GLFWwindow *window);
    } native;
    mote_x11_route route = {.host = host};
    XWindowAttributes found;
    if (!mote_open_library(MOTE_GLFW_LIBRARY, "libglfw3", "glfwGetX11Display glfwGetX11Window ", &native,
                           NULL) ||
        !mote_open_library("libXext.so.6", "libxext6", X11_FUNCTIONS(MOTE_FUNCTION_NAME), &route.lib, NULL) ||
        !(route.display = native.display()) || !(route.window = native.window(window)) ||
        !route.lib.XGetWindowAttributes(route.display, route.window, &found) || found.depth != 24 ||
        found.visual->red_mask != 0xff0000 || found.visual->blue_mask != 0xff)
        return NULL;
    mote_x11_route *out = mote_alloc(host, 1, sizeof *out, NULL);
    if (out) {
        route.context = route.lib.XCreateGC(route.display, route.window, 0, NULL);
        route.shares = route.lib.XShmQueryExtension(route.display);
        *out = route;
    }
    return out;
}

static void drop_image(mote_x11_route *route)
{
    if (route->image.obdata) {
        route->lib.XShmDetach(route->display, &route->segment);
        shmdt(route->segment.shmaddr);
    } else {
        mote_free(route->host, route->image.data);
    }
    route->image = (XImage){0};
}

void mote_x11_route_close(mote_x11_route *route)
{
    if (route) {
        drop_image(route);
        route->lib.XFreeGC(route->display, route->context);
        mote_free(route->host, route);
    }
}

/* Xlib gives its error handler no context. */
static bool server_refused;

static int note_refusal(Display *display, XErrorEvent *event)
{
    (void)display, (void)event;
    server_refused = true;
    return 0;
}

/* A server on another machine offers to share memory too, and then cannot. */
static char *share_memory(mote_x11_route *route, size_t size)
{
    XShmSegmentInfo *segment = &route->segment;
    *segment = (XShmSegmentInfo){.shmid = shmget(IPC_PRIVATE, size, IPC_CREAT | 0600), .readOnly = True};
    if (segment->shmid < 0)
        return NULL;
    segment->shmaddr = shmat(segment->shmid, NULL, 0);
    /* Linux keeps it until its last user has gone, however this program ends. */
    shmctl(segment->shmid, IPC_RMID, NULL);
    if (segment->shmaddr == (char *)-1)
        return NULL;
    server_refused = false;
    const XErrorHandler usual = route->lib.XSetErrorHandler(note_refusal);
    route->lib.XShmAttach(route->display, segment);
    route->lib.XSync(route->display, False);
    route->lib.XSetErrorHandler(usual);
    if (!server_refused)
        return segment->shmaddr;
    shmdt(segment->shmaddr);
    return NULL;
}

static bool fit_image(mote_x11_route *route, int width, int height, mote_error *error)
{
    if (route->image.data && route->image.width == width && route->image.height == height)
        return true;
    drop_image(route);
    const size_t size = 4 * (size_t)width * (size_t)height;
    char *shared = route->shares ? share_memory(route, size) : NULL;
    route->image = (XImage){.width = width,
                            .height = height,
                            .format = ZPixmap,
                            .data = shared ? shared : mote_alloc(route->host, size, 1, error),
                            .byte_order = LSBFirst,
                            .bitmap_unit = 32,
                            .bitmap_pad = 32,
                            .depth = 24,
                            .bits_per_pixel = 32,
                            .obdata = shared ? (XPointer)&route->segment : NULL};
    route->lib.XInitImage(&route->image);
    return route->image.data;
}

static uint32_t blue_first(uint32_t pixel)
{
    return (pixel & 0xff00ff00) | (pixel & 0xff) << 16 | (pixel >> 16 & 0xff);
}

static void show_checks(uint32_t *row, int width, int y)
{
    for (int x = 0; x < width; x++) {
        const uint32_t grey = (x ^ y) >> MOTE_CHECKER_SHIFT & 1 ? MOTE_CHECKER_LIGHT : MOTE_CHECKER_DARK;
        const uint32_t alpha = row[x] >> 24;
        row[x] = mote_pixel_over(mote_fade_pixel(row[x] | 0xff000000, alpha + (alpha > 0)), grey * 0x10101);
    }
}

static void lay_panel(uint32_t *row, int width, int y, const mote_panel *panel)
{
    if (!(panel->opacity > 0) || y < panel->y || y >= panel->y + panel->height)
        return;
    const uint32_t *from = panel->pixels + (size_t)(y - panel->y) * (size_t)panel->width;
    const uint32_t amount = (uint32_t)(256 * panel->opacity);
    const int left = panel->x, end = MOTE_MIN(left + panel->width, width);
    for (int x = MOTE_MAX(left, 0); x < end; x++)
        row[x] = mote_pixel_over(mote_fade_pixel(blue_first(from[x - left]), amount), row[x]);
}

typedef struct composing {
    const mote_shown *shown;
    uint32_t *out;
} composing;

static void compose_rows(void *context, size_t begin, size_t end, uint32_t worker)
{
    (void)worker;
    const composing *job = context;
    const size_t width = job->shown->view->width;
    for (size_t y = begin; y < end; y++) {
        const uint32_t *from = job->shown->pixels + y * width;
        uint32_t *row = job->out + y * width;
        for (size_t x = 0; x < width; x++)
            row[x] = blue_first(from[x]);
        if (job->shown->transparent)
            show_checks(row, (int)width, (int)y);
        for (int i = 0; i < MOTE_PANEL_COUNT; i++)
            lay_panel(row, (int)width, (int)y, &job->shown->panels[i]);
    }
}

bool mote_x11_route_show(mote_x11_route *route, const mote_shown *shown, mote_error *error)
{
    const uint32_t width = shown->view->width, height = shown->view->height;
    /* The server may still be reading the last frame. */
    route->lib.XSync(route->display, False);
    if (!fit_image(route, (int)width, (int)height, error))
        return false;
    mote_parallel_for(route->host, height, ROWS_A_TASK, compose_rows,
                      &(composing){shown, (uint32_t *)route->image.data});
    if (route->image.obdata)
        route->lib.XShmPutImage(route->display, route->window, route->context, &route->image, 0, 0, 0, 0,
                                width, height, False);
    else
        route->lib.XPutImage(route->display, route->window, route->context, &route->image, 0, 0, 0, 0, width,
                             height);
    route->lib.XFlush(route->display);
    return true;
}
