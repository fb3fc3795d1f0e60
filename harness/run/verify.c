/* Two checks. Early steps, when the data is still busy and a fault shows, against the reference.
 * Then the steps that are timed, against whichever other implementation can afford them. */
#include "run/verify.h"

#include "run/answer.h"
#include "run/budget.h"

enum {
    EARLY_STEPS = 37, /* odd, so that a forgotten swap of two buffers shows */
    BUDGETS_FOR_A_WITNESS = 50,
};

/* Without a budget, what the reference may spend on an answer that another could give sooner. */
static const double small_cost_seconds = 1;

/* What it may spend to settle a dispute, where the alternative is to fail a right answer. */
static const double dispute_seconds = 300;

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static bool needs_checking(const struct subject *subject)
{
    return subject->status == STATUS_OK && !subject->is_finished;
}

/* The first choice, else the plainest after it, else the plainest before it. Users' programs come
 * in no such order, so none can stand in for theirs. */
static struct subject *find_reference(const struct trial *trial)
{
    struct subject *best = NULL;
    size_t best_rank = trial->design->is_command ? 1 : SIZE_MAX;
    for (size_t i = 0; i < trial->problem->count; i++) {
        struct subject *subject = &trial->subjects[i];
        const size_t rank = (subject->planned->contender->index + SPEEDUP_MAX_IMPLEMENTATIONS -
                             trial->design->reference->index) %
                            SPEEDUP_MAX_IMPLEMENTATIONS;
        if (subject->status == STATUS_OK && !subject->cannot_witness && rank < best_rank) {
            best = subject;
            best_rank = rank;
        }
    }
    return best;
}

static const struct known_answer *answer_of(struct trial *trial, struct subject *subject,
                                            int64_t steps, bool is_reduced)
{
    const struct known_answer *known = subject_recall(subject, steps, is_reduced);
    if (!known)
        known = trial_run(trial, subject, steps, is_reduced, "checking");
    return known && known->answer.kind != ANSWER_NONE ? known : NULL;
}

static void credit(struct subject *subject, const struct subject *other, int64_t steps)
{
    if (steps == subject->steps)
        subject->witness = other;
    if (!subject->checker || steps > subject->checked_steps) {
        subject->checker = other;
        subject->checked_steps = steps;
    }
}

enum verdict { UNDECIDED, AGREED, DIFFERED };

static enum verdict compare(struct trial *trial, struct subject *subject, struct subject *other,
                            int64_t steps, bool is_reduced)
{
    const struct known_answer *expected = answer_of(trial, other, steps, is_reduced);
    const struct known_answer *given =
        expected ? answer_of(trial, subject, steps, is_reduced) : NULL;
    if (!given)
        return UNDECIDED;
    if (!answers_agree(&given->answer, &expected->answer, trial->design->workload->tolerance))
        return DIFFERED;
    /* A program's baseline may be the same program on fewer threads. */
    const bool is_independent =
        subject->planned->contender != other->planned->contender || trial->design->is_command;
    if (!is_reduced && is_independent) {
        credit(subject, other, steps);
        credit(other, subject, steps);
    }
    return AGREED;
}

/* After `compare` found that they differ. */
static void reject(struct trial *trial, struct subject *subject, const struct subject *other,
                   int64_t steps, bool is_reduced)
{
    const struct known_answer *given = subject_recall(subject, steps, is_reduced);
    const struct known_answer *expected = subject_recall(other, steps, is_reduced);
    if (given && expected)
        trial_reject(trial, subject, given, expected, subject_name(other));
}

static void require_agreement(struct trial *trial, struct subject *subject, struct subject *other,
                              int64_t steps, bool is_reduced)
{
    if (compare(trial, subject, other, steps, is_reduced) == DIFFERED)
        reject(trial, subject, other, steps, is_reduced);
}

static int64_t odd_at_most(int64_t steps)
{
    return steps > 0 && steps % 2 == 0 ? steps - 1 : steps;
}

static void check_early_steps(struct trial *trial, struct subject *subject)
{
    const int64_t wanted = odd_at_most(smaller(EARLY_STEPS, trial->problem->steps));
    struct subject *reference = find_reference(trial);
    while (reference && reference != subject && needs_checking(subject) && !trial->is_stopped) {
        if (reference->steps < 0)
            budget_fit(trial, reference, trial->design->config.max_seconds, wanted);
        const int64_t steps =
            odd_at_most(smaller(wanted, smaller(reference->steps, subject->steps)));
        require_agreement(trial, subject, reference, steps, false);
        if (steps < wanted && trial->design->workload->can_reduce && needs_checking(subject))
            require_agreement(trial, subject, reference, wanted, true);

        /* If the reference has just failed, the next takes over. */
        struct subject *next = find_reference(trial);
        reference = next == reference ? NULL : next;
    }
}

static double cost_of(const struct subject *witness, int64_t steps)
{
    return subject_recall(witness, steps, false) ? 0 : witness->seconds_per_step * (double)steps;
}

