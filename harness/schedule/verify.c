/* Two checks. Early steps, when the data is still busy and a fault shows, against the reference.
 * Then the steps that are timed, against whichever other implementation can afford them. */
#include "schedule/verify.h"

#include "schedule/budget.h"

enum {
    EARLY_STEPS = 37,           /* odd, so that a forgotten swap of two buffers shows */
    BUDGETS_FOR_A_WITNESS = 50, /* a check may take this many times `max_seconds` */
};

/* Without a budget, what the reference may spend on an answer that another could give sooner. */
static const double small_cost_seconds = 1;

/* What it may spend to settle a dispute, where the alternative is to fail a right answer. */
static const double dispute_seconds = 300;

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static bool needs_checking(const struct measured_case *measured)
{
    return measured->status == STATUS_OK && !measured->is_finished;
}

static const struct known_answer *answer_of(struct trial *trial, struct measured_case *measured,
                                            int64_t steps, bool is_reduced)
{
    const struct known_answer *known = measured_recall(measured, steps, is_reduced);
    if (!known)
        known = trial_run(trial, measured, steps, is_reduced, "checking");
    return known && known->kept.answer.kind != ANSWER_NONE ? known : NULL;
}

static void credit(struct measured_case *measured, const struct measured_case *other, int64_t steps)
{
    if (steps == measured->steps)
        measured->witness = other;
    if (!measured->checker || steps > measured->checked_steps) {
        measured->checker = other;
        measured->checked_steps = steps;
    }
}

enum verdict { UNDECIDED, AGREED, DIFFERED };

static enum verdict compare(struct trial *trial, struct measured_case *measured,
                            struct measured_case *other, int64_t steps, bool is_reduced)
{
    const struct known_answer *expected = answer_of(trial, other, steps, is_reduced);
    const struct known_answer *given =
        expected ? answer_of(trial, measured, steps, is_reduced) : NULL;
    if (!given)
        return UNDECIDED;
    if (!trial_agree(trial, given, expected))
        return DIFFERED;
    /* A program's baseline may be the same program on fewer threads. */
    const bool is_independent =
        measured->planned->implementation != other->planned->implementation ||
        trial->design->runner->operations->runs_programs;
    if (!is_reduced && is_independent) {
        credit(measured, other, steps);
        credit(other, measured, steps);
    }
    return AGREED;
}

/* After `compare` found that they differ. */
static void reject(struct trial *trial, struct measured_case *measured,
                   const struct measured_case *other, int64_t steps, bool is_reduced)
{
    const struct known_answer *given = measured_recall(measured, steps, is_reduced);
    const struct known_answer *expected = measured_recall(other, steps, is_reduced);
    if (given && expected)
        trial_reject(trial, measured, given, expected, measured_name(other));
}

static void require_agreement(struct trial *trial, struct measured_case *measured,
                              struct measured_case *other, int64_t steps, bool is_reduced)
{
    if (compare(trial, measured, other, steps, is_reduced) == DIFFERED)
        reject(trial, measured, other, steps, is_reduced);
}

static int64_t odd_at_most(int64_t steps)
{
    return steps > 0 && steps % 2 == 0 ? steps - 1 : steps;
}

static void check_early_steps(struct trial *trial, struct measured_case *measured)
{
    const int64_t wanted = odd_at_most(smaller(EARLY_STEPS, measured->planned->input->steps));
    struct measured_case *reference = trial_reference(trial, measured);
    while (reference && reference != measured && needs_checking(measured) &&
           !trial->session->is_stopped) {
        if (reference->steps < 0)
            budget_fit(trial, reference, trial->design->config.max_seconds, wanted);
        const int64_t steps =
            odd_at_most(smaller(wanted, smaller(reference->steps, measured->steps)));
        require_agreement(trial, measured, reference, steps, false);
        if (steps < wanted && trial->design->workload->can_reduce && needs_checking(measured))
            require_agreement(trial, measured, reference, wanted, true);

        /* If the reference has just failed, the next takes over. */
        struct measured_case *next = trial_reference(trial, measured);
        reference = next == reference ? NULL : next;
    }
}

