#include "life/tuned/layout.h"

#include "life/grid.h"

#include <math.h>
#include <unistd.h>

enum {
    WIDEST_STRIP = LIFE_TILES_ACROSS * LIFE_MAX_COLUMNS - 2 * LIFE_MAX_MARGIN,
    USUAL_CACHE_BYTES = 512 * 1024,
};

/* Rough costs, in the time that the radius 1 kernel takes for a vector. They need only be good
 * enough to rank layouts. */
static const double ROW_COST = 2;           /* of starting a row of vectors */
static const double RUNNING_SUMS_COST = 6;  /* of a vector at a larger radius */
static const double NOISE_COST = 200;       /* of a vector's draws */
static const double EXCHANGE_COST = 40;     /* of an exchange within a thread */
static const double HANDOVER_COST = 700;    /* of waiting for another thread's margins */
static const double JITTER_COST = 20;       /* added to that wait by each thread of the team */
static const double RELOAD_COST = 3;        /* of fetching a vector that has left the cache */
static const double WORTHWHILE_GAIN = 1.25; /* that a team must promise over one thread */

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static int divide_up(int a, int b)
{
    return (a + b - 1) / b;
}

static int live_side(const struct life_problem *problem, int side)
{
    return side - 2 * life_border(problem);
}

/* Where one of several equal parts begins, counting from the first live cell. */
static int part_start(const struct life_problem *problem, int side, int part, int parts)
{
    return (int)((int64_t)live_side(problem, side) * part / parts);
}

static struct life_span cut(const struct life_problem *problem, int side, int first, int end,
                            int round, int tiles)
{
    const int margin = round * problem->rule.radius;
    struct life_span span = {
        .start = life_border(problem) + first,
        .owned = end - first,
        .before = problem->is_torus || first > 0 ? margin : 0,
        .after = problem->is_torus || end < live_side(problem, side) ? margin : 0,
    };
    const int cells = span.before + span.owned + span.after;
    span.vectors = divide_up(cells, tiles);
    if (span.after == 0)
        span.wall_count = smaller(problem->rule.radius, span.vectors * tiles - cells);
    for (int i = 0; i < span.wall_count; i++)
        span.wall[i] = life_place_of(&span, cells + i);
    return span;
}

struct life_span life_layout_strip(const struct life_problem *problem,
                                   const struct life_layout *layout, int strip)
{
    const int width = problem->width;
    return cut(problem, width, part_start(problem, width, strip, layout->strips),
               part_start(problem, width, strip + 1, layout->strips), layout->round,
               LIFE_TILES_ACROSS);
}

struct life_span life_layout_rows(const struct life_problem *problem,
                                  const struct life_layout *layout, int first, int end)
{
    return cut(problem, problem->height, first, end, layout->round, layout->lanes);
}

struct life_span life_layout_band(const struct life_problem *problem,
                                  const struct life_layout *layout, int band)
{
    return life_layout_rows(problem, layout,
                            part_start(problem, problem->height, band, layout->bands),
                            part_start(problem, problem->height, band + 1, layout->bands));
}

int life_layout_most_rows(const struct life_problem *problem, const struct life_layout *layout)
{
    const int even = divide_up(live_side(problem, problem->height), layout->bands);
    return life_layout_is_elastic(layout) ? 2 * even : even;
}

int life_layout_longest_round(const struct life_problem *problem, const struct life_layout *layout)
{
    int margin = LIFE_MAX_MARGIN;
    if (problem->is_torus || layout->strips > 1)
        margin = smaller(margin, live_side(problem, problem->width) / layout->strips);
    if (problem->is_torus || layout->bands > 1)
        margin = smaller(margin, live_side(problem, problem->height) / layout->bands);
    /* Noise is drawn for owned cells only, so it must be exchanged at once. */
    return smaller(margin / problem->rule.radius, problem->noise_threshold > 0 ? 1 : margin);
}

/* Half of the level 2 cache, as two patches are in use while they exchange margins. */
static double most_patch_bytes(void)
{
    long cache = 0;
#ifdef _SC_LEVEL2_CACHE_SIZE
    cache = sysconf(_SC_LEVEL2_CACHE_SIZE);
#endif
    return fmax((double)cache, USUAL_CACHE_BYTES) / 2;
}

/* The time that a thread takes for a generation. */
static double estimate(const struct life_problem *problem, const struct life_layout *layout)
{
    const int radius = problem->rule.radius;
    const struct life_span middle_strip = life_layout_strip(problem, layout, layout->strips / 2);
    const struct life_span middle_band = life_layout_band(problem, layout, layout->bands / 2);
    const double columns = middle_strip.vectors;
    const double rows = middle_band.vectors;
    const double patches = (double)layout->strips * layout->bands / layout->threads;

    double patch =
        (rows + radius) * (columns + radius * ROW_COST) * (radius > 1 ? RUNNING_SUMS_COST : 1);
    if (problem->noise_threshold > 0)
        patch += rows * columns * NOISE_COST;
    const double exchange = EXCHANGE_COST + (patches > 1 ? rows * columns * RELOAD_COST : 0);
    const double handover = layout->threads > 1 ? HANDOVER_COST + layout->threads * JITTER_COST : 0;
    return patches * patch + (patches * exchange + handover) / layout->round;
}

/* The best layout for this many threads. Its round is 0 if the grid is too low for them. */
static struct life_layout fit(const struct life_problem *problem, int lanes, int threads)
{
    const int width = live_side(problem, problem->width);
    const int height = live_side(problem, problem->height);
    struct life_layout best = {
        .threads = threads, .strips = divide_up(width, WIDEST_STRIP), .lanes = lanes};
    const double row_bytes = 8.0 * divide_up(width / best.strips, LIFE_TILES_ACROSS);
    best.bands = threads * (int)ceil(row_bytes * height / most_patch_bytes() / threads);

    struct life_layout trial = best;
    for (trial.round = life_layout_longest_round(problem, &trial); trial.round > 0; trial.round--)
        if (best.round == 0 || estimate(problem, &trial) < estimate(problem, &best))
            best = trial;
    return best;
}

struct life_layout life_layout_choose(const struct life_problem *problem, int lanes, int threads)
{
    const struct life_layout serial = fit(problem, lanes, 1);
    struct life_layout best = serial;
    double to_beat = estimate(problem, &serial) / WORTHWHILE_GAIN;
    for (int team = 2; team <= threads; team++) {
        const struct life_layout trial = fit(problem, lanes, team);
        if (trial.round > 0 && estimate(problem, &trial) < to_beat) {
            best = trial;
            to_beat = estimate(problem, &trial);
        }
    }
    return best;
}
