#include "life/render/camera.h"

#include <math.h>

static const int64_t CELL = INT64_C(1) << CAMERA_FRACTION_BITS;

enum { MOST_PIXELS_PER_CELL = 64, MOST_SHRINKING = 4 };

static int64_t clamp(int64_t value, int64_t low, int64_t high)
{
    return value < low ? low : value > high ? high : value;
}

static int64_t fitting_step(const struct camera *camera)
{
    const int64_t across = (camera->x.cells * CELL + camera->x.pixels - 1) / camera->x.pixels;
    const int64_t down = (camera->y.cells * CELL + camera->y.pixels - 1) / camera->y.pixels;
    return across > down ? across : down;
}

static void centre(struct camera_axis *axis, int64_t step)
{
    axis->step = step;
    axis->origin = (axis->cells * CELL - axis->pixels * step) / 2;
}

struct camera camera_fit(int frame_width, int frame_height, int grid_width, int grid_height)
{
    struct camera camera = {{.pixels = frame_width, .cells = grid_width},
                            {.pixels = frame_height, .cells = grid_height}};
    centre(&camera.x, fitting_step(&camera));
    centre(&camera.y, fitting_step(&camera));
    return camera;
}

static void shift(struct camera_axis *axis, double distance)
{
    const int64_t half_frame = axis->pixels * axis->step / 2;
    axis->origin =
        clamp(axis->origin + llround(distance), -half_frame, axis->cells * CELL - half_frame);
}

void camera_zoom(struct camera *camera, double factor, double x, double y)
{
    const int64_t fitting = fitting_step(camera);
    const int64_t finest = clamp(CELL / MOST_PIXELS_PER_CELL, 1, fitting);
    const int64_t old_step = camera->x.step;
    const int64_t step =
        clamp(llround((double)old_step / factor), finest, MOST_SHRINKING * fitting);
    camera->x.step = camera->y.step = step;
    shift(&camera->x, x * (double)(old_step - step));
    shift(&camera->y, y * (double)(old_step - step));
}

void camera_pan(struct camera *camera, double right, double down)
{
    shift(&camera->x, -right * (double)camera->x.step);
    shift(&camera->y, -down * (double)camera->y.step);
}

struct span camera_covered(struct camera_axis axis)
{
    struct span covered = {0, 0};
    for (int pixel = 0; pixel < axis.pixels; pixel++) {
        const struct span cells = camera_cells(axis, pixel);
        if (cells.first >= cells.end)
            continue;
        covered.first = covered.end == 0 ? pixel : covered.first;
        covered.end = pixel + 1;
    }
    return covered;
}
