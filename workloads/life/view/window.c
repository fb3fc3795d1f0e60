/* Each turn of the loop evolves, draws if anything changed, and waits for events: while paused
 * without a limit, and otherwise until the next frame is due. */
#include "life/view/window.h"

#include "base/clock.h"
#include "base/error.h"
#include "life/adapter.h"
#include "life/render/film.h"
#include "life/view/controls.h"

#include <inttypes.h>

static const double FRAME_SECONDS = 1.0 / 60;
static const double TITLE_SECONDS = 0.25;
static const double LONGEST_EVOLUTION_SECONDS = 0.1; /* in one frame, so that keys are answered */

struct viewer {
    struct simulation *simulation;
    int64_t pause_generation; /* -1: none */
    GLFWwindow *window;
    struct controls controls;
    struct canvas canvas;
    struct feed feed;

    /* As of the latest title. */
    int64_t title_time, title_generation;
    bool title_says_paused;
};

static int64_t smaller(int64_t first, int64_t second)
{
    return first < second ? first : second;
}

static bool evolve_one_frame(struct viewer *viewer, struct speedup_error *error)
{
    struct simulation *simulation = viewer->simulation;
    int64_t left = viewer->controls.generations_per_frame;
    if (viewer->pause_generation > simulation->generation)
        left = smaller(left, viewer->pause_generation - simulation->generation);

    const int64_t start = clock_nanoseconds();
    for (int64_t batch = 1; left > 0 && clock_seconds_since(start) < LONGEST_EVOLUTION_SECONDS;
         batch *= 2) {
        if (!simulation_advance(simulation, smaller(batch, left), error))
            return false;
        left -= batch;
    }
    viewer->controls.is_paused = simulation->generation == viewer->pause_generation;
    viewer->controls.wants_frame = true;
    return true;
}

static bool evolve(struct viewer *viewer, struct speedup_error *error)
{
    struct controls *controls = &viewer->controls;
    if (controls->wants_restart) {
        controls->wants_restart = false;
        viewer->title_generation = 0;
        if (!simulation_start(viewer->simulation, error))
            return false;
    }
    const int64_t steps = controls->single_steps;
    controls->single_steps = 0;
    if (steps > 0 && !simulation_advance(viewer->simulation, steps, error))
        return false;
    return controls->is_paused || evolve_one_frame(viewer, error);
}

/* A new size starts again from the whole grid. A minimised window has none, and keeps its view. */
static bool follow_size(struct viewer *viewer, struct speedup_error *error)
{
    struct camera *camera = &viewer->controls.camera;
    int width = 0;
    int height = 0;
    glfw.glfwGetFramebufferSize(viewer->window, &width, &height);
    if (width == 0 || height == 0 || (width == camera->x.pixels && height == camera->y.pixels))
        return true;

    const struct simulation *simulation = viewer->simulation;
    *camera = camera_fit(width, height, simulation->life->width, simulation->life->height);
    viewer->controls.wants_frame = true;
    feed_close(&viewer->feed);
    return feed_open(&viewer->feed, life_adapter_source(simulation->state), &viewer->canvas, camera,
                     true, error);
}

static bool update_title(struct viewer *viewer, struct speedup_error *error)
{
    const struct controls *controls = &viewer->controls;
    const double seconds = clock_seconds_since(viewer->title_time);
    if (!controls->is_paused && !viewer->title_says_paused && seconds < TITLE_SECONDS)
        return true;
    const int64_t generation = viewer->simulation->generation;
    uint64_t population = 0;
    if (!simulation_population(viewer->simulation, &population, error))
        return false;

    char rate[48] = "paused";
    if (!controls->is_paused)
        (void)snprintf(rate, sizeof rate, "%.1f generations/s",
                       (double)(generation - viewer->title_generation) / seconds);
    char title[256];
    (void)snprintf(title, sizeof title,
                   "generation %" PRId64 " | population %" PRIu64 " | %s | %" PRId64
                   " per frame | %s",
                   generation, population, rate, controls->generations_per_frame,
                   viewer->simulation->implementation->name);
    glfw.glfwSetWindowTitle(viewer->window, title);
    viewer->title_time = clock_nanoseconds();
    viewer->title_generation = generation;
    viewer->title_says_paused = controls->is_paused;
    return true;
}

static bool draw(struct viewer *viewer, struct speedup_error *error)
{
    const struct camera *camera = &viewer->controls.camera;
    if (!viewer->controls.wants_frame || camera->x.pixels == 0)
        return true;
    viewer->controls.wants_frame = false;
    if (!feed_fill(&viewer->feed, camera, error) || !canvas_draw(&viewer->canvas, camera, error))
        return false;
    glfw.glfwSwapBuffers(viewer->window);
    return update_title(viewer, error);
}

static void await_events(struct viewer *viewer, int64_t frame_start)
{
    if (viewer->controls.is_paused) {
        glfw.glfwWaitEvents();
        viewer->title_time = clock_nanoseconds(); /* a pause is no part of the rate */
        return;
    }
    glfw.glfwPollEvents();
    for (double left = 0; (left = FRAME_SECONDS - clock_seconds_since(frame_start)) > 0;)
        glfw.glfwWaitEventsTimeout(left);
}

bool window_show(struct simulation *simulation, const struct view_options *options,
                 struct speedup_error *error)
{
    const int64_t limit = options->has_generation_limit ? simulation->problem.steps : -1;
    struct viewer viewer = {
        .simulation = simulation,
        .pause_generation = limit,
        .controls = {.is_paused = options->starts_paused || limit == 0, .generations_per_frame = 1},
    };
    if (!glfw_open_window(FILM_SIDE, FILM_SIDE, &viewer.window, error))
        return FAIL_WITHIN(error, "cannot open a window (--print and --save need none): ");
    controls_attach(&viewer.controls, viewer.window);

    bool ok = canvas_open(&viewer.canvas, error) && follow_size(&viewer, error);
    viewer.title_time = clock_nanoseconds();
    while (ok && !glfw.glfwWindowShouldClose(viewer.window)) {
        const int64_t frame_start = clock_nanoseconds();
        ok = evolve(&viewer, error) && follow_size(&viewer, error) && draw(&viewer, error);
        if (ok)
            await_events(&viewer, frame_start);
    }
    feed_close(&viewer.feed);
    glfw.glfwTerminate();
    return ok;
}