static bool is_affordable(const struct trial *trial, const struct subject *witness, int64_t steps)
{
    const double budget = trial->design->config.max_seconds;
    return budget == 0 || cost_of(witness, steps) <= BUDGETS_FOR_A_WITNESS * budget;
}

static bool can_witness(const struct subject *witness, const struct subject *subject)
{
    return witness->status == STATUS_OK && !witness->cannot_witness &&
           witness->planned->contender != subject->planned->contender;
}

/* A GPU and a CPU share the least code, and so the fewest mistakes. */
static struct subject *find_known_witness(const struct trial *trial, const struct subject *subject)
{
    const bool is_cuda = subject->planned->contender->backend == BACKEND_CUDA;
    struct subject *found = NULL;
    for (size_t i = 0; i < trial->problem->count; i++) {
        struct subject *witness = &trial->subjects[i];
        if (!can_witness(witness, subject) || !subject_recall(witness, subject->steps, false))
            continue;
        if ((witness->planned->contender->backend == BACKEND_CUDA) != is_cuda)
            return witness;
        found = found ? found : witness;
    }
    return found;
}

static struct subject *find_cheapest_witness(struct trial *trial, const struct subject *subject)
{
    struct subject *cheapest = NULL;
    for (size_t i = 0; i < trial->problem->count; i++) {
        struct subject *witness = &trial->subjects[i];
        if (can_witness(witness, subject) && witness->seconds_per_step == 0)
            (void)answer_of(trial, witness, smaller(1, subject->steps), false);
        if (can_witness(witness, subject) &&
            (!cheapest || cost_of(witness, subject->steps) < cost_of(cheapest, subject->steps)))
            cheapest = witness;
    }
    return cheapest && is_affordable(trial, cheapest, subject->steps) ? cheapest : NULL;
}

static struct subject *find_witness(struct trial *trial, const struct subject *subject,
                                    struct subject *reference)
{
    const double budget = trial->design->config.max_seconds;
    if (can_witness(reference, subject) &&
        cost_of(reference, subject->steps) <= (budget > 0 ? budget : small_cost_seconds))
        return reference;
    struct subject *known = find_known_witness(trial, subject);
    return known ? known : find_cheapest_witness(trial, subject);
}

/* The reference decides if it can; otherwise neither answer can be trusted. */
static void settle_dispute(struct trial *trial, struct subject *subject, struct subject *witness,
                           struct subject *reference)
{
    const int64_t steps = subject->steps;
    if (is_affordable(trial, reference, steps) || cost_of(reference, steps) <= dispute_seconds) {
        if (subject != reference)
            require_agreement(trial, subject, reference, steps, false);
        if (witness != reference)
            require_agreement(trial, witness, reference, steps, false);
    }
    if (subject->status == STATUS_OK && witness->status == STATUS_OK &&
        !subject_recall(reference, steps, false)) {
        reject(trial, subject, witness, steps, false);
        reject(trial, witness, subject, steps, false);
    }
}

static void check_timed_steps(struct trial *trial, struct subject *subject)
{
    struct subject *reference = find_reference(trial);
    if (reference && reference != subject && needs_checking(subject) &&
        subject_recall(reference, subject->steps, false))
        require_agreement(trial, subject, reference, subject->steps, false);

    while (needs_checking(subject) && !subject->witness && !trial->is_stopped) {
        reference = find_reference(trial);
        struct subject *witness = reference ? find_witness(trial, subject, reference) : NULL;
        if (!witness)
            return;
        if (compare(trial, subject, witness, subject->steps, false) == DIFFERED)
            settle_dispute(trial, subject, witness, reference);
        if (can_witness(witness, subject))
            return; /* it has had its say; only one that dropped out is replaced */
    }
}

static bool gives_answers(const struct subject *subject)
{
    return subject->answers && subject->answers->answer.kind != ANSWER_NONE;
}

static bool is_discredited(const struct subject *source)
{
    return source && source->status == STATUS_MISMATCH;
}

/* Takes back what rests on a witness that has been found wrong, and counts those. */
static size_t discredit_mismatches(struct trial *trial)
{
    size_t mismatches = 0;
    for (size_t i = 0; i < trial->problem->count; i++) {
        struct subject *subject = &trial->subjects[i];
        mismatches += subject->status == STATUS_MISMATCH;
        if (is_discredited(subject->checker) || is_discredited(subject->witness))
            subject->checker = subject->witness = NULL;
    }
    return mismatches;
}

void verify_subjects(struct trial *trial)
{
    /* Answers are remembered, so going round again after a mismatch costs few runs or none. */
    size_t before = 0;
    size_t after = discredit_mismatches(trial);
    do {
        for (size_t i = 0; i < trial->problem->measured_count; i++)
            if (gives_answers(&trial->subjects[i]))
                check_early_steps(trial, &trial->subjects[i]);
        for (size_t i = 0; i < trial->problem->measured_count; i++)
            if (gives_answers(&trial->subjects[i]))
                check_timed_steps(trial, &trial->subjects[i]);
        before = after;
        after = discredit_mismatches(trial);
    } while (after > before);
}
