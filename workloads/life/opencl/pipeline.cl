/* Radius 1. A thread feeds its rows through a pipeline in registers, whose every stage is one
 * generation and uses up one cell of the halo. Memory is read and written once for all stages.
 * The host defines DEPTH, IS_CONWAY, and ROWS for each iteration. */

/* A stage's output lags a row behind its input, so it remembers this much of the last two. */
struct stage {
    struct triple older_sums[WORDS], newer_sums[WORDS];
    struct column_row newer;
};

INLINE void pass_stage(struct stage *kept, struct column_row *cells,
                       const struct polynomial_rule *rule, const struct share *share, bool is_dead)
{
    const struct column_row row = *cells;
    UNROLL
    for (int word = 0; word < WORDS; word++) {
        const uint west = row.words[(word + WORDS - 1) % WORDS] << (word == 0);
        const uint east = row.words[(word + 1) % WORDS] >> (word == WORDS - 1);
        const struct triple above = kept->older_sums[word], middle = kept->newer_sums[word];
        const struct triple below = add_three(west, row.words[word], east);
        const uint alive = kept->newer.words[word];
        const uint inside = is_dead ? 0 : share->inside.words[word];
#if IS_CONWAY
        cells->words[word] = next_by_conway(above, middle, below, alive) & inside;
#else
        cells->words[word] = next_by_polynomials(rule, above, middle, below, alive) & inside;
#endif
        kept->older_sums[word] = middle;
        kept->newer_sums[word] = below;
    }
    kept->newer = row;
}

/* `row` is the first to leave the last stage, counted from the top of the band. In the steady state
 * every stage has input, and none meets the top or the bottom border. */
INLINE void pass_stages(struct stage *stages, struct column_row *rows, struct life_layout grid,
                        const struct polynomial_rule *rule, const struct share *share, int row,
                        int generations, bool is_steady)
{
    UNROLL
    for (int depth = 0; depth < DEPTH; depth++) {
        /* Each stage gets its first input two rows after the one before. */
        const int stages_left = generations - depth;
        if (!is_steady && (stages_left <= 0 || row + ROWS <= -2 * stages_left))
            continue;
        UNROLL
        for (int index = 0; index < ROWS; index++) {
            const int y_leaving = share->first_row + row + index + stages_left - 1;
            pass_stage(&stages[depth], &rows[index], rule, share,
                       !is_steady && is_dead_row(grid, y_leaving));
        }
    }
}

KERNEL_OF_THREADS void evolve(struct life_layout grid, global const uchar *restrict from,
                              global uchar *restrict to, int band_rows, int generations,
                              struct polynomial_rule rule)
{
    FOR_EACH_ITEM (item, share_count(grid, band_rows)) {
        const struct share share = share_of(grid, band_rows, item);
        struct stage stages[DEPTH] = {0};
        struct loaded_row ahead[ROWS];
        int y = wrap_row(grid, share.first_row - generations);
        UNROLL
        for (int index = 0; index < ROWS; index++, y = next_row(grid, y))
            ahead[index] = load_row(grid, &share, from, y);

        DO_NOT_UNROLL
        for (int row = -2 * generations; row < share.rows; row += ROWS) {
            struct column_row rows[ROWS];
            UNROLL
            for (int index = 0; index < ROWS; index++, y = next_row(grid, y)) {
                rows[index] = join_halo(&share, &ahead[index]);
                ahead[index] = load_row(grid, &share, from, y);
            }
            const int first = share.first_row + row, last = first + ROWS + DEPTH - 2;
            if (generations == DEPTH && row >= -ROWS - 1 && !is_dead_row(grid, first) &&
                !is_dead_row(grid, last))
                pass_stages(stages, rows, grid, &rule, &share, row, generations, true);
            else
                pass_stages(stages, rows, grid, &rule, &share, row, generations, false);
            UNROLL
            for (int index = 0; index < ROWS; index++)
                store_row(grid, &share, to, row + index, &rows[index]);
        }
    }
}
