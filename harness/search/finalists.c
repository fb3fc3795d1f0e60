/* Which of the cases that a search has tried go on to the rounds. */
#include "search/optimizer.h"
#include "search/search.h"
#include "verify/verify.h"

#include <math.h>
#include <string.h>

/* How many of a problem's cases gave the reference's answer, and how many another. */
struct votes {
    size_t agree, differ;
    bool is_lost; /* the reference may be the wrong one, so no case wins */
};

static bool differ_in(const struct planned_case *a, const struct planned_case *b, size_t parameter)
{
    const char *texts[] = {a->asked[parameter].text, b->asked[parameter].text};
    return texts[0] && texts[1] ? strcmp(texts[0], texts[1]) != 0 : texts[0] != texts[1];
}

/* Answers are compared with that of the reference's first case. Unless `baseline` gives all the
 * values that set this case apart, it is merely the first that was tried, and may be wrong. */
static bool is_reference_arbitrary(const struct search *search)
{
    const struct design *design = search->problem->design;
    const struct planned_case *cases = search->problem->planned.cases;
    for (size_t i = 0; i < search->problem->planned.measured_count; i++) {
        const struct planned_case *opening = &cases[i - i % search->places];
        for (size_t p = 0; search->evaluations[i].is_tried && p < design->parameter_count; p++)
            if (opening->implementation == design->reference && !design->baseline_values[p] &&
                !parameter_set_has(design->formulas.derived_set, p) &&
                differ_in(opening, &cases[i], p))
                return true;
    }
    return false;
}

/* Among each implementation's first `tries` cases. */
static struct votes count_votes(const struct search *search, size_t tries)
{
    struct votes votes = {0};
    for (size_t i = 0; i < search->problem->planned.measured_count; i++) {
        const struct measured_case *each = &search->problem->cases[i];
        if (!search->evaluations[i].is_tried || i % search->places >= tries)
            continue;
        votes.agree += each->status == STATUS_OK;
        votes.differ += each->status == STATUS_MISMATCH && reason_is_disagreement(each->reason);
    }
    votes.is_lost = votes.differ > votes.agree && is_reference_arbitrary(search);
    return votes;
}

/* The model learns to avoid cases that disagree, which biases the vote. So the cases that were
 * chosen at random before it are also counted on their own. */
static struct votes hold_vote(const struct search *search)
{
    const struct votes all = count_votes(search, search->places);
    return all.is_lost || search->problem->design->config.search.method == SEARCH_RANDOM
               ? all
               : count_votes(search, RANDOM_CHOICES);
}

static bool has_worked(const struct search *search, size_t place)
{
    return search->evaluations[place].is_tried &&
           search->problem->cases[place].status == STATUS_OK &&
           isfinite(search->evaluations[place].cost);
}

/* Marks one implementation's best cases, and the baseline. False if none has worked. */
static bool mark_finalists(struct search *search, size_t first)
{
    struct evaluation *evaluations = search->evaluations;
    const size_t end = first + search->places;
    int64_t count = 0;
    for (; count < search->problem->design->config.search.finalists; count++) {
        size_t best = end;
        for (size_t i = first; i < end; i++)
            if (has_worked(search, i) && !evaluations[i].is_finalist &&
                (best == end || evaluations[i].cost < evaluations[best].cost))
                best = i;
        if (best == end)
            break;
        evaluations[best].is_finalist = true;
    }
    for (size_t i = first; i < end; i++) {
        if (has_worked(search, i) && search->problem->planned.cases[i].is_baseline) {
            evaluations[i].is_finalist = true;
            break;
        }
    }
    return count > 0;
}

/* Says why an implementation has no finalist. If none was tried, its plan says why. */
static struct search_failure explain_failure(struct search *search, size_t first,
                                             struct votes votes)
{
    const struct measured_case *example = NULL;
    size_t tried = 0;
    for (size_t i = first; i < first + search->places; i++) {
        tried += search->evaluations[i].is_tried;
        if (search->evaluations[i].is_tried && (!example || example->status == STATUS_SKIPPED))
            example = &search->problem->cases[i];
    }
    if (!example)
        return (struct search_failure){0};
    const struct design *design = search->problem->design;
    const char *why = search->evaluations[example - search->problem->cases].energy_reason;
    enum status status = example->status;
    struct buffer reason = {0};
    if (!votes.is_lost && status != STATUS_SKIPPED)
        buffer_format(&reason, "the search found no working case among %zu; for one, ", tried);
    if (votes.is_lost) {
        status = STATUS_MISMATCH;
        buffer_format(&reason,
                      "%zu of %zu cases gave another answer than the first, so none can be trusted "
                      "to win; name a case that is right, as in `baseline: {NAME: VALUE}`",
                      votes.differ, votes.agree + votes.differ);
    } else if (status == STATUS_OK) {
        status = STATUS_ERROR;
        buffer_format(&reason, "%s was not measured",
                      schema_name(&design->schema, design->objective.metric));
        if (why && *why)
            buffer_format(&reason, ": %s", why);
    } else {
        buffer_add(&reason, example->reason);
    }
    return (struct search_failure){status, measured_text(search->problem, &reason), example->log};
}

bool search_choose_finalists(struct search *search, struct finalists *finalists)
{
    const size_t most = search->problem->planned.measured_count;
    const struct votes votes = hold_vote(search);
    *finalists = (struct finalists){
        .picks = measured_array(search->problem, most, sizeof *finalists->picks),
        .failures = measured_array(search->problem, most, sizeof *finalists->failures),
    };
    for (size_t i = 0; finalists->picks && finalists->failures && i < most; i++) {
        const bool has_none =
            i % search->places == 0 && (votes.is_lost || !mark_finalists(search, i));
        if (has_none)
            finalists->failures[finalists->count] = explain_failure(search, i, votes);
        if (has_none || search->evaluations[i].is_finalist)
            finalists->picks[finalists->count++] = search->evaluations[i].pick;
    }
    return !search->problem->status->is_stopped;
}
