#include "life/grid.h"

#include "base/number.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

static size_t words_per_row(int width)
{
    return ((size_t)width + 63) / 64;
}

size_t life_grid_bytes(int width, int height)
{
    return words_per_row(width) * (size_t)height * sizeof(uint64_t);
}

bool life_grid_create(struct life_grid *grid, int width, int height, struct speedup_error *error)
{
    const size_t bytes = life_grid_bytes(width, height);
    *grid = (struct life_grid){width, height, words_per_row(width), calloc(bytes, 1)};
    return grid->words || SPEEDUP_FAIL(error, "out of memory for a grid of %d x %d cells (%s)",
                                       width, height, number_bytes((double)bytes).text);
}

void life_grid_free(struct life_grid *grid)
{
    free(grid->words);
    grid->words = NULL;
}

static void kill_cell(uint64_t *row, int x)
{
    row[x / 64] &= ~(UINT64_C(1) << (x % 64));
}

void life_grid_clear_border(struct life_grid *grid, int border)
{
    for (int y = 0; y < grid->height; y++) {
        uint64_t *row = life_grid_row(grid, y);
        if (y < border || y >= grid->height - border)
            memset(row, 0, grid->words_per_row * sizeof *row);
        for (int x = 0; x < border; x++) {
            kill_cell(row, x);
            kill_cell(row, grid->width - 1 - x);
        }
    }
}

uint64_t life_grid_population(const struct life_grid *grid)
{
    const size_t count = grid->words_per_row * (size_t)grid->height;
    uint64_t population = 0;
    for (size_t i = 0; i < count; i++)
        population += (uint64_t)__builtin_popcountll(grid->words[i]);
    return population;
}

static uint32_t crc_of_cells(uint32_t crc, uint64_t cells, unsigned count)
{
    unsigned char bytes[64];
    for (unsigned i = 0; i < count; i++)
        bytes[i] = cells >> i & 1;
    return (uint32_t)crc32(crc, bytes, count);
}

/* A CRC is affine in its previous value and in the data. So a word's 64 cells need not be unpacked:
 * each byte of either input adds a term from a table, which zlib fills. */
struct word_crc {
    uint32_t constant;
    uint32_t of_crc[4][256], of_cells[8][256];
};

/* Enters `term` for one bit, and for its combinations with the lower bits of the same byte. */
static void add_bit(uint32_t (*tables)[256], unsigned bit, uint32_t term)
{
    uint32_t *table = tables[bit / 8];
    const unsigned value = 1U << bit % 8;
    for (unsigned lower = 0; lower < value; lower++)
        table[value + lower] = table[lower] ^ term;
}

static void tabulate(struct word_crc *terms)
{
    *terms = (struct word_crc){.constant = crc_of_cells(0, 0, 64)};
    for (unsigned bit = 0; bit < 32; bit++)
        add_bit(terms->of_crc, bit, crc_of_cells(1U << bit, 0, 64) ^ terms->constant);
    for (unsigned bit = 0; bit < 64; bit++)
        add_bit(terms->of_cells, bit, crc_of_cells(0, UINT64_C(1) << bit, 64) ^ terms->constant);
}

static uint32_t crc_of_word(const struct word_crc *terms, uint32_t crc, uint64_t cells)
{
    uint32_t next = terms->constant;
    for (int byte = 0; byte < 8; byte++)
        next ^= terms->of_cells[byte][cells >> 8 * byte & 0xff];
    for (int byte = 0; byte < 4; byte++)
        next ^= terms->of_crc[byte][crc >> 8 * byte & 0xff];
    return next;
}

uint32_t life_grid_crc32(const struct life_grid *grid)
{
    struct word_crc terms;
    tabulate(&terms);
    const int full_words = grid->width / 64;
    const unsigned cells_left = (unsigned)grid->width % 64;
    uint32_t crc = 0;
    for (int y = 0; y < grid->height; y++) {
        const uint64_t *row = life_grid_row(grid, y);
        for (int i = 0; i < full_words; i++)
            crc = crc_of_word(&terms, crc, row[i]);
        if (cells_left > 0)
            crc = crc_of_cells(crc, row[full_words], cells_left);
    }
    return crc;
}
