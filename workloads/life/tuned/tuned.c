#include "life/tuned/tuned.h"

#include "base/clock.h"
#include "base/error.h"
#include "life/grid.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static const struct life_pace USUAL_PACE = {clock_nanoseconds, 96, 500000};

struct tuned {
    struct life_team team;
    char *memory; /* of the bands and the store */
};

/* For one thread. A team adds margins and room to balance: a few times the size of its caches. */
static struct speedup_memory tuned_memory(const struct life_problem *problem)
{
    struct speedup_error unused; /* `open` reports it */
    const struct life_kernels *kernels = life_kernels_select(&unused);
    const struct life_layout layout =
        life_layout_choose(problem, kernels ? kernels->lanes : LIFE_MAX_LANES, 1);
    const double band = (double)life_band_bytes(problem, &layout);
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
                        struct life_layout layout, struct life_pace pace, void **engine,
                        struct speedup_error *error)
{
    struct tuned *tuned = calloc(1, sizeof *tuned);
    if (!tuned)
        return FAIL_NO_MEMORY(error);
    *engine = tuned;
    struct life_team *team = &tuned->team;
    struct life_scheme *scheme = &team->scheme;
    scheme->problem = problem;
    scheme->kernels = kernels;
    scheme->layout = layout;
    life_circuit_build(&scheme->circuit, &problem->rule);
    team->pace = pace;

    scheme->strips = calloc((size_t)layout.strips, sizeof *scheme->strips);
    team->shares = calloc((size_t)layout.bands, sizeof *team->shares);
    team->bands = aligned_alloc(LIFE_ALIGNMENT, (size_t)layout.bands * sizeof *team->bands);
    if (!scheme->strips || !team->shares || !team->bands)
        return FAIL_NO_MEMORY(error);
    for (int strip = 0; strip < layout.strips; strip++)
        scheme->strips[strip] = life_layout_strip(problem, &layout, strip);

    const size_t band_bytes = life_band_bytes(problem, &layout);
    const size_t all_bands = (size_t)layout.bands * band_bytes;
    const bool is_elastic = life_layout_is_elastic(&layout);
    tuned->memory = allocate_patches(all_bands + (is_elastic ? life_band_store_bytes(scheme) : 0));
    if (!tuned->memory)
        return FAIL_NO_MEMORY(error);
    for (int band = 0; band < layout.bands; band++)
        life_band_place(team->bands, scheme, band, tuned->memory + (size_t)band * band_bytes);
    team->store = is_elastic ? (uint64_t *)(tuned->memory + all_bands) : NULL;
    return true;
}

static bool open_openmp(const struct life_problem *problem, const struct life_tuning *tuning,
                        void **engine, struct speedup_error *error)
{
    const struct life_kernels *kernels = life_kernels_select(error);
    return kernels &&
           life_tuned_open_as(problem, kernels,
                              life_layout_choose(problem, kernels->lanes, tuning->threads),
                              USUAL_PACE, engine, error);
}

static bool open_serial(const struct life_problem *problem, const struct life_tuning *tuning,
                        void **engine, struct speedup_error *error)
{
    (void)tuning;
    return open_openmp(problem, &(struct life_tuning){.threads = 1}, engine, error);
}

static bool tuned_load(void *engine, const struct life_grid *grid, struct speedup_error *error)
{
    (void)error;
    life_team_load(&((struct tuned *)engine)->team, grid);
    return true;
}

static bool tuned_evolve(void *engine, int64_t generations, struct speedup_error *error)
{
    (void)error;
    life_team_evolve(&((struct tuned *)engine)->team, generations);
    return true;
}

static bool tuned_fetch(void *engine, struct life_grid *grid, struct speedup_error *error)
{
    (void)error;
    const struct life_team *team = &((const struct tuned *)engine)->team;
    const int border = life_border(team->scheme.problem);
    memset(grid->words, 0, life_grid_bytes(grid->width, border));
    memset(life_grid_row(grid, grid->height - border), 0, life_grid_bytes(grid->width, border));
#pragma omp parallel for schedule(static) num_threads(team->scheme.layout.threads)
    for (int band = 0; band < team->scheme.layout.bands; band++)
        life_band_fetch(&team->bands[band], grid);
    return true;
}

static struct life_shape tuned_shape(const void *engine)
{
    const struct life_team *team = &((const struct tuned *)engine)->team;
    return (struct life_shape){.threads = team->scheme.layout.threads};
}

/* A round costs a trip through memory however few generations it has, so a short last one must be
 * outweighed by whole ones. Elastic bands need time to find their heights. */
static int tuned_fewest_generations(const void *engine)
{
    enum { FEWEST_ROUNDS = 3 };
    const struct life_team *team = &((const struct tuned *)engine)->team;
    const struct life_layout *layout = &team->scheme.layout;
    const int rounds = layout->round > 1 ? FEWEST_ROUNDS * layout->round : 1;
    const int balancing = life_layout_is_elastic(layout) ? team->pace.generations : 1;
    return rounds > balancing ? rounds : balancing;
}

static void tuned_close(void *engine)
{
    struct tuned *tuned = engine;
    free(tuned->team.scheme.strips);
    free(tuned->team.shares);
    free(tuned->team.bands);
    free(tuned->memory);
    free(tuned);
}

#define TUNED_ENGINE(open_function)                                           \
    {                                                                         \
        .memory = tuned_memory, .open = (open_function), .load = tuned_load,  \
        .evolve = tuned_evolve, .fetch = tuned_fetch, .shape = tuned_shape,   \
        .fewest_generations = tuned_fewest_generations, .close = tuned_close, \
    }

const struct life_engine life_serial_tuned = TUNED_ENGINE(open_serial);
const struct life_engine life_openmp_tuned = TUNED_ENGINE(open_openmp);
