#include "base/error.h"
#include "schedule/series.h"

#include <stdlib.h>

/* A sample this much quicker than an earlier run, by factor and by seconds, is looked into. */
static const double suspect_factor = 10, suspect_seconds = 1e-3;

/* ---- Before the first round ------------------------------------------------------------------ */

static void warm_up(struct measured_case *measured)
{
    const struct design *design = measured->problem->design;
    const int64_t total = measured->planned->input->steps;
    if (measured->steps < 0 && design->runner->operations->has_workers) {
        case_fit_budget(measured, design->config.max_seconds, total);
        return;
    }
    measured->steps = measured->steps < 0 ? total : measured->steps;
    for (int64_t i = 0; i < warm_up_count(design); i++)
        (void)sample_take(measured, SAMPLE_WARM_UP, measured->steps, NULL);
}

/* So that the times and the answers of partners are of the same work. */
static void agree_on_steps(struct measured_case *a, struct measured_case *b)
{
    if (!measured_is_active(a) || !measured_is_active(b) || a->repetitions + b->repetitions > 0 ||
        a->planned->input->steps != b->planned->input->steps)
        return;
    const int64_t fitting = a->steps < b->steps ? a->steps : b->steps;
    const int64_t fewest = a->fewest_steps > b->fewest_steps ? a->fewest_steps : b->fewest_steps;
    a->steps = b->steps = fitting > fewest ? fitting : fewest;
}

/* Without a warm-up there is no answer to verify yet, so first samples are held until there is. */
static bool holds_first_samples(const struct measured_problem *problem)
{
    return warm_up_count(problem->design) == 0;
}

static void verify_group(const struct case_group *group, bool has_first_samples)
{
    for (size_t i = 0; i < group->problem_count; i++)
        if (holds_first_samples(group->problems[i]) == has_first_samples)
            verify_cases(group->problems[i]);
}

static void begin(const struct case_group *group, const struct stop_rule *rule)
{
    const bool counts_only_rounds = rule->least_seconds == 0 && !rule->seeks_precision;
    struct measured_case **cases = group->cases;
    /* All builds come before the first warm-up, and are kept for the later rounds. */
    for (size_t i = 0; i < group->count; i++)
        if (measured_is_active(cases[i]))
            case_request_build(cases[i], true);
    for (size_t i = 0; i < group->count; i++)
        if (measured_is_active(cases[i]))
            (void)case_build(cases[i], true);
    for (size_t i = 0; i < group->count; i++) {
        if (measured_is_active(cases[i]))
            cases[i]->is_finished =
                counts_only_rounds && cases[i]->repetitions >= rule->least_rounds;
        if (measured_is_active(cases[i]))
            warm_up(cases[i]);
    }
    for (size_t i = 0; i < group->count; i++)
        agree_on_steps(cases[i], cases[i]->partner);
    verify_group(group, false);
}

/* ---- One case's turn ------------------------------------------------------------------------- */

static void compare_with_partner(struct measured_case *measured)
{
    struct measured_case *partner = measured->partner;
    if (!measured_is_active(measured) || !measured_is_active(partner))
        return;
    struct measured_case *old =
        measured->problem->experiment < partner->problem->experiment ? measured : partner;
    verify_unchanged(old, old->problem->experiment->side->name);
}

/* Writes a first sample, and the reference's, once they are checked or there is nothing to check.
 */
static bool record_once_checked(struct measured_case *measured, const struct taken_sample *sample)
{
    if (!recording_hold(measured, sample))
        return false;
    verify_early_steps(measured);
    struct measured_case *reference = verify_reference(measured);
    if (reference && reference->held_row && reference->checker && !recording_add(reference, NULL))
        return false;
    const bool waits =
        measured->status == STATUS_OK && !measured->checker && measured_gives_answers(measured);
    return waits || !measured->held_row || recording_add(measured, NULL);
}

static bool is_far_slower(double seconds, const struct taken_sample *sample)
{
    const double quick = sample->measurement.metrics[COLUMN_WALL_SECONDS];
    return seconds > suspect_factor * quick && seconds > quick + suspect_seconds;
}

/* A worker that keeps an earlier run's work gives the right answer in no time. One slow run may be
 * chance, so two new workers must be as slow again. */
static bool look_for_reuse(struct measured_case *measured, const struct taken_sample *sample)
{
    bool is_suspect = false;
    for (const struct known_answer *known = measured->answers; known; known = known->next)
        is_suspect |= !known->is_reduced && known->steps <= measured->steps &&
                      is_far_slower(known->wall_seconds, sample);
    if (!is_suspect || measured->reuse != REUSE_UNTESTED ||
        !measured->problem->runner->operations->has_workers)
        return true;
    if (!recording_hold(measured, sample))
        return false;
    measured->reuse = REUSE_FOUND;
    for (int tries = 0; tries < 2 && measured->reuse == REUSE_FOUND; tries++) {
        struct taken_sample fresh;
        case_retire(measured);
        if (!sample_take(measured, SAMPLE_CHECK, measured->steps, &fresh) ||
            !is_far_slower(fresh.measurement.metrics[COLUMN_WALL_SECONDS], sample))
            measured->reuse = REUSE_RULED_OUT;
    }
    return true;
}

static bool take_turn(const struct case_group *group, struct measured_case *measured)
{
    compare_with_partner(measured);
    /* A case is ahead if it is a reference, or if the run was interrupted within a round. */
    const bool is_ahead = measured->held_row || (measured->status == STATUS_OK &&
                                                 measured->repetitions > group->state.rounds);
    if (measured->is_finished || is_ahead ||
        (measured->status == STATUS_OK && !measured_is_active(measured)))
        return true;
    struct taken_sample sample;
    if (!sample_take(measured, SAMPLE_MEASURE, measured->steps, &sample))
        return recording_add(measured, NULL);
    if (!group->is_begun && holds_first_samples(measured->problem))
        return record_once_checked(measured, &sample);
    return look_for_reuse(measured, &sample) && recording_add(measured, &sample);
}

/* ---- The round ------------------------------------------------------------------------------- */

static bool must_go_first(struct measured_case *measured)
{
    return measured && holds_first_samples(measured->problem) &&
           measured == verify_reference(measured);
}

/* Held samples are checked against the reference's, which must therefore come before them. */
static bool take_references(const struct case_group *group, struct measured_case **order)
{
    bool ok = true;
    group_order(group, false, order);
    for (size_t i = 0; ok && i < group->count; i += order[i]->partner ? 2 : 1) {
        struct measured_case *partner = order[i]->partner;
        if (!must_go_first(order[i]) && !must_go_first(partner))
            continue;
        ok = take_turn(group, order[i]) && (!partner || take_turn(group, partner));
        compare_with_partner(order[i]);
    }
    return ok;
}

bool round_take(struct case_group *group, const struct stop_rule *rule)
{
    struct measured_case **order = calloc(group->count, sizeof *order);
    if (!order)
        return FAIL_NO_MEMORY(group->problems[0]->status->error);
    for (size_t i = 0; i < group->problem_count; i++)
        group->problems[i]->round = group->state.rounds;
    if (!group->is_begun)
        begin(group, rule);
    bool ok = group->is_begun || take_references(group, order);
    group_order(group, true, order);
    for (size_t i = 0; ok && i < group->count; i++)
        ok = take_turn(group, order[i]);
    if (ok && !group->is_begun)
        verify_group(group, true);
    free(order);
    return ok;
}
