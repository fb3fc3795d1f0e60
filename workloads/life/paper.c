/* serial/paper and openmp/paper, the published algorithm: two grids of a byte per cell, and every
 * cell reads its whole neighbourhood. OpenMP shares out the rows on a static schedule.
 * Nothing branches on a cell's state, so every generation costs the same. */
#include "base/error.h"
#include "common/random.h"
#include "life/engine.h"
#include "life/grid.h"

#include <stdlib.h>
#include <string.h>

struct paper {
    const struct life_problem *problem;
    int threads;
    int64_t generation;
    uint8_t *cells[2]; /* generation g is in cells[g % 2] */
};

static size_t cell_count(const struct life_problem *problem)
{
    return (size_t)problem->width * (size_t)problem->height;
}

static uint8_t *row_of(const struct paper *paper, int64_t generation, int y)
{
    return paper->cells[generation % 2] + (size_t)y * (size_t)paper->problem->width;
}

static int wrap(int position, int size)
{
    return position < 0 ? position + size : position >= size ? position - size : position;
}

static unsigned sum_square(const uint8_t *const *rows, int x, int radius)
{
    unsigned sum = 0;
    for (int row = 0; row <= 2 * radius; row++) {
        const uint8_t *centre = rows[row] + x;
        sum += *centre;
        for (int distance = 1; distance <= radius; distance++)
            sum += (unsigned)(centre[-distance] + centre[distance]);
    }
    return sum;
}

static unsigned sum_wrapped_square(const uint8_t *const *rows, int x, int radius, int width)
{
    unsigned sum = 0;
    for (int row = 0; row <= 2 * radius; row++)
        for (int column = x - radius; column <= x + radius; column++)
            sum += rows[row][wrap(column, width)];
    return sum;
}

static void add_noise(const struct life_problem *problem, int64_t generation, int y, uint8_t *row)
{
    const int border = life_border(problem);
    struct random_draws block = {0};
    for (int x = border; x < problem->width - border; x++) {
        const uint64_t index = (uint64_t)y * (uint64_t)problem->width + (uint64_t)x;
        if (x == border || index % 4 == 0)
            block = random_block(problem->seed, (uint64_t)generation, index / 4);
        row[x] = (uint8_t)(row[x] | (block.draws[index % 4] < problem->noise_threshold));
    }
}

/* Computes row y of `generation` from the generation before it. */
static void evolve_row(const struct paper *paper, int64_t generation, int y)
{
    const struct life_problem *problem = paper->problem;
    const struct life_rule *rule = &problem->rule;
    const int radius = rule->radius;
    const int width = problem->width;

    const uint8_t *rows[2 * LIFE_MAX_RADIUS + 1];
    for (int row = 0; row <= 2 * radius; row++)
        rows[row] = row_of(paper, generation - 1, wrap(y - radius + row, problem->height));
    const uint8_t *old = row_of(paper, generation - 1, y);
    uint8_t *new = row_of(paper, generation, y);

    for (int x = radius; x < width - radius; x++)
        new[x] = rule->next[old[x]][sum_square(rows, x, radius)];
    if (problem->is_torus) {
        for (int offset = -radius; offset < radius; offset++) {
            const int x = wrap(offset, width);
            new[x] = rule->next[old[x]][sum_wrapped_square(rows, x, radius, width)];
        }
    }
    if (problem->noise_threshold > 0)
        add_noise(problem, generation, y, new);
}

static bool evolve_serial(void *engine, int64_t generations, struct speedup_error *error)
{
    (void)error;
    struct paper *paper = engine;
    const int border = life_border(paper->problem);
    for (int64_t done = 0; done < generations; done++) {
        paper->generation++;
        for (int y = border; y < paper->problem->height - border; y++)
            evolve_row(paper, paper->generation, y);
    }
    return true;
}

static bool evolve_openmp(void *engine, int64_t generations, struct speedup_error *error)
{
    (void)error;
    struct paper *paper = engine;
    const int border = life_border(paper->problem);
#pragma omp parallel num_threads(paper->threads)
    for (int64_t done = 0; done < generations; done++) {
#pragma omp for schedule(static)
        for (int y = border; y < paper->problem->height - border; y++)
            evolve_row(paper, paper->generation + done + 1, y);
    }
    paper->generation += generations;
    return true;
}

static struct speedup_memory paper_memory(const struct life_problem *problem)
{
    return (struct speedup_memory){.host_bytes = 2 * (double)cell_count(problem)};
}

static bool paper_open(const struct life_problem *problem, const struct life_tuning *tuning,
                       void **engine, struct speedup_error *error)
{
    struct paper *paper = malloc(sizeof *paper);
    if (!paper)
        return FAIL_NO_MEMORY(error);
    *paper = (struct paper){
        .problem = problem,
        .threads = tuning->threads,
        .cells = {calloc(cell_count(problem), 1), calloc(cell_count(problem), 1)},
    };
    *engine = paper;
    return (paper->cells[0] && paper->cells[1]) || FAIL_NO_MEMORY(error);
}

/* The threads that will compute a row touch it first, which puts it in their NUMA node. */
static bool paper_load(void *engine, const struct life_grid *grid, struct speedup_error *error)
{
    (void)error;
    struct paper *paper = engine;
    const int border = life_border(paper->problem);
    paper->generation = 0;
#pragma omp parallel for schedule(static) num_threads(paper->threads)
    for (int y = border; y < grid->height - border; y++) {
        uint8_t *row = row_of(paper, 0, y);
        for (int x = 0; x < grid->width; x++)
            row[x] = life_grid_cell(grid, x, y);
        /* Poison: a cell that a generation leaves out is alive, which is seldom right. */
        memset(row_of(paper, 1, y) + border, 1, (size_t)(grid->width - 2 * border));
    }
    return true;
}

static bool paper_fetch(void *engine, struct life_grid *grid, struct speedup_error *error)
{
    (void)error;
    const struct paper *paper = engine;
#pragma omp parallel for schedule(static) num_threads(paper->threads)
    for (int y = 0; y < grid->height; y++) {
        const uint8_t *row = row_of(paper, paper->generation, y);
        uint64_t *words = life_grid_row(grid, y);
        memset(words, 0, grid->words_per_row * sizeof *words);
        for (int x = 0; x < grid->width; x++)
            words[x / 64] |= (uint64_t)row[x] << (x % 64);
    }
    return true;
}

static bool paper_count(void *engine, uint64_t *population, struct speedup_error *error)
{
    (void)error;
    const struct paper *paper = engine;
    const uint8_t *cells = row_of(paper, paper->generation, 0);
    uint64_t alive = 0;
#pragma omp parallel for schedule(static) num_threads(paper->threads) reduction(+ : alive)
    for (size_t i = 0; i < cell_count(paper->problem); i++)
        alive += cells[i];
    *population = alive;
    return true;
}

static struct life_shape paper_shape(const void *engine)
{
    const struct paper *paper = engine;
    return (struct life_shape){.threads = paper->threads};
}

static void paper_close(void *engine)
{
    struct paper *paper = engine;
    free(paper->cells[0]);
    free(paper->cells[1]);
    free(paper);
}

#define PAPER_ENGINE(evolve_function)                                            \
    {                                                                            \
        .memory = paper_memory, .open = paper_open, .load = paper_load,          \
        .evolve = (evolve_function), .fetch = paper_fetch, .count = paper_count, \
        .shape = paper_shape, .close = paper_close,                              \
    }

const struct life_engine life_serial_paper = PAPER_ENGINE(evolve_serial);
const struct life_engine life_openmp_paper = PAPER_ENGINE(evolve_openmp);