static double cost_of(const struct measured_case *witness, int64_t steps)
{
    return measured_recall(witness, steps, false) ? 0 : witness->seconds_per_step * (double)steps;
}

static bool is_affordable(const struct trial *trial, const struct measured_case *witness,
                          int64_t steps)
{
    const double budget = trial->design->config.max_seconds;
    return budget == 0 || cost_of(witness, steps) <= BUDGETS_FOR_A_WITNESS * budget;
}

static bool can_witness(const struct measured_case *witness, const struct measured_case *measured)
{
    return measured_can_witness(witness) &&
           witness->planned->implementation != measured->planned->implementation;
}

/* A GPU and a CPU share the least code, and so the fewest mistakes. */
static struct measured_case *find_known_witness(struct trial *trial,
                                                const struct measured_case *measured)
{
    const bool uses_device = measured->planned->implementation->backend->device != NULL;
    struct measured_case *found = NULL;
    for (size_t i = 0; i < trial->design->workload->implementation_count; i++) {
        struct measured_case *witness =
            witnesses_with_answer(trial_witnesses(trial, measured), i, measured->steps, false);
        if (!witness || !can_witness(witness, measured))
            continue;
        if ((witness->planned->implementation->backend->device != NULL) != uses_device)
            return witness;
        found = found ? found : witness;
    }
    return found;
}

static struct measured_case *find_cheapest_witness(struct trial *trial,
                                                   const struct measured_case *measured)
{
    struct measured_case *cheapest = NULL;
    for (size_t i = 0; i < trial->design->workload->implementation_count; i++) {
        if (i == measured->planned->implementation->index)
            continue;
        struct measured_case *witness = NULL;
        while ((witness = witnesses_next_untried(trial_witnesses(trial, measured), i)))
            (void)answer_of(trial, witness, smaller(1, measured->steps), false);
        witness = witnesses_quickest(trial_witnesses(trial, measured), i);
        if (witness &&
            (!cheapest || cost_of(witness, measured->steps) < cost_of(cheapest, measured->steps)))
            cheapest = witness;
    }
    return cheapest && is_affordable(trial, cheapest, measured->steps) ? cheapest : NULL;
}

static struct measured_case *find_witness(struct trial *trial, const struct measured_case *measured,
                                          struct measured_case *reference)
{
    const double budget = trial->design->config.max_seconds;
    if (can_witness(reference, measured) &&
        cost_of(reference, measured->steps) <= (budget > 0 ? budget : small_cost_seconds))
        return reference;
    struct measured_case *known = find_known_witness(trial, measured);
    return known ? known : find_cheapest_witness(trial, measured);
}

/* The reference decides if it can; otherwise neither answer can be trusted. */
static void settle_dispute(struct trial *trial, struct measured_case *measured,
                           struct measured_case *witness, struct measured_case *reference)
{
    const int64_t steps = measured->steps;
    if (is_affordable(trial, reference, steps) || cost_of(reference, steps) <= dispute_seconds) {
        if (measured != reference)
            require_agreement(trial, measured, reference, steps, false);
        if (witness != reference)
            require_agreement(trial, witness, reference, steps, false);
    }
    if (measured->status == STATUS_OK && witness->status == STATUS_OK &&
        !measured_recall(reference, steps, false)) {
        reject(trial, measured, witness, steps, false);
        reject(trial, witness, measured, steps, false);
    }
}

static void check_timed_steps(struct trial *trial, struct measured_case *measured)
{
    struct measured_case *reference = trial_reference(trial, measured);
    if (reference && reference != measured && needs_checking(measured) &&
        measured_recall(reference, measured->steps, false))
        require_agreement(trial, measured, reference, measured->steps, false);

    while (needs_checking(measured) && !measured->witness && !trial->session->is_stopped) {
        reference = trial_reference(trial, measured);
        struct measured_case *witness = reference ? find_witness(trial, measured, reference) : NULL;
        if (!witness)
            return;
        if (compare(trial, measured, witness, measured->steps, false) == DIFFERED)
            settle_dispute(trial, measured, witness, reference);
        if (can_witness(witness, measured))
            return; /* it has had its say; only one that dropped out is replaced */
    }
}

