#define _POSIX_C_SOURCE 200809L
#include "cli/window/screen.h"

#include "base/error.h"
#include "cli/renderer.h"
#include "plan/scene.h"
#include "render/gl/renderer.h"
#include <string.h>

enum { USUAL_WIDTH = 1280, USUAL_HEIGHT = 720, USUAL_RATE = 60, FASTEST_RATE = 360 };
/* For the sums and pictures of a window as large as a 4K monitor, and for the driver. */
#define CARD_RESERVE ((uint64_t)640 << 20)

/* `version` is OpenGL's, as 43 for 4.3; 0 for no context. */
static bool create_window(mote_screen *screen, const mote_request *request, int version)
{
    const bool sized = request->given[MOTE_FLAG_RESOLUTION];
    mote_glfw.glfwDefaultWindowHints();
    mote_glfw.glfwWindowHint(GLFW_VISIBLE, false);
    mote_glfw.glfwWindowHint(GLFW_AUTO_ICONIFY, false);
    mote_glfw.glfwWindowHint(GLFW_SCALE_TO_MONITOR, !sized);
    mote_glfw.glfwWindowHintString(GLFW_X11_CLASS_NAME, "motefx");
    mote_glfw.glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "motefx");
    mote_glfw.glfwWindowHint(GLFW_CLIENT_API, version ? GLFW_OPENGL_API : GLFW_NO_API);
    if (version) {
        mote_glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, version / 10);
        mote_glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, version % 10);
        mote_glfw.glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
        mote_glfw.glfwWindowHint(GLFW_DEPTH_BITS, 0);
        mote_glfw.glfwWindowHint(GLFW_STENCIL_BITS, 0);
    }
    screen->window =
        mote_glfw.glfwCreateWindow(sized ? (int)request->width : USUAL_WIDTH,
                                   sized ? (int)request->height : USUAL_HEIGHT, "motefx", NULL, NULL);
    return screen->window;
}

/* The context takes the route's own objects with it. */
static void destroy_window(mote_screen *screen)
{
    mote_x11_route_close(screen->x11);
    mote_gl_destroy(screen->gl.gl);
    if (screen->window)
        mote_glfw.glfwDestroyWindow(screen->window);
    screen->x11 = NULL;
    screen->gl = (mote_gl_route){0};
    screen->window = NULL;
}

static bool open_with_gl(mote_screen *screen, const mote_request *request, mote_gl_method method,
                         mote_error *error)
{
    if (!(method != MOTE_GL_POINTS && create_window(screen, request, 43)) &&
        !(method != MOTE_GL_COMPUTE && create_window(screen, request, 33)))
        return mote_fail(error, MOTE_ERROR_GRAPHICS, "cannot open a window with OpenGL %s (%s)",
                         method == MOTE_GL_COMPUTE ? "4.3" : "3.3", mote_glfw_problem());
    mote_glfw.glfwMakeContextCurrent(screen->window);
    mote_glfw.glfwSwapInterval(1);
    screen->gl.gl = mote_gl_create(
        screen->host, &(mote_gl_desc){.get_function = mote_glfw.glfwGetProcAddress, .method = method}, error);
    return screen->gl.gl;
}

/* A machine with a GPU may still have a display without one, such as a remote desktop's. */
static bool open_with_gpu(mote_screen *screen, const mote_request *request)
{
    return mote_may_have_gpu() && open_with_gl(screen, request, MOTE_GL_AUTO, NULL) &&
           !mote_is_software_driver((const char *)screen->gl.gl->api.GetString(GL_RENDERER));
}

static bool open_for_cpu(mote_screen *screen, const mote_request *request, mote_error *error)
{
    destroy_window(screen);
    screen->renderer_name = "cpu";
    screen->cpu = mote_cpu_create(screen->host, error);
    if (!screen->cpu)
        return false;
    if (create_window(screen, request, 0) &&
        (screen->x11 = mote_x11_route_open(screen->host, screen->window)))
        return true;
    destroy_window(screen);
    return open_with_gl(screen, request, MOTE_GL_POINTS, error);
}

bool mote_screen_open(const mote_host *host, const mote_request *request, mote_screen *out, mote_error *error)
{
    const mote_renderer_choice choice = request->renderer;
    *out = (mote_screen){.host = host};
    if (choice == MOTE_RENDERER_CPU || (choice == MOTE_RENDERER_AUTO && !open_with_gpu(out, request)))
        return open_for_cpu(out, request, error);
    if (choice != MOTE_RENDERER_AUTO &&
        !open_with_gl(out, request, choice == MOTE_RENDERER_POINTS ? MOTE_GL_POINTS : MOTE_GL_COMPUTE, error))
        return false;
    out->may_fall_back = choice == MOTE_RENDERER_AUTO;
    out->graphics_memory = out->may_fall_back ? 0 : mote_graphics_memory_limit(out->gl.gl, CARD_RESERVE);
    out->renderer_name = out->gl.gl->computes ? "compute" : "points";
    return true;
}

