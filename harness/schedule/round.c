#include "schedule/round.h"

#include "base/error.h"
#include "schedule/budget.h"
#include "schedule/sample.h"
#include "schedule/verify.h"

#include <stdlib.h>

/* What a new worker spends on a case before timing it, so that the first call's costs are paid. */
static const double warm_up_seconds = 2e-3;

/* Beside one step this long, those costs do not show on a CPU. */
static const double long_step_seconds = 0.05;

/* A repetition this much quicker than an earlier run, by factor and by seconds, is looked into. */
static const double suspect_factor = 10, suspect_seconds = 1e-3;

static bool runs_programs(const struct trial *trial)
{
    return trial->design->runner->operations->runs_programs;
}

static bool is_active(const struct measured_case *measured)
{
    return measured && measured->status == STATUS_OK && !measured->is_finished;
}

static void warm_up_first(struct trial *trial, struct measured_case *measured)
{
    const struct config *config = &trial->design->config;
    if (!runs_programs(trial) && measured->steps < 0) {
        budget_fit(trial, measured, config->max_seconds, measured->planned->input->steps);
        return;
    }
    measured->steps = runs_programs(trial) ? measured->planned->input->steps : measured->steps;
    for (int64_t i = 0; i < (runs_programs(trial) ? config->warmups : 1); i++)
        (void)trial_run(trial, measured, measured->steps, false, "warm-up");
}

static void warm_up_again(struct trial *trial, struct measured_case *measured)
{
    const double step = measured->seconds_per_step;
    /* Else it would be timed in whatever state the case before it left the CPU: caches, branch
     * predictors, vector units powered or not. A case that follows the same kernel would gain. */
    const bool is_brief = step * (double)measured->steps < BRIEF_SECONDS;
    const bool is_cold = measured->warm_while_lost != trial->design->runner->workers_lost &&
                         (step < long_step_seconds || measured->planned->input->steps <= 1 ||
                          measured->planned->implementation->backend->device != NULL);
    if (runs_programs(trial) || !(is_brief || is_cold))
        return;
    const int64_t steps = measured->steps > 1 ? budget_steps(warm_up_seconds, step, measured->steps)
                                              : measured->steps;
    (void)trial_run(trial, measured, steps, false, "warm-up");
}

/* Their times, and their answers, are then of the same work. */
static void agree_on_steps(const struct pair *pair)
{
    struct measured_case *a = pair->sides[0];
    struct measured_case *b = pair->sides[1];
    if (!is_active(a) || !is_active(b) || a->repetitions + b->repetitions > 0 ||
        a->planned->input->steps != b->planned->input->steps)
        return;
    const int64_t fitting = a->steps < b->steps ? a->steps : b->steps;
    const int64_t fewest = a->fewest_steps > b->fewest_steps ? a->fewest_steps : b->fewest_steps;
    a->steps = b->steps = fitting > fewest ? fitting : fewest;
}

/* Without a warm-up there is no answer to check yet, so a case's first sample waits for that. */
static bool checks_first_samples(const struct trial *trial)
{
    return runs_programs(trial) && trial->design->config.warmups == 0;
}

/* All come before the first warm-up, and are kept for the later rounds. */
static void build_cases(const struct lineup *lineup)
{
    for (size_t i = 0; i < lineup->pair_count; i++)
        for (size_t side = 0; side < MOST_SIDES; side++)
            if (is_active(lineup->pairs[i].sides[side]))
                (void)trial_build(lineup->pairs[i].trials[side], lineup->pairs[i].sides[side],
                                  true);
}

static void begin(struct lineup *lineup, const struct stop_rule *rule)
{
    const bool counts_only_rounds = rule->least_seconds == 0 && !rule->seeks_precision;
    build_cases(lineup);
    for (size_t i = 0; i < lineup->pair_count; i++) {
        for (size_t side = 0; side < MOST_SIDES; side++) {
            struct measured_case *measured = lineup->pairs[i].sides[side];
            if (!is_active(measured))
                continue;
            measured->is_finished =
                counts_only_rounds && measured->repetitions >= rule->least_rounds;
            if (!measured->is_finished)
                warm_up_first(lineup->pairs[i].trials[side], measured);
        }
        agree_on_steps(&lineup->pairs[i]);
    }
    for (size_t t = 0; t < lineup->trial_count; t++)
        if (!checks_first_samples(lineup->trials[t]))
            verify_cases(lineup->trials[t]);
}

static bool needs_row(const struct measured_case *measured)
{
    return measured->held_row || (measured->status != STATUS_OK && !measured->is_finished);
}

/* Writes a held sample as soon as its answer has been checked, or there is none to check. */
static bool hold_until_checked(struct recording *recording, struct trial *trial,
                               struct measured_case *measured)
{
    if (!recording_hold(trial, measured))
        return false;
    verify_case(trial, measured);
    struct measured_case *reference = trial_reference(trial, measured);
    if (reference && reference->held_row && reference->checker &&
        !recording_add(recording, trial, reference))
        return false;
    const bool waits = measured->status == STATUS_OK && !measured->checker &&
                       measured->answers->kept.answer.kind != ANSWER_NONE;
    return waits || !needs_row(measured) || recording_add(recording, trial, measured);
}

static bool is_far_slower(double seconds, double sample_seconds)
{
    return seconds > suspect_factor * sample_seconds && seconds > sample_seconds + suspect_seconds;
}

/* A workload that keeps an earlier run's work gives the right answer in no time. One slow run may
 * be chance, so two new processes must be as slow again. */