static bool gives_answers(const struct measured_case *measured)
{
    return measured->answers && measured->answers->kept.answer.kind != ANSWER_NONE;
}

void verify_case(struct trial *trial, struct measured_case *measured)
{
    if (gives_answers(measured))
        check_early_steps(trial, measured);
}

static bool is_discredited(const struct measured_case *source)
{
    return source && source->status == STATUS_MISMATCH;
}

/* Takes back what rests on a witness that has been found wrong, and counts those. */
static size_t discredit_mismatches(struct trial *trial)
{
    size_t mismatches = 0;
    for (size_t i = 0; i < trial->problem.count; i++) {
        struct measured_case *measured = &trial->cases[i];
        mismatches += measured->status == STATUS_MISMATCH;
        if (is_discredited(measured->checker) || is_discredited(measured->witness))
            measured->checker = measured->witness = NULL;
    }
    return mismatches;
}

void verify_cases(struct trial *trial)
{
    /* Answers are remembered, so going round again after a mismatch costs few runs or none. */
    size_t before = 0;
    size_t after = discredit_mismatches(trial);
    do {
        for (size_t i = 0; i < trial->problem.measured_count; i++)
            verify_case(trial, &trial->cases[i]);
        for (size_t i = 0; i < trial->problem.measured_count; i++)
            if (gives_answers(&trial->cases[i]))
                check_timed_steps(trial, &trial->cases[i]);
        before = after;
        after = discredit_mismatches(trial);
    } while (after > before);
}

/* A single number has a column, by which the comparison judges it. */
static bool is_single_number(const struct answer_part *part)
{
    return part->count == 1 && !part->file;
}

/* Leaves a program's answer with the checks that both sides have, under the old tolerances. */
static bool align_parts(struct trial *trial, struct answer *given, const struct answer *expected)
{
    if (given->part_count > expected->part_count)
        given->part_count = expected->part_count;
    struct answer_part *parts =
        arena_array(&trial->problem.arena, given->part_count, sizeof *parts, trial->session->error);
    for (size_t i = 0; parts && i < given->part_count; i++) {
        const struct answer_part *old = &expected->parts[i];
        parts[i] =
            is_single_number(old) || is_single_number(&given->parts[i]) ? *old : given->parts[i];
        parts[i].tolerance = old->tolerance;
        parts[i].absolute = old->absolute;
    }
    given->parts = parts;
    trial->session->is_stopped |= !parts;
    return parts != NULL;
}

bool verify_unchanged(struct trial *old_trial, const struct measured_case *old, struct trial *trial,
                      struct measured_case *measured)
{
    const struct known_answer *expected = measured_recall(old, measured->steps, false);
    const struct known_answer *known = measured_recall(measured, measured->steps, false);
    if (!expected || !known)
        return false;
    struct known_answer given = *known;
    const enum answer_kind kind = given.kept.answer.kind;
    if (kind == ANSWER_NONE || expected->kept.answer.kind == ANSWER_NONE ||
        trial->design->config.seed != old_trial->design->config.seed ||
        (kind == ANSWER_PARTS && !align_parts(trial, &given.kept.answer, &expected->kept.answer)) ||
        trial_agree(old_trial, &given, expected))
        return true;
    struct buffer reason = {0};
    trial_describe_difference(old_trial, &given, expected,
                              trial->session->progress.side_names[old_trial->at.side], &reason);
    measured->has_changed_answer = true;
    measured->reason = arena_take(&trial->problem.arena, &reason, trial->session->error);
    trial->session->is_stopped |= !measured->reason;
    return true;
}
