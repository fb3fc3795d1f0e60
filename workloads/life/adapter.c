#include "life/adapter.h"

#include "base/error.h"
#include "base/opencl.h"
#include "common/implementation.h"
#include "life/grid.h"
#include "life/parameters.h"
#include "life/render/film.h"
#include "life/render/offscreen.h"
#include "life/rule.h"
#include "life/setup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct adapter {
    const struct life_engine *engine;
    void *engine_state;
    int threads;
    struct life_setup *setup;
    struct life_grid answer;
    struct film film;
    char crc32[sizeof "0x12345678"];
};

/* Constant without OpenGL, so that the calls which it guards need not link. */
#define RENDERS(setup) (LIFE_HAS_OPENGL && (setup)->renders)

static bool check_opengl(const struct life_setup *setup, struct speedup_error *error)
{
    if (RENDERS(setup))
        return offscreen_probe(error);
    return !setup->renders || SPEEDUP_SKIP(error, "built without OpenGL");
}

bool life_adapter_plan(const struct life_engine *engine, const struct speedup_case *request,
                       struct speedup_memory *memory, struct speedup_error *error)
{
    const struct life_setup *setup = request->problem->data;
    const struct life_problem *problem = &setup->problem;
    /* The answer, the first generation, and the one that a frame is pooled from. */
    const int grids = 1 + life_setup_needs_grid(setup, engine) + setup->renders;
    *memory = engine->memory(problem);
    memory->host_bytes += grids * (double)life_grid_bytes(problem->width, problem->height);
    if (setup->renders && engine->device)
        return SPEEDUP_SKIP(error, "OpenCL implementations do not render");
    return check_opengl(setup, error);
}

bool life_adapter_open(const struct life_engine *engine, const struct speedup_case *request,
                       void **state, struct speedup_error *error)
{
    struct adapter *adapter = calloc(1, sizeof *adapter);
    if (!adapter)
        return FAIL_NO_MEMORY(error);
    *state = adapter;
    adapter->engine = engine;
    adapter->threads = request->threads;
    adapter->setup = request->problem->data;

    const struct life_problem *problem = &adapter->setup->problem;
    const struct life_tuning tuning = {
        .threads = request->threads,
        .threads_per_block = tuning_or_zero(request, LIFE_THREADS_PER_BLOCK),
        .blocks = tuning_or_zero(request, LIFE_BLOCKS),
        .device = text_or_null(request, LIFE_DEVICE),
        .cuda_cores = request->cuda_cores,
    };
    if (!check_opengl(adapter->setup, error) ||
        !engine->open(problem, &tuning, &adapter->engine_state, error) ||
        !life_grid_create(&adapter->answer, problem->width, problem->height, error))
        return false;
    /* A word that `fetch` leaves out must not pass for dead cells. */
    memset(adapter->answer.words, 0xa5, life_grid_bytes(problem->width, problem->height));
    if (RENDERS(adapter->setup) &&
        !film_open(&adapter->film, life_adapter_source(adapter), problem, error))
        return false;

    /* Built here, so that the first repetition's setup time is like the others'. */
    return !life_setup_needs_grid(adapter->setup, engine) ||
           life_setup_build_grid(adapter->setup, error);
}

bool life_adapter_load(void *state, struct speedup_error *error)
{
    struct adapter *adapter = state;
    return life_setup_start(adapter->setup, adapter->engine, adapter->engine_state, error);
}

bool life_adapter_run(void *state, int64_t steps, struct speedup_error *error)
{
    struct adapter *adapter = state;
    if (RENDERS(adapter->setup))
        return film_run(&adapter->film, steps, error);
    return adapter->engine->evolve(adapter->engine_state, steps, error);
}

bool life_adapter_fetch(void *state, struct speedup_error *error)
{
    struct adapter *adapter = state;
    return adapter->engine->fetch(adapter->engine_state, &adapter->answer, error);
}

/* An engine that counts for itself must agree with the grid that it handed over. */
static bool check_own_count(const struct adapter *adapter, uint64_t population,
                            struct speedup_error *error)
{
    uint64_t counted = population;
    if (adapter->engine->count && !adapter->engine->count(adapter->engine_state, &counted, error))
        return false;
    return counted == population ||
           SPEEDUP_FAIL(error, "counted %" PRIu64 " live cells in a grid that holds %" PRIu64,
                        counted, population);
}

/* A film takes one generation at a time, however long it is. */
static int fewest_generations(const struct adapter *adapter)
{
    const struct life_engine *engine = adapter->engine;
    return engine->fewest_generations && !adapter->setup->renders
               ? engine->fewest_generations(adapter->engine_state)
               : 1;
}

static void output_film(const struct film *film, struct speedup_output *output)
{
    output->seconds = film->evolve_seconds;
    output->columns[LIFE_BUFFER_SECONDS] = speedup_real(film->buffer_seconds);
    output->columns[LIFE_DRAW_SECONDS] = speedup_real(film->draw_seconds);
    output->columns[LIFE_RENDERER] = speedup_text(film->canvas.renderer);
}

bool life_adapter_output(void *state, struct speedup_output *output, struct speedup_error *error)
{
    struct adapter *adapter = state;
    const struct life_grid *answer = &adapter->answer;
    const uint64_t population = life_grid_population(answer);
    if (!check_own_count(adapter, population, error))
        return false;
    (void)snprintf(adapter->crc32, sizeof adapter->crc32, "0x%08" PRIx32, life_grid_crc32(answer));

    output->answer_type = SPEEDUP_BYTES;
    output->answer = answer->words;
    output->answer_count = life_grid_bytes(answer->width, answer->height);
    output->empty = population == 0;
    output->fewest_steps = fewest_generations(adapter);

    const struct life_shape shape = adapter->engine->shape(adapter->engine_state);
    struct speedup_value *columns = output->columns;
    columns[LIFE_POPULATION] = speedup_integer((int64_t)population);
    columns[LIFE_CRC32] = speedup_text(adapter->crc32);
    columns[LIFE_CELLS_READ] =
        speedup_integer(life_cells_read(adapter->setup->problem.rule.radius));
    if (shape.blocks > 0)
        columns[LIFE_BLOCKS_USED] = speedup_integer(shape.blocks);
    if (shape.threads > 0)
        columns[LIFE_THREADS_USED] = speedup_integer(shape.threads);
    if (adapter->engine->device) {
        const struct opencl_device *device = adapter->engine->device(adapter->engine_state);
        columns[LIFE_DEVICE_NAME] = speedup_text(device->name);
        columns[LIFE_DEVICE_TYPE] = speedup_text(device->type);
    }
    if (RENDERS(adapter->setup)) {
        output_film(&adapter->film, output);
        return film_check(&adapter->film, answer, error);
    }
    return true;
}

bool life_adapter_is_lost(void *state)
{
    const struct adapter *adapter = state;
    return RENDERS(adapter->setup) && offscreen_is_lost();
}

void life_adapter_close(void *state)
{
    struct adapter *adapter = state;
    if (RENDERS(adapter->setup))
        film_close(&adapter->film);
    if (adapter->engine_state)
        adapter->engine->close(adapter->engine_state);
    life_grid_free(&adapter->answer);
    free(adapter);
}

struct feed_source life_adapter_source(const void *state)
{
    const struct adapter *adapter = state;
    return (struct feed_source){adapter->engine, adapter->engine_state, adapter->threads};
}

const struct life_grid *life_adapter_grid(const void *state)
{
    const struct adapter *adapter = state;
    return &adapter->answer;
}
