/* A GPU draws frame g while the engine computes generation g + 1, and a timer query says how long
 * the drawing took. A software renderer would take that time from the very cores being measured,
 * so there each frame is finished first. */
#include "life/render/film.h"

#include "base/clock.h"
#include "base/error.h"
#include "life/grid.h"
#include "life/render/gl.h"
#include "life/render/offscreen.h"
#include "life/render/palette.h"

#include <stdlib.h>
#include <string.h>

static bool is_software(const char *renderer)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "SWR", "SwiftShader"};
    for (size_t i = 0; i < SPEEDUP_COUNT(names); i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

bool film_open(struct film *film, struct feed_source source, const struct life_problem *problem,
               struct speedup_error *error)
{
    *film =
        (struct film){.camera = camera_fit(FILM_SIDE, FILM_SIDE, problem->width, problem->height)};
    /* Drivers compile shaders at their first use, which must not be a timed frame. */
    if (!offscreen_start(FILM_SIDE, FILM_SIDE, error) || !canvas_open(&film->canvas, error) ||
        !feed_open(&film->feed, source, &film->canvas, &film->camera, false, error) ||
        !canvas_draw(&film->canvas, &film->camera, error))
        return false;
    film->is_software = is_software(film->canvas.renderer);
    gl.glGenQueries(1, &film->timer);

    /* No colour of the palette, so that an earlier run's frame cannot pass for this one's. */
    gl.glClearColor(1, 0, 1, 1);
    gl.glClear(GL_COLOR_BUFFER_BIT);
    gl.glFinish();
    return gl_check("clear the frame", error);
}

static bool start_frame(struct film *film, struct speedup_error *error)
{
    int64_t start = clock_nanoseconds();
    if (!feed_fill(&film->feed, &film->camera, error))
        return false;
    film->buffer_seconds += clock_seconds_since(start);

    start = clock_nanoseconds();
    gl.glBeginQuery(GL_TIME_ELAPSED, film->timer);
    const bool ok = canvas_draw(&film->canvas, &film->camera, error);
    gl.glEndQuery(GL_TIME_ELAPSED);
    if (film->is_software)
        gl.glFinish();
    else
        gl.glFlush();
    film->draw_seconds += clock_seconds_since(start);
    return ok;
}

static void await_frame(struct film *film)
{
    GLuint64 nanoseconds = 0;
    if (!film->is_software)
        gl.glGetQueryObjectui64v(film->timer, GL_QUERY_RESULT, &nanoseconds);
    film->draw_seconds += 1e-9 * (double)nanoseconds;
}

bool film_run(struct film *film, int64_t generations, struct speedup_error *error)
{
    const struct feed_source *source = &film->feed.source;
    film->evolve_seconds = film->buffer_seconds = film->draw_seconds = 0;
    for (int64_t frame = 0; frame == 0 || frame < generations; frame++) {
        const int64_t start = clock_nanoseconds();
        if (!source->engine->evolve(source->state, generations > 0, error))
            return false;
        film->evolve_seconds += clock_seconds_since(start);
        if (frame > 0)
            await_frame(film);
        if (!start_frame(film, error))
            return false;
    }
    await_frame(film);
    return gl_check("finish the last frame", error);
}

/* Cell by cell, sharing nothing with the ways in which frames are filled. */
static uint32_t expected_colour(const struct life_grid *grid, struct span columns, struct span rows)
{
    if (columns.first >= columns.end || rows.first >= rows.end)
        return COLOUR_OUTSIDE;
    for (int y = rows.first; y < rows.end; y++)
        for (int x = columns.first; x < columns.end; x++)
            if (life_grid_cell(grid, x, y))
                return COLOUR_ALIVE;
    return COLOUR_DEAD;
}

static bool compare_frame(const uint32_t *bottom_up, const struct camera *camera,
                          const struct life_grid *grid, struct speedup_error *error)
{
    for (int y = 0; y < FILM_SIDE; y++) {
        const struct span rows = camera_cells(camera->y, y);
        for (int x = 0; x < FILM_SIDE; x++) {
            const uint32_t drawn = bottom_up[(FILM_SIDE - 1 - y) * FILM_SIDE + x] & 0xffffff;
            const uint32_t expected = expected_colour(grid, camera_cells(camera->x, x), rows);
            if (drawn != expected)
                return SPEEDUP_FAIL(error,
                                    "the last frame is not the max-pool of the grid: pixel "
                                    "(%d, %d) is #%06x instead of #%06x",
                                    x, y, drawn, expected);
        }
    }
    return true;
}

bool film_check(const struct film *film, const struct life_grid *grid, struct speedup_error *error)
{
    uint32_t *pixels = calloc(FILM_SIDE * FILM_SIDE, sizeof *pixels);
    if (!pixels)
        return FAIL_NO_MEMORY(error);
    const bool ok = offscreen_read(FILM_SIDE, FILM_SIDE, pixels, error) &&
                    compare_frame(pixels, &film->camera, grid, error);
    free(pixels);
    return ok;
}

void film_close(struct film *film)
{
    feed_close(&film->feed);
    offscreen_stop();
}