void mote_screen_close(mote_screen *screen)
{
    destroy_window(screen);
    mote_cpu_destroy(screen->cpu);
    mote_free(screen->host, screen->pixels);
}

static bool draw_on_cpu(mote_screen *screen, const mote_scene *scene, const mote_view *view,
                        mote_error *error)
{
    const size_t count = (size_t)view->width * view->height;
    const bool kept = count == screen->pixel_count;
    if (!kept) {
        mote_free(screen->host, screen->pixels);
        screen->pixels = mote_alloc(screen->host, count, sizeof *screen->pixels, error);
        screen->pixel_count = screen->pixels ? count : 0;
    }
    const mote_pixels pixels = {.rgba = (uint8_t *)screen->pixels, .hold_last_frame = kept};
    return screen->pixels && mote_cpu_draw(screen->cpu, scene, view, &pixels, error);
}

/* The window keeps its context, which then only shows the CPU's pictures. */
static bool fall_back_to_cpu(mote_screen *screen, mote_error *error)
{
    if (!screen->may_fall_back || screen->cpu)
        return false;
    mote_gpu_drop_uploads(&screen->gl.gl->gpu, true);
    screen->renderer_name = "cpu";
    screen->cpu = mote_cpu_create(screen->host, error);
    return screen->cpu;
}

bool mote_screen_draw(mote_screen *screen, const mote_scene *scene, const mote_view *view,
                      const mote_panel *panels, mote_error *error)
{
    if (screen->cpu && !draw_on_cpu(screen, scene, view, error))
        return false;
    const mote_shown shown = {scene, view, screen->pixels, !scene->options.background.count, panels};
    if (screen->x11)
        return mote_x11_route_show(screen->x11, &shown, error);
    if (!mote_gl_route_show(&screen->gl, &shown, error))
        return fall_back_to_cpu(screen, error) && mote_screen_draw(screen, scene, view, panels, error);
    mote_glfw.glfwSwapBuffers(screen->window);
    return true;
}

/* The one under the window's middle, or else the first; NULL if there is none. */
static GLFWmonitor *monitor_of(GLFWwindow *window)
{
    int count, x, y, width, height;
    GLFWmonitor **monitors = mote_glfw.glfwGetMonitors(&count);
    mote_glfw.glfwGetWindowPos(window, &x, &y);
    mote_glfw.glfwGetWindowSize(window, &width, &height);
    for (int i = 0; i < count; i++) {
        int left, top;
        mote_glfw.glfwGetMonitorPos(monitors[i], &left, &top);
        const GLFWvidmode *mode = mote_glfw.glfwGetVideoMode(monitors[i]);
        const int across = x + width / 2 - left, down = y + height / 2 - top;
        if (mode && across >= 0 && across < mode->width && down >= 0 && down < mode->height)
            return monitors[i];
    }
    return count ? monitors[0] : NULL;
}

double mote_screen_rate(const mote_screen *screen)
{
    /* Swapping buffers keeps time itself, where the driver lets it. */
    if (!screen->x11)
        return FASTEST_RATE;
    GLFWmonitor *monitor = monitor_of(screen->window);
    const GLFWvidmode *mode = monitor ? mote_glfw.glfwGetVideoMode(monitor) : NULL;
    return mode && mode->refreshRate >= 24 ? mode->refreshRate : USUAL_RATE;
}

void mote_screen_toggle_full(mote_screen *screen)
{
    int *was = screen->windowed;
    if (mote_glfw.glfwGetWindowMonitor(screen->window)) {
        mote_glfw.glfwSetWindowMonitor(screen->window, NULL, was[0], was[1], was[2], was[3], GLFW_DONT_CARE);
        return;
    }
    GLFWmonitor *monitor = monitor_of(screen->window);
    const GLFWvidmode *mode = monitor ? mote_glfw.glfwGetVideoMode(monitor) : NULL;
    if (!mode)
        return;
    mote_glfw.glfwGetWindowPos(screen->window, &was[0], &was[1]);
    mote_glfw.glfwGetWindowSize(screen->window, &was[2], &was[3]);
    mote_glfw.glfwSetWindowMonitor(screen->window, monitor, 0, 0, mode->width, mode->height,
                                   mode->refreshRate);
}