static bool look_for_reuse(struct trial *trial, struct measured_case *measured)
{
    const double *latest = &trial->session->latest.metrics[COLUMN_WALL_SECONDS];
    const double sample_seconds = *latest;
    bool is_suspect = false;
    for (const struct known_answer *known = measured->answers; known; known = known->next)
        is_suspect |= !known->is_reduced && known->steps <= measured->steps &&
                      is_far_slower(known->wall_seconds, sample_seconds);
    if (!is_suspect || measured->reuse != REUSE_UNTESTED)
        return true;
    if (!recording_hold(trial, measured))
        return false;
    measured->reuse = REUSE_FOUND;
    for (int tries = 0; tries < 2 && measured->reuse == REUSE_FOUND; tries++) {
        trial_retire(trial, measured->planned);
        if (!trial_run(trial, measured, measured->steps, false, "checking") ||
            !is_far_slower(*latest, sample_seconds))
            measured->reuse = REUSE_RULED_OUT;
    }
    return !trial->session->is_stopped;
}

static bool is_disturbed(struct session *session)
{
    struct cpu_seconds reading;
    return steal_read(&reading) && disturbance_observe(&session->disturbance, reading);
}

/* What decides is the host's doing, never the sample's own time. Measuring goes on meanwhile, since
 * nothing is stolen from an idle CPU; but the run's clock stands still. */
static void measure_undisturbed(struct trial *trial, struct measured_case *measured)
{
    struct session *session = trial->session;
    (void)is_disturbed(session);
    for (const char *activity = "measuring";; activity = "waiting for the host") {
        const double start = session_seconds(session);
        warm_up_again(trial, measured);
        if (!sample_take(trial, measured, activity) || !is_disturbed(session))
            return;
        if (!disturbance_pay(&session->disturbance, session_seconds(session) - start,
                             trial->design->config.duration)) {
            session->latest.flags |= FLAG_DISTURBED;
            return;
        }
        session->seconds = start;
    }
}

static bool take_sample(const struct lineup *lineup, struct recording *recording,
                        struct trial *trial, struct measured_case *measured)
{
    if (!measured || measured->is_finished || measured->held_row ||
        (measured->status == STATUS_OK && measured->repetitions > lineup->state.rounds))
        return true;
    measure_undisturbed(trial, measured);
    if (trial->session->is_stopped)
        return false;
    if (!lineup->is_begun && checks_first_samples(trial) && measured->status == STATUS_OK)
        return hold_until_checked(recording, trial, measured);
    return (runs_programs(trial) || measured->status != STATUS_OK ||
            look_for_reuse(trial, measured)) &&
           recording_add(recording, trial, measured);
}

static bool take_pair(const struct lineup *lineup, size_t number, struct recording *recordings)
{
    struct pair *pair = &lineup->pairs[number];
    if (!pair->has_met && is_active(pair->sides[0]) && is_active(pair->sides[1]))
        pair->has_met =
            verify_unchanged(pair->trials[0], pair->sides[0], pair->trials[1], pair->sides[1]);
    const size_t first = lineup_random(lineup, lineup->pair_count + number) % MOST_SIDES;
    for (size_t i = 0; i < MOST_SIDES; i++) {
        const size_t side = (first + i) % MOST_SIDES;
        if (!take_sample(lineup, &recordings[side], pair->trials[side], pair->sides[side]))
            return false;
    }
    return true;
}

/* Held samples are checked against the reference's, which must therefore come before them. */
static bool take_references(const struct lineup *lineup, struct recording *recordings)
{
    for (size_t i = 0; i < lineup->pair_count; i++) {
        for (size_t side = 0; side < MOST_SIDES; side++) {
            const struct measured_case *measured = lineup->pairs[i].sides[side];
            const struct trial *trial = lineup->pairs[i].trials[side];
            if (trial && checks_first_samples(trial) &&
                measured == trial_reference(trial, measured) && !take_pair(lineup, i, recordings))
                return false;
        }
    }
    return true;
}

static bool take_samples(struct lineup *lineup, const struct stop_rule *rule,
                         struct recording *recordings, struct session *session)
{
    size_t *order = calloc(lineup->pair_count, sizeof *order);
    if (!order)
        return FAIL_NO_MEMORY(session->error);
    lineup_shuffle(lineup, order);
    if (!lineup->is_begun)
        begin(lineup, rule);
    bool ok = !session->is_stopped && (lineup->is_begun || take_references(lineup, recordings));
    for (size_t i = 0; ok && i < lineup->pair_count; i++)
        ok = take_pair(lineup, order[i], recordings);
    free(order);
    return ok;
}

/* Those of cases that were skipped, held to the end, or failed while checking another. */
static bool write_other_rows(struct recording *recording, struct trial *trial)
{
    for (size_t i = 0; i < trial->problem.measured_count; i++)
        if (needs_row(&trial->cases[i]) && !recording_add(recording, trial, &trial->cases[i]))
            return false;
    return true;
}

bool round_take(struct lineup *lineup, const struct stop_rule *rule, bool needs_samples,
                struct recording *recordings)
{
    struct session *session = lineup->trials[0]->session;
    for (size_t t = 0; t < lineup->trial_count; t++)
        lineup->trials[t]->round = lineup->state.rounds;
    if (needs_samples && !take_samples(lineup, rule, recordings, session))
        return false;
    for (size_t t = 0; t < lineup->trial_count; t++) {
        struct trial *trial = lineup->trials[t];
        if (needs_samples && !lineup->is_begun && checks_first_samples(trial))
            verify_cases(trial);
        if (session->is_stopped || !write_other_rows(&recordings[trial->at.side], trial))
            return false;
    }
    lineup->is_begun = true;
    return true;
}
