/* What the keys and the mouse ask of the window. */
#ifndef LIFE_VIEW_CONTROLS_H
#define LIFE_VIEW_CONTROLS_H

#include "life/render/camera.h"
#include "life/view/glfw.h"

struct controls {
    struct camera camera;
    bool is_paused;
    int64_t generations_per_frame;

    /* Requests, which the window clears as it serves them. */
    int64_t single_steps;
    bool wants_restart, wants_frame;

    double pointer_x, pointer_y; /* in the frame's pixels */
};

/* From now on, the window's events change `controls`. */
void controls_attach(struct controls *controls, GLFWwindow *window);

#endif
