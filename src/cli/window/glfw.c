#include "cli/window/glfw.h"

#include "base/error.h"
#include <stdlib.h>

#define ADVICE "to write a file instead, add -o out.mp4"

struct mote_glfw mote_glfw;

const char *mote_glfw_problem(void)
{
    const char *description = NULL;
    mote_glfw.glfwGetError(&description);
    return description ? description : "GLFW gives no reason";
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

bool mote_glfw_start(mote_error *error)
{
    mote_error cause;
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY"))
        return mote_fail(error, MOTE_ERROR_IO, "there is no display to open a window on; " ADVICE);
    if (!mote_open_library(MOTE_GLFW_LIBRARY, "libglfw3", MOTE_GLFW_FUNCTIONS(MOTE_FUNCTION_NAME), &mote_glfw,
                           &cause))
        return mote_fail(error, cause.kind, "cannot open a window: %s; " ADVICE, cause.message);
    return mote_glfw.glfwInit() ||
           mote_fail(error, MOTE_ERROR_IO, "cannot open a window (%s); " ADVICE, mote_glfw_problem());
}
