#include "analysis/profile_rounds.h"

#include <stdlib.h>
#include <string.h>

/* An outlier exceeds the median by this share of it, and by so many median absolute deviations. */
static const double OUTLIER_EXCESS = 0.25, OUTLIER_DEVIATIONS = 5;

/* ---- Matching -------------------------------------------------------------------------------- */

/* NULL unless it has a time. */
static const struct profile *find_run(struct case_profiles profiles, int64_t round, int copies)
{
    for (const struct profile *run = profiles.items; profiles.count-- > 0; run++)
        if (run->round == round && run->copies == copies && run->seconds > 0)
            return run;
    return NULL;
}

static const char *find_reason(struct case_profiles profiles, int copies)
{
    for (const struct profile *run = profiles.items; profiles.count-- > 0; run++)
        if (run->copies == copies && *run->reason)
            return run->reason;
    return NULL;
}

/* A case that spans nodes has more processors than any one node could run copies. -1 for none. */
static int choose_copies(const struct loss_sources *sources)
{
    int most = -1;
    for (size_t i = 0; i < sources->reference.count; i++) {
        const int copies = sources->reference.items[i].copies;
        if (copies > 0 && copies > most && copies <= sources->processors)
            most = copies;
    }
    return most;
}

static void scale_round(struct profile_rounds *rounds, struct profile_round *round,
                        double work_ratio)
{
    const int64_t steps = rounds->items[0].of[SIDE_CASE]->steps;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct profile *run = round->of[side];
        if (!run)
            continue;
        round->scale[side] =
            (steps > 0 && run->steps > 0 ? (double)steps / (double)run->steps : 1) *
            (side == SIDE_CASE ? 1 : work_ratio);
        rounds->is_disturbed |= run->disturbance > DISTURBANCE_LIMIT;
    }
}

static double scaled_seconds(const struct profile_round *round, enum side side)
{
    return round->of[side] ? round->scale[side] * round->of[side]->seconds : NAN;
}

/* `values` has room for a number from each round. Of fewer than three runs, none is an outlier. */
static void drop_outliers(struct profile_rounds *rounds, enum side side, double *values)
{
    size_t count = 0;
    for (size_t i = 0; i < rounds->count; i++)
        if (rounds->items[i].of[side])
            values[count++] = scaled_seconds(&rounds->items[i], side);
    if (count < 3)
        return;
    const double median = median_of(values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] - median);
    const double limit =
        median + fmax(OUTLIER_EXCESS * median, OUTLIER_DEVIATIONS * median_of(values, count));
    for (size_t i = 0; i < rounds->count; i++) {
        if (scaled_seconds(&rounds->items[i], side) > limit) {
            rounds->items[i].of[side] = NULL;
            rounds->outliers++;
        }
    }
}

bool profile_rounds_match(const struct loss_sources *sources, struct arena *arena,
                          struct profile_rounds *rounds, struct speedup_error *error)
{
    const struct case_profiles own = sources->own;
    const struct case_profiles reference = sources->reference;
    const int copies = choose_copies(sources);
    *rounds = (struct profile_rounds){
        .items = arena_array(arena, own.count, sizeof *rounds->items, error),
        .reasons = {find_reason(own, 0), find_reason(reference, 0), find_reason(reference, copies)},
    };
    double *values = arena_array(arena, own.count, sizeof *values, error);
    if (!rounds->items || !values)
        return false;
    for (int needs_reference = 1; needs_reference >= 0 && rounds->count == 0; needs_reference--) {
        for (size_t i = 0; i < own.count; i++) {
            const struct profile *run = &own.items[i];
            const struct profile *alone = find_run(reference, run->round, 0);
            if (run->copies == 0 && run->seconds > 0 && (alone || !needs_reference))
                rounds->items[rounds->count++] = (struct profile_round){
                    .of = {run, alone, alone ? find_run(reference, run->round, copies) : NULL}};
        }
    }
    for (size_t i = 0; i < rounds->count; i++)
        scale_round(rounds, &rounds->items[i], sources->work_ratio);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        drop_outliers(rounds, side, values);
    return true;
}

/* ---- Means ----------------------------------------------------------------------------------- */

static void add_spent(double *sum, const double *spent, double weight)
{
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        sum[i] += weight * spent[i];
}

static void add_times(struct profile *sum, const struct profile *run, double weight)
{
    sum->seconds += weight * run->seconds;
    sum->timed_seconds += weight * run->timed_seconds;
    sum->cpu_seconds += weight * run->cpu_seconds;
    sum->kernel_seconds += weight * run->kernel_seconds;
    sum->copy_seconds += weight * run->copy_seconds;
    add_spent(sum->spent, run->spent, weight);
}

static double count_runs(const struct profile_rounds *rounds, enum side side,
                         const struct profile_round *left_out)
{
    double count = 0;
    for (size_t i = 0; i < rounds->count; i++)
        count += &rounds->items[i] != left_out && rounds->items[i].of[side];
    return count;
}

