#include "life/view/glfw.h"

#include "life/render/gl.h"

struct glfw_functions glfw;

static bool fail_with_cause(struct speedup_error *error)
{
    const char *cause = NULL;
    (void)glfw.glfwGetError(&cause);
    return SPEEDUP_FAIL(error, "%s", cause ? cause : "GLFW failed");
}

static bool create_window(int width, int height, GLFWwindow **window, struct speedup_error *error)
{
    glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfw.glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfw.glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    *window = glfw.glfwCreateWindow(width, height, "speedup view", NULL, NULL);
    if (!*window)
        return fail_with_cause(error);
    glfw.glfwMakeContextCurrent(*window);
    glfw.glfwSwapInterval(1);
    return gl_load(glfw.glfwGetProcAddress, error);
}

bool glfw_open_window(int width, int height, GLFWwindow **window, struct speedup_error *error)
{
    static const char *const names[] = {GLFW_FUNCTIONS(SYMBOL_NAME) NULL};
    if (!symbols_from_library("libglfw.so.3", names, &glfw, error))
        return false;
    if (!glfw.glfwInit())
        return fail_with_cause(error);
    if (create_window(width, height, window, error))
        return true;
    glfw.glfwTerminate();
    return false;
}
