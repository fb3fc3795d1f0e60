/* What a problem's cases have answered so far, and which of them can check another. */
#include "verify/verify.h"

#include "model/cell.h"

#include <inttypes.h>
#include <string.h>

/* One implementation's answers at one step count, oldest first. */
struct answer_queue {
    int64_t steps;
    bool is_reduced;
    struct known_answer *first, *last;
    struct answer_queue *next;
};

/* A case that can no longer check others never can again, so `first` and `untried` only advance. */
struct checkers {
    struct measured_case *first, *untried, *end;
    struct measured_case *quickest; /* NULL until one has run */
    struct answer_queue *queues;
};

bool verify_open(struct measured_problem *problem, const struct verify_operations *operations,
                 struct answer_store *store)
{
    const size_t count =
        problem->planned.input_count * problem->design->workload->implementation_count;
    problem->operations = operations;
    problem->store = store;
    problem->checkers = measured_array(problem, count, sizeof *problem->checkers);
    return problem->checkers != NULL;
}

/* ---- Finding a checker ----------------------------------------------------------------------- */

struct checkers *checkers_of(const struct measured_case *measured, size_t implementation)
{
    const size_t count = measured->problem->design->workload->implementation_count;
    return &measured->problem->checkers[measured->planned->input->number * count + implementation];
}

static struct checkers *own_checkers(const struct measured_case *measured)
{
    return checkers_of(measured, measured->planned->implementation->index);
}

void verify_add_case(struct measured_case *measured)
{
    struct checkers *checkers = own_checkers(measured);
    if (!checkers->first)
        checkers->first = checkers->untried = measured;
    checkers->end = measured + 1;
}

static struct measured_case *checkers_first(struct checkers *checkers)
{
    while (checkers->first != checkers->end && !measured_can_check(checkers->first))
        checkers->first++;
    return checkers->first != checkers->end ? checkers->first : NULL;
}

struct measured_case *checkers_next_untried(struct checkers *checkers)
{
    while (checkers->untried != checkers->end) {
        struct measured_case *measured = checkers->untried++;
        if (measured_can_check(measured) && measured->seconds_per_step == 0)
            return measured;
    }
    return NULL;
}

static void note_speed(struct checkers *checkers, struct measured_case *measured)
{
    if (!checkers->quickest || measured->seconds_per_step < checkers->quickest->seconds_per_step)
        checkers->quickest = measured;
}

struct measured_case *checkers_quickest(struct checkers *checkers)
{
    if (checkers->quickest && measured_can_check(checkers->quickest))
        return checkers->quickest;
    checkers->quickest = checkers_first(checkers);
    for (struct measured_case *each = checkers->first; each != checkers->end; each++)
        if (measured_can_check(each))
            note_speed(checkers, each);
    return checkers->quickest;
}

static struct answer_queue *find_queue(struct checkers *checkers, int64_t steps, bool is_reduced)
{
    struct answer_queue *queue = checkers->queues;
    while (queue && (queue->steps != steps || queue->is_reduced != is_reduced))
        queue = queue->next;
    return queue;
}

struct measured_case *checkers_with_answer(struct checkers *checkers, int64_t steps,
                                           bool is_reduced)
{
    struct answer_queue *queue = find_queue(checkers, steps, is_reduced);
    while (queue && queue->first && !measured_can_check(queue->first->owner))
        queue->first = queue->first->next_alike;
    return queue && queue->first ? queue->first->owner : NULL;
}

/* A workload lists its implementations plainest first, so the next one stands in for a reference
 * that has failed. A config's programs come in no such order, and none stands in for another. */
struct measured_case *verify_reference(const struct measured_case *measured)
{
    const struct design *design = measured->problem->design;
    const size_t count = design->workload->implementation_count;
    const size_t choices = design->runner->operations->ranks_implementations ? count : 1;
    struct measured_case *found = NULL;
    for (size_t i = 0; !found && i < choices; i++)
        found = checkers_first(checkers_of(measured, (design->reference->index + i) % count));
    return found;
}

/* ---- Comparing ------------------------------------------------------------------------------- */

const struct known_answer *answer_recall(const struct measured_case *measured, int64_t steps,
                                         bool is_reduced)
{
    const struct known_answer *known = measured->answers;
    while (known && (known->steps != steps || known->is_reduced != is_reduced))
        known = known->next;
    return known;
}

static void add_step(const struct design *design, int64_t steps, bool is_reduced,
                     struct buffer *text)
{
    const char *step_name = design->schema.step_name;
    if (*step_name)
        buffer_format(text, " at %s %" PRId64, step_name, steps);
    if (is_reduced)
        buffer_add(text, " of a smaller problem");
}

bool answers_agree(const struct known_answer *given, const struct known_answer *expected,
                   const char *source, struct buffer *reason)
{
    const struct measured_problem *problem = expected->owner->problem;
    const struct speedup_workload *workload = problem->design->workload;
    struct speedup_error *error = problem->status->error;
    struct discrepancy discrepancy = {0};
    struct distance distance = {0};
    (void)run_check(
        problem->status,
        given->kept.answer.kind == ANSWER_PARTS
            ? parts_compare(&given->kept.answer, &expected->kept.answer, &discrepancy, error)
            : answer_store_distance(problem->store, &given->kept, &expected->kept, &distance,
                                    error));
    const bool agree = !discrepancy.part && distance_is_allowed(distance, workload);
    if (agree || !reason)
        return agree;

    buffer_format(reason, "its answer%s" DIFFERS_FROM "%s%s", given->results, source,
                  expected->results);
    add_step(problem->design, given->steps, given->is_reduced, reason);
    if (discrepancy.part)
        discrepancy_describe(&discrepancy, reason);
    else
        distance_describe(distance, workload, reason);
    return false;
}