struct profile profile_rounds_mean(const struct profile_rounds *rounds, enum side side,
                                   const struct profile_round *left_out)
{
    const double count = count_runs(rounds, side, left_out);
    struct profile mean = {0};
    if (count == 0)
        add_times(&mean, &mean, NAN);
    for (size_t i = 0; i < rounds->count; i++) {
        const struct profile_round *round = &rounds->items[i];
        if (round != left_out && round->of[side])
            add_times(&mean, round->of[side], round->scale[side] / count);
    }
    return mean;
}

/* ---- Sites ----------------------------------------------------------------------------------- */

struct site_list {
    struct site_loss *items;
    size_t count;
    struct arena *arena;
    struct hash_table keys; /* numbered as the sites */
    struct buffer key;
    int processors;
};

/* A site that only the reference ran is left out. */
static bool add_site(struct site_list *list, const struct site *site, enum side side, double weight,
                     struct speedup_error *error)
{
    struct buffer *key = &list->key;
    site_key(site, key);
    if (!buffer_check(key, error))
        return false;

    size_t number = 0;
    if (!hash_table_find(&list->keys, key->data, key->length, &number)) {
        const struct site_loss first = {.site = {site->kind, site->name, site->source,
                                                 .blocks = site->blocks, .threads = site->threads,
                                                 .registers = site->registers},
                                        .reference = {[ACTIVITY_WORK] = NAN},
                                        .work_in_copies = NAN,
                                        .extra_work = NAN};
        if (side != SIDE_CASE)
            return true;
        if (!hash_table_add(&list->keys, key->data, key->length, &number, error) ||
            !ARENA_APPEND(list->arena, list->items, list->count, first, error))
            return false;
    }
    struct site_loss *sum = &list->items[number];
    if (side == SIDE_COPIES) {
        sum->work_in_copies =
            fmax(0, sum->work_in_copies) + weight * site->spent[ACTIVITY_WORK] / list->processors;
        return true;
    }
    if (side == SIDE_CASE) {
        sum->site.calls += weight * site->calls;
        sum->site.seconds += weight * site->seconds;
        sum->site.bytes += weight * site->bytes;
        sum->site.runtime_calls += weight * site->runtime_calls / list->processors;
    } else if (isnan(sum->reference[ACTIVITY_WORK])) {
        sum->reference[ACTIVITY_WORK] = 0;
    }
    add_spent(side == SIDE_CASE ? sum->site.spent : sum->reference, site->spent,
              weight / list->processors);
    return true;
}

/* The sum of the parts that are known; NaN if none is. */
static double lost_at(const struct site_loss *loss)
{
    const double *spent = loss->site.spent;
    const double parts[] = {spent[ACTIVITY_IMBALANCE], spent[ACTIVITY_OVERHEAD],
                            spent[ACTIVITY_COMMUNICATION], site_growth(loss)};
    double sum = NAN;
    for (size_t i = 0; i < SPEEDUP_COUNT(parts); i++)
        if (!isnan(parts[i]))
            sum = parts[i] + (isnan(sum) ? 0 : sum);
    return site_is_on_gpu(&loss->site) ? loss->site.seconds : sum;
}

static int compare_sites(const void *left, const void *right)
{
    const struct site_loss *a = left;
    const struct site_loss *b = right;
    const double lost[] = {fmax(a->lost, -INFINITY), fmax(b->lost, -INFINITY)}; /* NaN is last */
    if (lost[0] != lost[1])
        return lost[0] > lost[1] ? -1 : 1;
    const int by_name = strcmp(a->site.name, b->site.name);
    return by_name ? by_name : strcmp(a->site.source, b->site.source);
}

bool profile_rounds_list_sites(const struct profile_rounds *rounds,
                               const struct profile_round *left_out, int processors,
                               struct arena *arena, struct site_losses *sites,
                               struct speedup_error *error)
{
    struct site_list list = {.arena = arena, .processors = processors};
    bool ok = true;
    for (enum side side = SIDE_CASE; side < SIDE_COUNT; side++) {
        for (size_t i = 0; i < rounds->count; i++) {
            const struct profile *run =
                &rounds->items[i] == left_out ? NULL : rounds->items[i].of[side];
            const double weight = rounds->items[i].scale[side] / count_runs(rounds, side, left_out);
            for (size_t j = 0; ok && run && j < run->site_count; j++)
                ok = add_site(&list, &run->sites[j], side, weight, error);
        }
    }
    for (size_t i = 0; i < list.count; i++)
        list.items[i].lost = lost_at(&list.items[i]);
    if (list.count > 0)
        qsort(list.items, list.count, sizeof *list.items, compare_sites);
    *sites = (struct site_losses){list.items, list.count};
    hash_table_free(&list.keys);
    buffer_free(&list.key);
    return ok;
}
