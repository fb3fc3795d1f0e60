#include "analysis/losses.h"

#include "analysis/growth.h"

#include <string.h>

/* Without copies, a growth of the work up to this share counts as contention. */
#define NEGLIGIBLE_GROWTH 0.01

const char *const share_names[SHARE_COUNT] = {
    "useful",     "serial", "imbalance", "overhead", "communication", "contention",
    "extra_work", "other",  "growth",    "kernels",  "copies",        "neither",
};

/* ---- Shares ---------------------------------------------------------------------------------- */

/* Unlike fmax, it keeps a NaN. */
static double at_least(double value, double least)
{
    return value < least ? least : value;
}

/* Of one processor. Unless its activities were all measured, all its time is work. */
static struct profile serial_mean(const struct profile_rounds *rounds, enum side side,
                                  const struct profile_round *left_out)
{
    struct profile mean = profile_rounds_mean(rounds, side, left_out);
    double total = 0;
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        total += mean.spent[i];
    for (int i = 0; isnan(total) && i < ACTIVITY_COUNT; i++)
        mean.spent[i] = i == ACTIVITY_WORK ? mean.seconds : 0;
    return mean;
}

static double limited(int share, double value)
{
    const bool has_sign =
        share == SHARE_CONTENTION || share == SHARE_OTHER || share == SHARE_GROWTH;
    return has_sign ? value : at_least(value, 0);
}

/* Tracing slows launches down, by up to a millisecond for the first, but not the GPU's own work. */
static double untraced_seconds(const struct loss_sources *sources, const struct profile *own)
{
    return at_least(sources->plain.mean, own->kernel_seconds + own->copy_seconds);
}

struct division {
    const struct loss_sources *sources;
    const struct profile_rounds *rounds;
    double negligible; /* without copies, contention is known only up to this growth */
};

/* The shares are not yet `limited`, so that one that ends at 0 still gets the width of its
 * interval. The sites are the means of the same rounds. */
static void divide_time(struct division division, const struct profile_round *left_out,
                        struct site_losses sites, double shares[SHARE_COUNT])
{
    const struct loss_sources *sources = division.sources;
    const struct profile_rounds *rounds = division.rounds;
    const struct profile own = profile_rounds_mean(rounds, SIDE_CASE, left_out);
    const struct profile alone = serial_mean(rounds, SIDE_ALONE, left_out);
    const struct profile copies = serial_mean(rounds, SIDE_COPIES, left_out);
    const double total = sources->processors * own.seconds;
    shares[SHARE_USEFUL] = alone.seconds / total;
    for (int i = ACTIVITY_SERIAL; i < ACTIVITY_COUNT; i++)
        shares[i] = (own.spent[i] - alone.spent[i]) / total;

    /* CPU time is set against CPU time, or a program that sleeps would seem to work less. */
    const double work = own.spent[ACTIVITY_WORK];
    const double growth =
        isnan(work) ? own.cpu_seconds - alone.cpu_seconds : work - alone.spent[ACTIVITY_WORK];
    const double slowdown = copies.spent[ACTIVITY_WORK] - alone.spent[ACTIVITY_WORK];
    const struct growth_excess excess =
        growth_divide(growth / sources->processors, slowdown / sources->processors, sites);
    shares[SHARE_OVERHEAD] += excess.overhead / own.seconds;
    shares[SHARE_GROWTH] = growth / total - excess.overhead / own.seconds;
    shares[SHARE_EXTRA_WORK] = !isnan(growth + slowdown) ? excess.extra_work / own.seconds
                               : shares[SHARE_GROWTH] <= division.negligible ? 0
                                                                             : NAN;
    shares[SHARE_CONTENTION] = shares[SHARE_GROWTH] - shares[SHARE_EXTRA_WORK];

    shares[SHARE_OTHER] = 1;
    for (int i = 0; i < SHARE_OTHER; i++)
        shares[SHARE_OTHER] -= isnan(shares[i]) ? 0 : limited(i, shares[i]);
    if (fabs(shares[SHARE_OTHER]) < 1e-9) /* what rounding leaves of an exact sum */
        shares[SHARE_OTHER] = 0;

    shares[SHARE_KERNELS] = own.kernel_seconds / untraced_seconds(sources, &own);
    shares[SHARE_COPIES] = own.copy_seconds / untraced_seconds(sources, &own);
    shares[SHARE_NEITHER] = 1 - shares[SHARE_KERNELS] - shares[SHARE_COPIES];
}

/* A share is a ratio of means, with limits, so its error comes from a jackknife: from how much it
 * moves when each round in turn is left out. A GPU's shares also have the error of the samples. */
static bool estimate_shares(const struct profile_rounds *rounds, const struct loss_sources *sources,
                            struct losses *losses, struct arena *arena, struct speedup_error *error)
{
    const size_t count = rounds->count;
    double *partial = arena_array(arena, SHARE_COUNT * count, sizeof *partial, error);
    if (!partial ||
        !profile_rounds_list_sites(rounds, NULL, sources->processors, arena, &losses->sites, error))
        return false;
    struct division division = {sources, rounds, NEGLIGIBLE_GROWTH};
    double whole[SHARE_COUNT];
    divide_time(division, NULL, losses->sites, whole);
    division.negligible = isnan(whole[SHARE_CONTENTION]) ? -INFINITY : INFINITY;
    for (size_t round = 0; round < count; round++) {
        const struct profile_round *left_out = &rounds->items[round];
        struct site_losses sites;
        double shares[SHARE_COUNT];
        if (!profile_rounds_list_sites(rounds, left_out, sources->processors, arena, &sites, error))
            return false;
        divide_time(division, left_out, sites, shares);
        for (size_t i = 0; i < SHARE_COUNT; i++)
            partial[i * count + round] = shares[i];
    }
    for (int i = 0; i < SHARE_COUNT; i++) {
        const struct moments moments = moments_of(&partial[(size_t)i * count], count);
        const double traced = i < SHARE_KERNELS ? 0 : i == SHARE_NEITHER ? 1 - whole[i] : whole[i];
        const double margin =
            hypot(((double)count - 1) * moments_margin(&moments),
                  traced > 0 ? traced * moments_margin(&sources->plain) / sources->plain.mean : 0);
        losses->shares[i] = (struct estimate){limited(i, whole[i]), limited(i, whole[i] - margin),
                                              limited(i, whole[i] + margin)};
    }
    return true;
}

