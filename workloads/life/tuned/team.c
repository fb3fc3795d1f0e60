#include "life/tuned/team.h"

#include <math.h>

static void start_stretch(struct life_team *team, int64_t generation, double generations)
{
    const int round = team->scheme.layout.round;
    team->stretch_start = generation;
    team->stretch_end = generation + (int64_t)ceil(generations / round) * round;
}

/* A static schedule keeps a band with one thread, its cache and its NUMA node. */
void life_team_load(struct life_team *team, const struct life_grid *grid)
{
    team->progress = (struct life_progress){0, 0};
    start_stretch(team, 0, team->pace.generations / 4.0);
#pragma omp parallel for schedule(static) num_threads(team->scheme.layout.threads)
    for (int band = 0; band < team->scheme.layout.bands; band++) {
        life_band_load(&team->bands[band], grid);
        if (team->store)
            life_band_save(&team->bands[band], team->store); /* places its pages too */
    }
}

static int round_length(const struct life_team *team, struct life_progress at, int64_t end)
{
    const int round = team->scheme.layout.round;
    return end - at.generation < round ? (int)(end - at.generation) : round;
}

/* Bands that do not stay in a cache go to whichever thread is free. */
static void run_in_turns(struct life_team *team, struct life_progress *at, int64_t end)
{
    for (; at->generation < end; at->round++) {
        const int generations = round_length(team, *at, end);
#pragma omp for schedule(monotonic : dynamic) nowait
        for (int band = 0; band < team->scheme.layout.bands; band++) {
            life_band_wait(&team->bands[band], at->round);
            life_band_evolve(&team->bands[band], at->generation, generations);
        }
        at->generation += generations;
    }
}

static void run_timed(struct life_team *team, struct life_progress *at, int64_t end)
{
    for (; at->generation < end; at->round++) {
        const int generations = round_length(team, *at, end);
#pragma omp for schedule(static) nowait
        for (int index = 0; index < team->scheme.layout.bands; index++) {
            struct life_band *band = &team->bands[index];
            life_band_wait(band, at->round);
            const int64_t start = team->pace.clock();
            life_band_evolve(band, at->generation, generations);
            band->busy_nanoseconds += team->pace.clock() - start;
        }
        at->generation += generations;
    }
}

/* Starts the next stretch, and returns whether the shares have changed for it. */
static bool plan_stretch(struct life_team *team)
{
    const struct life_layout *layout = &team->scheme.layout;
    double busy = 1;
    for (int index = 0; index < layout->bands; index++) {
        struct life_band *band = &team->bands[index];
        team->shares[index] = (struct life_share){band->span, band->busy_nanoseconds};
        busy += (double)band->busy_nanoseconds / layout->bands;
        band->busy_nanoseconds = 0;
    }
    const double generation = busy / (double)(team->stretch_end - team->stretch_start);
    start_stretch(team, team->stretch_end,
                  fmax(team->pace.generations, (double)team->pace.nanoseconds / generation));
    return life_balance(team->scheme.problem, layout, team->shares);
}

static void run_balanced(struct life_team *team, struct life_progress *at, int64_t end)
{
    const int bands = team->scheme.layout.bands;
    while (team->stretch_end < end) {
        run_timed(team, at, team->stretch_end);
        bool has_changed = false;
#pragma omp barrier
#pragma omp single copyprivate(has_changed)
        has_changed = plan_stretch(team);
        if (!has_changed)
            continue;
#pragma omp for schedule(static)
        for (int band = 0; band < bands; band++)
            life_band_save(&team->bands[band], team->store);
#pragma omp for schedule(static) nowait
        for (int band = 0; band < bands; band++)
            life_band_take_over(&team->bands[band], team->shares[band].rows, team->store);
        at->round++;
    }
    run_timed(team, at, end);
}

void life_team_evolve(struct life_team *team, int64_t generations)
{
    const struct life_progress start = team->progress;
#pragma omp parallel num_threads(team->scheme.layout.threads)
    {
        struct life_progress at = start;
        if (life_layout_is_elastic(&team->scheme.layout))
            run_balanced(team, &at, start.generation + generations);
        else
            run_in_turns(team, &at, start.generation + generations);
#pragma omp master
        team->progress = at;
    }
}