bool reason_is_disagreement(const char *reason)
{
    return strstr(reason, DIFFERS_FROM) && !strstr(reason, DIFFERS_FROM ITS_OWN);
}

/* ---- Taking in a run ------------------------------------------------------------------------- */

/* " (population 12, checksum 0x5f)", or "" if the workload has no result columns. */
static const char *describe_results(struct measured_problem *problem,
                                    const struct speedup_value *outputs)
{
    const struct design *design = problem->design;
    struct buffer text = {0};
    for (size_t i = 0; i < design->schema.output_count; i++) {
        const struct column *column = &design->schema.outputs[i];
        if (column->role != ROLE_RESULT || column->is_spelling || !outputs[i].is_set)
            continue;
        buffer_format(&text, "%s%s ", text.length ? ", " : " (", column->name);
        if (design->runner->operations->passes_text && outputs[i].text)
            buffer_add(&text, outputs[i].text);
        else if (column->type == SPEEDUP_REAL)
            buffer_format(&text, "%.9g", outputs[i].real);
        else
            value_format(column->type, &outputs[i], &text);
    }
    buffer_add(&text, text.length ? ")" : "");
    return measured_text(problem, &text);
}

static bool keep_answer(const struct known_answer *given)
{
    struct measured_problem *problem = given->owner->problem;
    struct checkers *checkers = own_checkers(given->owner);
    struct answer_queue *queue = find_queue(checkers, given->steps, given->is_reduced);
    if (!queue && (queue = measured_array(problem, 1, sizeof *queue))) {
        *queue = (struct answer_queue){given->steps, given->is_reduced, .next = checkers->queues};
        checkers->queues = queue;
    }
    struct known_answer *known = measured_array(problem, 1, sizeof *known);
    if (!queue || !known)
        return false;
    *known = *given;
    if (!answer_store_keep(problem->store, &problem->planned.arena, &known->kept,
                           problem->status->error))
        return false;
    *(queue->first ? &queue->last->next_alike : &queue->first) = known;
    given->owner->answers = queue->last = known;
    return true;
}

/* False if the case gave another answer before. */
static bool add_answer(struct measured_case *measured, const struct repetition *repetition,
                       const struct measurement *measurement)
{
    struct known_answer given = {.steps = repetition->steps,
                                 .is_reduced = repetition->is_reduced,
                                 .kept = answer_borrow(&measurement->answer),
                                 .wall_seconds = measurement->metrics[COLUMN_WALL_SECONDS],
                                 .owner = measured,
                                 .next = measured->answers};
    const struct known_answer *earlier = answer_recall(measured, given.steps, given.is_reduced);
    if (earlier && answers_agree(&given, earlier, NULL, NULL))
        return true;
    given.results = describe_results(measured->problem, measurement->outputs);
    if (!earlier)
        return run_check(measured->problem->status, keep_answer(&given));
    const char *source = repetition->is_looped && measured->problem->runner->operations->has_workers
                             ? ITS_OWN
                             "run before the energy loop, in which `load` must undo each run"
                             : ITS_OWN "earlier run";
    struct buffer reason = {0};
    (void)answers_agree(&given, earlier, source, &reason);
    measured->problem->operations->fail(measured, STATUS_MISMATCH, &reason);
    return false;
}

static void add_failure(struct measured_case *measured, const struct repetition *repetition,
                        enum status status, const char *cause)
{
    /* A smaller problem may diverge by its nature, unless some case has an answer to it. */
    bool is_excused = status == STATUS_DIVERGED && repetition->is_reduced;
    for (size_t i = 0; is_excused && i < measured->problem->design->workload->implementation_count;
         i++)
        is_excused = !checkers_with_answer(checkers_of(measured, i), repetition->steps, true);
    if (is_excused)
        return;
    /* The user did not ask for more than the case's own steps, so only its use as a checker ends.
     */
    if (measured->steps >= 0 && repetition->steps > measured->steps && !repetition->is_reduced &&
        (status == STATUS_TIMEOUT || status == STATUS_DIVERGED)) {
        measured->cannot_check = true;
        return;
    }
    struct buffer reason = {0};
    buffer_add(&reason, cause);
    if (repetition->is_reduced) {
        buffer_add_char(&reason, ',');
        add_step(measured->problem->design, repetition->steps, true, &reason);
    }
    measured->problem->operations->fail(measured, status, &reason);
}

bool verify_run(struct measured_case *measured, const struct repetition *repetition,
                const struct measurement *measurement)
{
    if (measurement->status != STATUS_OK) {
        add_failure(measured, repetition, measurement->status, measurement->cause.message);
        return false;
    }
    if (!repetition->is_reduced) {
        note_speed(own_checkers(measured), measured);
        measured->cannot_check |= measurement->answer.kind == ANSWER_NONE;
    }
    return add_answer(measured, repetition, measurement);
}
