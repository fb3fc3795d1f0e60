/* `render: true`: a run that draws each generation off-screen, and times the three stages apart. */
#ifndef LIFE_RENDER_FILM_H
#define LIFE_RENDER_FILM_H

#include "life/render/feed.h"

enum { FILM_SIDE = 600 }; /* the paper's window */

struct film {
    struct feed feed;
    struct camera camera;
    struct canvas canvas;
    bool is_software;
    unsigned timer;                                      /* a query object */
    double evolve_seconds, buffer_seconds, draw_seconds; /* of the latest run */
};

/* A film has a context and a display of its own, so that an idle worker holds neither. One is open
 * at a time. Call film_close whatever the result. */
bool film_open(struct film *film, struct feed_source source, const struct life_problem *problem,
               struct speedup_error *error);

/* Evolves and draws; with 0 generations, draws the current one. Returns after the last frame. */
bool film_run(struct film *film, int64_t generations, struct speedup_error *error);

/* Reads the last frame back, and fails unless it is the max-pool of this grid. */
bool film_check(const struct film *film, const struct life_grid *grid, struct speedup_error *error);

void film_close(struct film *film);

#endif