/* ---- Reasons --------------------------------------------------------------------------------- */

static void add_reason(struct buffer *text, const char *given, const char *otherwise)
{
    const char *reason = given ? given : otherwise;
    if (!strstr(buffer_text(text), reason))
        buffer_format(text, "%s%s", text->length > 0 ? "; " : "", reason);
}

static void add_reasons(struct buffer *text, const struct profile_rounds *rounds, int processors,
                        const struct estimate shares[SHARE_COUNT])
{
    const char *const *given = rounds->reasons;
    bool lacks_activity = processors == 1 && isnan(shares[SHARE_KERNELS].value);
    for (int i = ACTIVITY_SERIAL; processors > 1 && i < ACTIVITY_COUNT; i++)
        lacks_activity |= isnan(shares[i].value);
    add_reason(text, given[SIDE_CASE], lacks_activity ? "no instrument saw into the program" : "");
    if (processors == 1 || rounds->count == 0)
        return;
    if (isnan(shares[SHARE_USEFUL].value)) {
        add_reason(text, NULL, "there is no run on one processor to compare with");
        add_reason(text, given[SIDE_ALONE], "");
    } else if (isnan(shares[SHARE_CONTENTION].value) && !isnan(shares[SHARE_GROWTH].value)) {
        add_reason(text, given[SIDE_COPIES], "no copies of the serial run were run side by side");
    }
}

/* ---- Cases ----------------------------------------------------------------------------------- */

bool losses_compute(const struct loss_sources *sources, struct arena *arena, struct losses *losses,
                    struct speedup_error *error)
{
    struct profile_rounds rounds;
    *losses = (struct losses){0};
    if (!profile_rounds_match(sources, arena, &rounds, error) ||
        !estimate_shares(&rounds, sources, losses, arena, error))
        return false;
    const struct profile mean = profile_rounds_mean(&rounds, SIDE_CASE, NULL);
    struct buffer reason = {0};
    add_reasons(&reason, &rounds, sources->processors, losses->shares);
    losses->rounds = rounds.count;
    losses->outliers = rounds.outliers;
    losses->seconds = mean.seconds;
    losses->untraced_seconds = untraced_seconds(sources, &mean);
    losses->timed_seconds = mean.timed_seconds;
    losses->flags = rounds.is_disturbed ? FLAG_DISTURBED : 0;
    losses->reason = arena_take(arena, &reason, error);
    return losses->reason != NULL;
}

static int cpus_of(const struct summary *summary)
{
    const struct stored_case *stored = summary->stored;
    return backend_takes_device(stored->backend) ? 0 : stored->processors;
}

static struct loss_sources sources_of(const struct summary *summary,
                                      const struct stored_profiles *profiles)
{
    const struct metric_summary *wall =
        summary->metrics[summary_has(summary, COLUMN_WALL_SECONDS) ? COLUMN_WALL_SECONDS
                                                                   : COLUMN_SECONDS];
    struct loss_sources sources = {1, profiles_of(profiles, summary->stored), .work_ratio = 1};
    if (sources.own.count > 0)
        sources.plain =
            moments_scaled(wall->moments, wall->is_per_step ? (double)sources.own.items->steps : 1);
    const struct summary *reference = summary->own_serial;
    if (cpus_of(summary) <= 1)
        return sources;
    sources.processors = cpus_of(summary);
    if (reference && summary_is_ok(reference) && cpus_of(reference) == 1) {
        sources.reference = profiles_of(profiles, reference->stored);
        sources.work_ratio = summary_work_ratio(summary, reference);
    }
    return sources;
}

bool experiment_explain(struct experiment *experiment, const struct stored_profiles *profiles,
                        struct speedup_error *error)
{
    for (size_t i = 0; i < experiment->cases.count; i++) {
        struct summary *summary = &experiment->summaries[i];
        const struct loss_sources sources = sources_of(summary, profiles);
        if (!summary_is_ok(summary) || sources.own.count == 0)
            continue;
        struct losses *losses = arena_array(&experiment->arena, 1, sizeof *losses, error);
        if (!losses || !losses_compute(&sources, &experiment->arena, losses, error))
            return false;
        losses->flags |= summary->flags & FLAG_OVERSUBSCRIBED;
        summary->losses = losses;
    }
    return true;
}

bool summary_has_cpu_losses(const struct summary *summary)
{
    return summary->losses && cpus_of(summary) > 1;
}

bool summary_has_gpu_losses(const struct summary *summary)
{
    return summary->losses &&
           (backend_takes_device(summary->stored->backend) ||
            summary_share(summary, SHARE_KERNELS) + summary_share(summary, SHARE_COPIES) > 0);
}
