/* A case gets two checks. Its early steps, in which the data still changes and a fault shows, are
 * compared with the reference's. The steps that are timed are compared with those of whichever
 * other implementation can afford them. */
#include "verify/verify.h"

enum {
    EARLY_STEPS = 37,         /* odd, so that a forgotten swap of two buffers shows */
    BUDGETS_FOR_A_CHECK = 50, /* a check may take this many times `max_seconds` */
};

/* Without a budget, what the reference may spend on an answer that another could give sooner. */
static const double small_cost_seconds = 1;

/* What the reference may spend to decide between two answers, since otherwise both cases fail. */
static const double dispute_seconds = 300;

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static const struct known_answer *answer_of(struct measured_case *measured, int64_t steps,
                                            bool is_reduced)
{
    if (!answer_recall(measured, steps, is_reduced))
        measured->problem->operations->run(measured, steps, is_reduced);
    const struct known_answer *known = answer_recall(measured, steps, is_reduced);
    return known && known->kept.answer.kind != ANSWER_NONE ? known : NULL;
}

static void credit(struct measured_case *measured, const struct measured_case *other, int64_t steps)
{
    if (steps == measured->steps)
        measured->timed_checker = other;
    if (!measured->checker || steps > measured->checked_steps) {
        measured->checker = other;
        measured->checked_steps = steps;
    }
}

/* Runs what is missing, and credits both cases if they agree. True only if they differ: a run that
 * fails decides nothing. */
static bool find_difference(struct measured_case *measured, struct measured_case *other,
                            int64_t steps, bool is_reduced)
{
    const struct known_answer *expected = answer_of(other, steps, is_reduced);
    const struct known_answer *given = expected ? answer_of(measured, steps, is_reduced) : NULL;
    if (!given || measured->problem->status->is_stopped)
        return false;
    if (!answers_agree(given, expected, NULL, NULL))
        return true;
    /* Of a config's programs, the baseline may be the same program on fewer threads. */
    const bool is_independent =
        measured->planned->implementation != other->planned->implementation ||
        !measured->problem->runner->operations->cases_share_code;
    if (!is_reduced && is_independent) {
        credit(measured, other, steps);
        credit(other, measured, steps);
    }
    return false;
}

static void require_agreement(struct measured_case *measured, struct measured_case *other,
                              int64_t steps, bool is_reduced)
{
    if (!find_difference(measured, other, steps, is_reduced))
        return;
    struct buffer reason = {0};
    (void)answers_agree(answer_recall(measured, steps, is_reduced),
                        answer_recall(other, steps, is_reduced), measured_name(other), &reason);
    measured->problem->operations->fail(measured, STATUS_MISMATCH, &reason);
}

static int64_t odd_at_most(int64_t steps)
{
    return steps > 0 && steps % 2 == 0 ? steps - 1 : steps;
}

void verify_await_reference(struct measured_case *measured)
{
    if (!measured->problem->runner->operations->checks_answers || measured->status != STATUS_OK)
        return;
    struct measured_case *tried = NULL;
    struct measured_case *reference = verify_reference(measured);
    while (reference && reference != measured && reference != tried && !measured->answers) {
        (void)answer_of(reference, measured->planned->input->steps, false);
        tried = reference;
        reference = verify_reference(measured);
    }
}

void verify_early_steps(struct measured_case *measured)
{
    if (!measured_gives_answers(measured))
        return;
    const int64_t wanted = odd_at_most(smaller(EARLY_STEPS, measured->planned->input->steps));
    struct measured_case *reference = verify_reference(measured);
    while (reference && reference != measured && measured_is_active(measured)) {
        if (reference->steps < 0)
            measured->problem->operations->fit_budget(reference, wanted);
        const int64_t steps =
            odd_at_most(smaller(wanted, smaller(reference->steps, measured->steps)));
        require_agreement(measured, reference, steps, false);
        if (steps < wanted && measured->problem->design->workload->can_reduce &&
            measured_is_active(measured))
            require_agreement(measured, reference, wanted, true);

        /* If the reference has just failed, the next takes over. */
        struct measured_case *next = verify_reference(measured);
        reference = next == reference ? NULL : next;
    }
}

static double cost_of(const struct measured_case *checker, int64_t steps)
{
    return answer_recall(checker, steps, false) ? 0 : checker->seconds_per_step * (double)steps;
}

static bool is_affordable(const struct measured_case *checker, int64_t steps)
{
    const double budget = checker->problem->design->config.max_seconds;
    return budget == 0 || cost_of(checker, steps) <= BUDGETS_FOR_A_CHECK * budget;
}

static bool can_check(const struct measured_case *checker, const struct measured_case *measured)
{
    return measured_can_check(checker) &&
           checker->planned->implementation != measured->planned->implementation;
}

/* Prefers the other kind of device: a GPU and a CPU share the least code, and the fewest bugs. */
static struct measured_case *find_known_checker(const struct measured_case *measured)
{
    const bool uses_device = measured->planned->implementation->backend->device != NULL;
    struct measured_case *found = NULL;
    for (size_t i = 0; i < measured->problem->design->workload->implementation_count; i++) {
        struct measured_case *checker =
            checkers_with_answer(checkers_of(measured, i), measured->steps, false);
        if (!checker || !can_check(checker, measured))
            continue;
        if ((checker->planned->implementation->backend->device != NULL) != uses_device)
            return checker;
        found = found ? found : checker;
    }
    return found;
}

