#include "life/view/controls.h"

#include <ctype.h>
#include <math.h>

enum { MOST_GENERATIONS_PER_FRAME = 1 << 20, PAN_STEPS_PER_FRAME = 8 };

static const double ZOOM_PER_KEY = 2;
static const double ZOOM_PER_NOTCH = 1.25;

/* Whatever the event goes on to change will show in the next frame. */
static struct controls *disturb(GLFWwindow *window)
{
    struct controls *controls = glfw.glfwGetWindowUserPointer(window);
    controls->wants_frame = true;
    return controls;
}

/* Letters and signs come as characters, which follow the keyboard's layout. */
static void on_character(GLFWwindow *window, unsigned character)
{
    struct controls *controls = disturb(window);
    struct camera *camera = &controls->camera;
    switch (character < 0x80 ? tolower((int)character) : 0) {
    case ' ':
        controls->is_paused = !controls->is_paused;
        break;
    case 'n':
        controls->is_paused = true;
        controls->single_steps++;
        break;
    case ']':
        if (controls->generations_per_frame < MOST_GENERATIONS_PER_FRAME)
            controls->generations_per_frame *= 2;
        break;
    case '[':
        if (controls->generations_per_frame > 1)
            controls->generations_per_frame /= 2;
        break;
    case '+':
    case '=':
    case '-':
        camera_zoom(camera, character == '-' ? 1 / ZOOM_PER_KEY : ZOOM_PER_KEY,
                    camera->x.pixels / 2.0, camera->y.pixels / 2.0);
        break;
    case 'f':
        *camera = camera_fit(camera->x.pixels, camera->y.pixels, camera->x.cells, camera->y.cells);
        break;
    case 'r':
        controls->wants_restart = true;
        controls->single_steps = 0;
        break;
    case 'q':
        glfw.glfwSetWindowShouldClose(window, GLFW_TRUE);
        break;
    default:
        break;
    }
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers)
{
    (void)scancode, (void)modifiers;
    if (action == GLFW_RELEASE)
        return;
    if (key == GLFW_KEY_ESCAPE)
        glfw.glfwSetWindowShouldClose(window, GLFW_TRUE);
    const int right = (key == GLFW_KEY_LEFT) - (key == GLFW_KEY_RIGHT);
    const int down = (key == GLFW_KEY_UP) - (key == GLFW_KEY_DOWN);
    struct camera *camera = &disturb(window)->camera;
    camera_pan(camera, (double)(right * camera->x.pixels) / PAN_STEPS_PER_FRAME,
               (double)(down * camera->y.pixels) / PAN_STEPS_PER_FRAME);
}

static void on_pointer(GLFWwindow *window, double x, double y)
{
    struct controls *controls = glfw.glfwGetWindowUserPointer(window);
    int width = 0;
    glfw.glfwGetWindowSize(window, &width, NULL);
    /* On a dense screen, the window's unit is more than a pixel. */
    const double scale = width > 0 ? (double)controls->camera.x.pixels / width : 1;
    if (glfw.glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_PRESS)
        camera_pan(&disturb(window)->camera, x * scale - controls->pointer_x,
                   y * scale - controls->pointer_y);
    controls->pointer_x = x * scale;
    controls->pointer_y = y * scale;
}

static void on_wheel(GLFWwindow *window, double sideways, double notches)
{
    (void)sideways;
    struct controls *controls = disturb(window);
    camera_zoom(&controls->camera, pow(ZOOM_PER_NOTCH, notches), controls->pointer_x,
                controls->pointer_y);
}

static void on_exposure(GLFWwindow *window)
{
    (void)disturb(window);
}

void controls_attach(struct controls *controls, GLFWwindow *window)
{
    glfw.glfwSetWindowUserPointer(window, controls);
    (void)glfw.glfwSetCharCallback(window, on_character);
    (void)glfw.glfwSetKeyCallback(window, on_key);
    (void)glfw.glfwSetCursorPosCallback(window, on_pointer);
    (void)glfw.glfwSetScrollCallback(window, on_wheel);
    (void)glfw.glfwSetWindowRefreshCallback(window, on_exposure);
}
