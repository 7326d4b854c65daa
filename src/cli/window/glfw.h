/* GLFW, opened only when a window is wanted, so that the other commands run without it. */
#ifndef MOTE_CLI_WINDOW_GLFW_H
#define MOTE_CLI_WINDOW_GLFW_H

#include "native/library.h"
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#define MOTE_GLFW_LIBRARY "libglfw.so.3"

/* clang-format off */
#define MOTE_GLFW_FUNCTIONS(F) \
    F(glfwInit) F(glfwTerminate) F(glfwGetError) F(glfwDefaultWindowHints) F(glfwWindowHint) \
    F(glfwWindowHintString) F(glfwCreateWindow) F(glfwDestroyWindow) F(glfwShowWindow) F(glfwSetWindowTitle) \
    F(glfwWindowShouldClose) F(glfwSetWindowShouldClose) F(glfwGetWindowAttrib) F(glfwGetWindowPos) \
    F(glfwGetWindowSize) F(glfwGetFramebufferSize) F(glfwGetWindowContentScale) F(glfwGetMonitors) \
    F(glfwGetMonitorPos) F(glfwGetVideoMode) F(glfwGetWindowMonitor) F(glfwSetWindowMonitor) \
    F(glfwMakeContextCurrent) F(glfwGetProcAddress) F(glfwSwapInterval) F(glfwSwapBuffers) F(glfwPollEvents) \
    F(glfwWaitEventsTimeout) F(glfwSetWindowUserPointer) F(glfwGetWindowUserPointer) F(glfwSetKeyCallback) \
    F(glfwSetCharCallback) F(glfwSetCursorPosCallback) F(glfwSetCursorEnterCallback) \
    F(glfwSetMouseButtonCallback) F(glfwSetScrollCallback) F(glfwSetDropCallback) \
    F(glfwSetWindowRefreshCallback) F(glfwSetFramebufferSizeCallback)
/* clang-format on */

/* One for the process, as GLFW's own state is. */
extern struct mote_glfw {
    MOTE_GLFW_FUNCTIONS(MOTE_FUNCTION_POINTER)
} mote_glfw;

/* After success, end with glfwTerminate. */
bool mote_glfw_start(mote_error *error);
/* Why the last call failed. */
const char *mote_glfw_problem(void);

#endif