static struct measured_case *find_cheapest_checker(const struct measured_case *measured)
{
    struct measured_case *cheapest = NULL;
    for (size_t i = 0; i < measured->problem->design->workload->implementation_count; i++) {
        if (i == measured->planned->implementation->index)
            continue;
        struct checkers *checkers = checkers_of(measured, i);
        struct measured_case *checker = NULL;
        while ((checker = checkers_next_untried(checkers)))
            (void)answer_of(checker, smaller(1, measured->steps), false);
        checker = checkers_quickest(checkers);
        if (checker &&
            (!cheapest || cost_of(checker, measured->steps) < cost_of(cheapest, measured->steps)))
            cheapest = checker;
    }
    return cheapest && is_affordable(cheapest, measured->steps) ? cheapest : NULL;
}

static struct measured_case *find_checker(const struct measured_case *measured,
                                          struct measured_case *reference)
{
    const double budget = measured->problem->design->config.max_seconds;
    if (can_check(reference, measured) &&
        cost_of(reference, measured->steps) <= (budget > 0 ? budget : small_cost_seconds))
        return reference;
    struct measured_case *known = find_known_checker(measured);
    return known ? known : find_cheapest_checker(measured);
}

/* The reference decides if it can; otherwise neither answer can be trusted. */
static void settle_dispute(struct measured_case *measured, struct measured_case *checker,
                           struct measured_case *reference)
{
    const int64_t steps = measured->steps;
    if (is_affordable(reference, steps) || cost_of(reference, steps) <= dispute_seconds) {
        if (measured != reference)
            require_agreement(measured, reference, steps, false);
        if (checker != reference)
            require_agreement(checker, reference, steps, false);
    }
    if (measured->status == STATUS_OK && checker->status == STATUS_OK &&
        !answer_recall(reference, steps, false)) {
        require_agreement(measured, checker, steps, false);
        require_agreement(checker, measured, steps, false);
    }
}

static void check_timed_steps(struct measured_case *measured)
{
    struct measured_case *reference = verify_reference(measured);
    if (reference && reference != measured && measured_is_active(measured) &&
        answer_recall(reference, measured->steps, false))
        require_agreement(measured, reference, measured->steps, false);

    while (measured_is_active(measured) && !measured->timed_checker) {
        reference = verify_reference(measured);
        struct measured_case *checker = reference ? find_checker(measured, reference) : NULL;
        if (!checker)
            return;
        if (find_difference(measured, checker, measured->steps, false))
            settle_dispute(measured, checker, reference);
        if (can_check(checker, measured))
            return; /* another is tried only if this one has failed */
    }
}

static bool is_discredited(const struct measured_case *source)
{
    return source && source->status == STATUS_MISMATCH;
}

/* Withdraws the checks by cases that have been found wrong, and counts those cases. */
static size_t discredit_mismatches(struct measured_problem *problem)
{
    size_t mismatches = 0;
    for (size_t i = 0; i < problem->planned.count; i++) {
        struct measured_case *measured = &problem->cases[i];
        mismatches += measured->status == STATUS_MISMATCH;
        if (is_discredited(measured->checker) || is_discredited(measured->timed_checker))
            measured->checker = measured->timed_checker = NULL;
    }
    return mismatches;
}

void verify_cases(struct measured_problem *problem)
{
    /* Answers are remembered, so going round again after a mismatch costs few runs or none. */
    size_t before = 0;
    size_t after = discredit_mismatches(problem);
    do {
        for (size_t i = 0; i < problem->planned.measured_count; i++)
            verify_early_steps(&problem->cases[i]);
        for (size_t i = 0; i < problem->planned.measured_count; i++)
            if (measured_gives_answers(&problem->cases[i]))
                check_timed_steps(&problem->cases[i]);
        before = after;
        after = discredit_mismatches(problem);
    } while (after > before);
}

/* A single number has a column of its own, so the report of the comparison judges it instead. */
static bool is_single_number(const struct answer_part *part)
{
    return part->count == 1 && !part->file;
}

/* Reduces the new side's answer to the checks that both sides have, with the old tolerances. */
static bool align_parts(struct measured_problem *problem, struct answer *given,
                        const struct answer *expected)
{
    if (given->part_count > expected->part_count)
        given->part_count = expected->part_count;
    struct answer_part *parts = measured_array(problem, given->part_count, sizeof *parts);
    for (size_t i = 0; parts && i < given->part_count; i++) {
        const struct answer_part *old = &expected->parts[i];
        parts[i] =
            is_single_number(old) || is_single_number(&given->parts[i]) ? *old : given->parts[i];
        parts[i].tolerance = old->tolerance;
        parts[i].absolute = old->absolute;
    }
    given->parts = parts;
    return parts != NULL;
}

void verify_unchanged(struct measured_case *old, const char *name)
{
    struct measured_case *measured = old->partner;
    const struct known_answer *expected = answer_recall(old, measured->steps, false);
    const struct known_answer *known = answer_recall(measured, measured->steps, false);
    /* The answers to different seeds may well differ. */
    if (!expected || !known || measured->is_compared ||
        measured->problem->design->config.seed != old->problem->design->config.seed)
        return;
    measured->is_compared = true;
    struct known_answer given = *known;
    struct answer *answer = &given.kept.answer;
    struct buffer reason = {0};
    if (answer->kind == ANSWER_NONE || expected->kept.answer.kind == ANSWER_NONE ||
        (answer->kind == ANSWER_PARTS &&
         !align_parts(old->problem, answer, &expected->kept.answer)) ||
        answers_agree(&given, expected, name, &reason))
        return;
    measured->has_changed_answer = true;
    measured->reason = measured_text(measured->problem, &reason);
}
