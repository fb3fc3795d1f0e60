/* The GLFW functions in use, loaded at run time: printing and saving work without the library. */
#ifndef LIFE_VIEW_GLFW_H
#define LIFE_VIEW_GLFW_H

#include "life/render/symbols.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#define GLFW_FUNCTIONS(X)           \
    X(glfwCreateWindow)             \
    X(glfwGetError)                 \
    X(glfwGetFramebufferSize)       \
    X(glfwGetMouseButton)           \
    X(glfwGetProcAddress)           \
    X(glfwGetWindowSize)            \
    X(glfwGetWindowUserPointer)     \
    X(glfwInit)                     \
    X(glfwMakeContextCurrent)       \
    X(glfwPollEvents)               \
    X(glfwSetCharCallback)          \
    X(glfwSetCursorPosCallback)     \
    X(glfwSetKeyCallback)           \
    X(glfwSetScrollCallback)        \
    X(glfwSetWindowRefreshCallback) \
    X(glfwSetWindowShouldClose)     \
    X(glfwSetWindowTitle)           \
    X(glfwSetWindowUserPointer)     \
    X(glfwSwapBuffers)              \
    X(glfwSwapInterval)             \
    X(glfwTerminate)                \
    X(glfwWaitEvents)               \
    X(glfwWaitEventsTimeout)        \
    X(glfwWindowHint)               \
    X(glfwWindowShouldClose)

struct glfw_functions {
    GLFW_FUNCTIONS(SYMBOL_POINTER)
};

extern struct glfw_functions glfw;

/* Opens a window with a current OpenGL 3.3 context, and fills `glfw` and `gl`. After a success,
 * glfwTerminate closes it. */
bool glfw_open_window(int width, int height, GLFWwindow **window, struct speedup_error *error);

#endif
