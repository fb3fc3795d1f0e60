/* A band: a row of patches across the grid, and one thread's unit of work.
 *
 * After each round a band posts its first and last rows, and before the next it collects its
 * margins from the posts of the bands above and below. Rounds need no other synchronisation. A
 * band is never more than a round ahead of a neighbour, so two sets of posts are enough. */
#ifndef LIFE_TUNED_BAND_H
#define LIFE_TUNED_BAND_H

#include "life/tuned/kernels.h"
#include "life/tuned/layout.h"

#include <stdalign.h>
#include <stdatomic.h>

/* Two cache lines, as processors fetch them in pairs. */
enum { LIFE_ALIGNMENT = 128 };

/* What all bands share. Constant while they run. */
struct life_scheme {
    const struct life_problem *problem;
    const struct life_kernels *kernels;
    struct life_layout layout;
    struct life_span *strips;
    struct life_circuit circuit;
};

struct life_band {
    /* `load` posts round 0. Alone in its cache lines, as the neighbours poll it. */
    alignas(LIFE_ALIGNMENT) _Atomic int64_t rounds_posted;
    alignas(LIFE_ALIGNMENT) const struct life_scheme *scheme;
    const struct life_band *above, *below; /* NULL at a dead border */
    int index;
    struct life_span span;
    struct life_patch *patches;
    uint64_t *posts;
    /* Since the bands were last balanced. Apart from the rest, which the neighbours read. */
    alignas(LIFE_ALIGNMENT) int64_t busy_nanoseconds;
};

/* How much memory life_band_place needs, a multiple of LIFE_ALIGNMENT. */
size_t life_band_bytes(const struct life_problem *problem, const struct life_layout *layout);
void life_band_place(struct life_band *bands, const struct life_scheme *scheme, int band,
                     char *memory);

/* Also goes back to the band's first rows. */
void life_band_load(struct life_band *band, const struct life_grid *grid);

/* Waits until the band and its neighbours have posted `round`. */
void life_band_wait(const struct life_band *band, int64_t round);

/* Runs the next round, of at most layout.round generations after `generation`. */
void life_band_evolve(struct life_band *band, int64_t generation, int generations);

/* Rows pass between bands through a store of this size. Every band saves its rows there, and once
 * all have, each takes over its new ones. That posts a round. */
size_t life_band_store_bytes(const struct life_scheme *scheme);
void life_band_save(const struct life_band *band, uint64_t *store);
void life_band_take_over(struct life_band *band, struct life_span rows, uint64_t *store);

/* Overwrites the band's rows of the grid. */
void life_band_fetch(const struct life_band *band, struct life_grid *grid);

#endif
