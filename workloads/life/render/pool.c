/* The rows under a row of pixels are merged a word at a time; each pixel then tests its stretch of
 * the merged row with two masks. */
#include "life/render/pool.h"

#include "base/error.h"
#include "life/grid.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* The cells under a column of pixels. The words between the first and the last count in full. */
struct stretch {
    uint32_t first_word, last_word;
    uint64_t first_mask, last_mask;
};

static struct stretch stretch_of(struct span cells)
{
    if (cells.first >= cells.end)
        return (struct stretch){0};
    const uint32_t first = (uint32_t)cells.first;
    const uint32_t last = (uint32_t)cells.end - 1;
    struct stretch stretch = {first / 64, last / 64, UINT64_MAX << first % 64,
                              UINT64_MAX >> (63 - last % 64)};
    if (stretch.first_word == stretch.last_word)
        stretch.first_mask = stretch.last_mask &= stretch.first_mask;
    return stretch;
}

static unsigned is_lit(const uint64_t *row, const struct stretch *stretch)
{
    uint64_t alive = (row[stretch->first_word] & stretch->first_mask) |
                     (row[stretch->last_word] & stretch->last_mask);
    for (uint32_t word = stretch->first_word + 1; word < stretch->last_word; word++)
        alive |= row[word];
    return alive != 0;
}

static void merge_rows(const struct life_grid *grid, struct span rows, uint64_t *restrict merged)
{
    const size_t words = grid->words_per_row;
    memset(merged, 0, words * sizeof *merged);
    for (int y = rows.first; y < rows.end; y++) {
        const uint64_t *row = life_grid_row(grid, y);
        for (size_t word = 0; word < words; word++)
            merged[word] |= row[word];
    }
}

/* Writes one row of pixels: a byte in each of `count` tiles. */
static void pool_row(const uint64_t *merged, const struct stretch *columns, int count,
                     uint8_t *bytes)
{
    for (int tile = 0; tile < count; tile++) {
        unsigned pixels = 0;
        for (int x = 0; x < TILE_SIDE; x++)
            pixels |= is_lit(merged, columns++) << x;
        bytes[tile * TILE_BYTES] = (uint8_t)pixels;
    }
}

bool pool_grid(const struct life_grid *grid, const struct camera *camera, int threads,
               uint8_t *tiles, struct speedup_error *error)
{
    enum { WORDS_PER_CACHE_LINE = 8 };
    const int across = camera_tiles(camera->x);
    const size_t scratch_words = grid->words_per_row + WORDS_PER_CACHE_LINE;
    struct stretch *columns = calloc((size_t)across * TILE_SIDE, sizeof *columns);
    uint64_t *scratch = calloc((size_t)threads * scratch_words, sizeof *scratch);
    const bool ok = (columns && scratch) || FAIL_NO_MEMORY(error);
    if (ok) {
        for (int x = 0; x < camera->x.pixels; x++)
            columns[x] = stretch_of(camera_cells(camera->x, x));

#pragma omp parallel for schedule(static) num_threads(threads)
        for (int band = 0; band < camera_tiles(camera->y); band++) {
            uint64_t *merged = scratch + (size_t)omp_get_thread_num() * scratch_words;
            for (int y = 0; y < TILE_SIDE; y++) {
                merge_rows(grid, camera_cells(camera->y, band * TILE_SIDE + y), merged);
                pool_row(merged, columns, across, tiles + band * across * TILE_BYTES + y);
            }
        }
    }
    free(columns);
    free(scratch);
    return ok;
}
