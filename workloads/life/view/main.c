/* speedup-view, the program behind `speedup view`: watch, print or save one run of Life. */
#include "base/error.h"
#include "life/grid.h"
#include "life/view/export.h"
#include "life/view/window.h"
#include "machine/device.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_INTERRUPTED = 130 };

static bool run_without_window(struct simulation *simulation, const struct view_options *options,
                               struct speedup_error *error)
{
    if (!simulation_advance(simulation, simulation->problem.steps, error))
        return false;
    const struct life_grid *grid = simulation_grid(simulation, error);
    if (!grid)
        return false;
    for (size_t i = 0; i < options->save_count; i++) {
        const char *path = options->save_paths[i];
        if (!export_save(path, simulation->life, grid, simulation->generation, error))
            return false;
        const char *caveat = export_caveat(path, simulation->life);
        if (caveat)
            (void)fprintf(stderr, "warning: %s: %s\n", path, caveat);
    }
    if (options->prints && !export_print(grid, stdout, error))
        return false;
    (void)fprintf(stderr, "generation %" PRId64 ", population %" PRIu64 ", crc32 0x%08" PRIx32 "\n",
                  simulation->generation, life_grid_population(grid), life_grid_crc32(grid));
    return true;
}

static bool run(struct simulation *simulation, const struct view_options *options,
                struct speedup_error *error)
{
    if (*simulation->problem.warning)
        (void)fprintf(stderr, "warning: %s\n", simulation->problem.warning);
    if (!simulation_start(simulation, error))
        return false;
    if (options->prints || options->save_count > 0)
        return run_without_window(simulation, options, error);
    if (LIFE_HAS_WINDOW)
        return window_show(simulation, options, error);
    return SPEEDUP_FAIL(error, "built without OpenGL or GLFW; use --print or --save");
}

static int view(const struct view_options *options, struct speedup_error *error)
{
    if (options->wants_help) {
        if (fputs(view_usage, stdout) != EOF && fflush(stdout) == 0)
            return EXIT_DONE;
        error_from_errno(error, "cannot print the help");
        return EXIT_FAILED;
    }
    struct simulation simulation;
    int status = EXIT_DONE;
    if (!simulation_plan(&simulation, options, error))
        status = error->skip ? EXIT_FAILED : EXIT_BAD_INPUT;
    else if (!run(&simulation, options, error))
        status = EXIT_FAILED;
    simulation_close(&simulation);
    return status;
}

static void on_interrupt(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_INTERRUPTED);
}

int main(int count, char **arguments)
{
    struct speedup_error error = {0};
    if (count == 3 && strcmp(arguments[1], DEVICE_PROBE_COMMAND) == 0)
        return device_probe_serve(arguments[2], &error) ? EXIT_DONE : EXIT_FAILED;
    (void)signal(SIGINT, on_interrupt);

    struct view_options options;
    const int status = view_options_read(count, arguments, &options, &error)
                           ? view(&options, &error)
                           : EXIT_BAD_INPUT;
    if (status != EXIT_DONE)
        (void)fprintf(stderr, "speedup: %s\n", error.message);
    view_options_free(&options);
    return status;
}
