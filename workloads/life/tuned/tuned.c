#include "life/tuned/tuned.h"

#include "base/error.h"
#include "life/grid.h"
#include "life/tuned/band.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

struct tuned {
    struct life_scheme scheme;
    struct life_band *bands;
    char *memory;
    int64_t generation;
};

static size_t all_bands_bytes(const struct life_problem *problem, const struct life_layout *layout)
{
    size_t bytes = 0;
    for (int band = 0; band < layout->bands; band++)
        bytes += life_band_bytes(problem, layout, band);
    return bytes;
}

/* As if every band were like the middle one, which is quick at any size. More threads add margins,
 * but only to grids that fit in the caches. */
static struct speedup_memory tuned_memory(const struct life_problem *problem)
{
    struct speedup_error unused; /* `open` reports it */
    const struct life_kernels *kernels = life_kernels_select(&unused);
    const struct life_layout layout =
        life_layout_choose(problem, kernels ? kernels->lanes : LIFE_MAX_LANES, 1);
    const double band = (double)life_band_bytes(problem, &layout, layout.bands / 2);
    return (struct speedup_memory){.host_bytes = sizeof(struct tuned) + layout.bands * band};
}

/* Within a huge page a patch spreads evenly over the sets of the cache; small pages may collide. */
static char *allocate_patches(size_t bytes)
{
    const size_t alignment = bytes < HUGE_PAGE_BYTES / 8 ? LIFE_ALIGNMENT : HUGE_PAGE_BYTES;
    bytes = (bytes + alignment - 1) / alignment * alignment;
    char *memory = aligned_alloc(alignment, bytes);
    if (memory && alignment == HUGE_PAGE_BYTES)
        (void)madvise(memory, bytes, MADV_HUGEPAGE); /* only a hint */
    return memory;
}

bool life_tuned_open_as(const struct life_problem *problem, const struct life_kernels *kernels,
                        struct life_layout layout, void **engine, struct speedup_error *error)
{
    struct tuned *tuned = calloc(1, sizeof *tuned);
    if (!tuned)
        return FAIL_NO_MEMORY(error);
    *engine = tuned;
    struct life_scheme *scheme = &tuned->scheme;
    scheme->problem = problem;
    scheme->kernels = kernels;
    scheme->layout = layout;
    life_circuit_build(&scheme->circuit, &problem->rule);

    scheme->strips = calloc((size_t)layout.strips, sizeof *scheme->strips);
    tuned->bands = aligned_alloc(LIFE_ALIGNMENT, (size_t)layout.bands * sizeof *tuned->bands);
    tuned->memory = allocate_patches(all_bands_bytes(problem, &layout));
    if (!scheme->strips || !tuned->bands || !tuned->memory)
        return FAIL_NO_MEMORY(error);

    for (int strip = 0; strip < layout.strips; strip++)
        scheme->strips[strip] = life_layout_strip(problem, &layout, strip);
    char *memory = tuned->memory;
    for (int band = 0; band < layout.bands; band++) {
        life_band_place(tuned->bands, scheme, band, memory);
        memory += life_band_bytes(problem, &layout, band);
    }
    return true;
}

static bool open_openmp(const struct life_problem *problem, const struct life_tuning *tuning,
                        void **engine, struct speedup_error *error)
{
    const struct life_kernels *kernels = life_kernels_select(error);
    return kernels &&
           life_tuned_open_as(problem, kernels,
                              life_layout_choose(problem, kernels->lanes, tuning->threads), engine,
                              error);
}

static bool open_serial(const struct life_problem *problem, const struct life_tuning *tuning,
                        void **engine, struct speedup_error *error)
{
    (void)tuning;
    return open_openmp(problem, &(struct life_tuning){.threads = 1}, engine, error);
}

/* The same static schedule everywhere keeps a band with one thread, its cache and its NUMA node. */
static bool tuned_load(void *engine, const struct life_grid *grid, struct speedup_error *error)
{
    (void)error;
    struct tuned *tuned = engine;
    tuned->generation = 0;
#pragma omp parallel for schedule(static) num_threads(tuned->scheme.layout.threads)
    for (int band = 0; band < tuned->scheme.layout.bands; band++)
        life_band_load(&tuned->bands[band], grid);
    return true;
}

static bool tuned_evolve(void *engine, int64_t generations, struct speedup_error *error)
{
    (void)error;
    struct tuned *tuned = engine;
    const struct life_layout layout = tuned->scheme.layout;
    const int64_t end = tuned->generation + generations;
#pragma omp parallel num_threads(layout.threads)
    for (int64_t generation = tuned->generation; generation < end; generation += layout.round) {
        const int round = end - generation < layout.round ? (int)(end - generation) : layout.round;
#pragma omp for schedule(static) nowait
        for (int band = 0; band < layout.bands; band++)
            life_band_evolve(&tuned->bands[band], generation, round);
    }
    tuned->generation = end;
    return true;
}

static bool tuned_fetch(void *engine, struct life_grid *grid, struct speedup_error *error)
{
    (void)error;
    const struct tuned *tuned = engine;
    const int border = life_border(tuned->scheme.problem);
    memset(grid->words, 0, life_grid_bytes(grid->width, border));
    memset(life_grid_row(grid, grid->height - border), 0, life_grid_bytes(grid->width, border));
#pragma omp parallel for schedule(static) num_threads(tuned->scheme.layout.threads)
    for (int band = 0; band < tuned->scheme.layout.bands; band++)
        life_band_fetch(&tuned->bands[band], grid);
    return true;
}

static struct life_shape tuned_shape(const void *engine)
{
    const struct tuned *tuned = engine;
    return (struct life_shape){.threads = tuned->scheme.layout.threads};
}

static void tuned_close(void *engine)
{
    struct tuned *tuned = engine;
    free(tuned->scheme.strips);
    free(tuned->bands);
    free(tuned->memory);
    free(tuned);
}

#define TUNED_ENGINE(open_function)                                                               \
    {                                                                                             \
        .memory = tuned_memory, .open = (open_function), .load = tuned_load,                      \
        .evolve = tuned_evolve, .fetch = tuned_fetch, .shape = tuned_shape, .close = tuned_close, \
    }

const struct life_engine life_serial_tuned = TUNED_ENGINE(open_serial);
const struct life_engine life_openmp_tuned = TUNED_ENGINE(open_openmp);
