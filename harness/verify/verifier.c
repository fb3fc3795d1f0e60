/* What a problem's cases have answered so far, and which of them can check another. */
#include "verify/verify.h"

#include "model/cell.h"

#include <inttypes.h>
#include <string.h>

/* Parts of a reason, by which reason_is_disagreement recognises it, also in a resumed run. */
#define DIFFERS_FROM " differs from that of "
#define ITS_OWN "its own "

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

bool verifier_open(struct verifier *verifier, const struct verifier_operations *operations,
                   const struct design *design, struct planned_problem *problem,
                   struct measured_case *cases, struct answer_store *store,
                   struct speedup_error *error)
{
    const size_t count = problem->input_count * design->workload->implementation_count;
    struct checkers *checkers = arena_array(&problem->arena, count, sizeof *checkers, error);
    *verifier =
        (struct verifier){operations, design, problem, cases, checkers, store, error, false};
    return checkers != NULL;
}

/* ---- Finding a checker ----------------------------------------------------------------------- */

struct checkers *verifier_checkers(struct verifier *verifier, const struct measured_case *measured,
                                   size_t implementation)
{
    const size_t count = verifier->design->workload->implementation_count;
    return &verifier->checkers[measured->planned->input->number * count + implementation];
}

static struct checkers *own_checkers(struct verifier *verifier,
                                     const struct measured_case *measured)
{
    return verifier_checkers(verifier, measured, measured->planned->implementation->index);
}

void verifier_add_case(struct verifier *verifier, struct measured_case *measured)
{
    struct checkers *checkers = own_checkers(verifier, measured);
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
struct measured_case *verifier_reference(struct verifier *verifier,
                                         const struct measured_case *measured)
{
    const struct design *design = verifier->design;
    const size_t count = design->workload->implementation_count;
    const size_t choices = design->runner->operations->ranks_implementations ? count : 1;
    struct measured_case *found = NULL;
    for (size_t i = 0; !found && i < choices; i++)
        found = checkers_first(
            verifier_checkers(verifier, measured, (design->reference->index + i) % count));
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

static void add_step(const struct verifier *verifier, int64_t steps, bool is_reduced,
                     struct buffer *text)
{
    const char *step_name = verifier->design->schema.step_name;
    if (*step_name)
        buffer_format(text, " at %s %" PRId64, step_name, steps);
    if (is_reduced)
        buffer_add(text, " of a smaller problem");
}

bool verifier_agree(struct verifier *verifier, const struct known_answer *given,
                    const struct known_answer *expected, const char *source, struct buffer *reason)
{
    const struct speedup_workload *workload = verifier->design->workload;
    struct discrepancy discrepancy = {0};
    struct distance distance = {0};
    verifier->has_failed |=
        !(given->kept.answer.kind == ANSWER_PARTS
              ? parts_compare(&given->kept.answer, &expected->kept.answer, &discrepancy,
                              verifier->error)
              : answer_store_distance(verifier->store, &given->kept, &expected->kept, &distance,
                                      verifier->error));
    const bool agree = !discrepancy.part && distance_is_allowed(distance, workload);
    if (agree || !reason)
        return agree;

    buffer_format(reason, "its answer%s" DIFFERS_FROM "%s%s", given->results, source,
                  expected->results);
    add_step(verifier, given->steps, given->is_reduced, reason);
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
static const char *describe_results(struct verifier *verifier, const struct speedup_value *outputs)
{
    const struct design *design = verifier->design;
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
    const char *kept = arena_take(&verifier->problem->arena, &text, verifier->error);
    verifier->has_failed |= !kept;
    return kept ? kept : "";
}

static bool keep_answer(struct verifier *verifier, const struct known_answer *given)
{
    struct arena *arena = &verifier->problem->arena;
    struct checkers *checkers = own_checkers(verifier, given->owner);
    struct answer_queue *queue = find_queue(checkers, given->steps, given->is_reduced);
    if (!queue) {
        queue = arena_array(arena, 1, sizeof *queue, verifier->error);
        if (!queue)
            return false;
        *queue = (struct answer_queue){given->steps, given->is_reduced, .next = checkers->queues};
        checkers->queues = queue;
    }
    struct known_answer *known = arena_array(arena, 1, sizeof *known, verifier->error);
    if (!known)
        return false;
    *known = *given;
    if (!answer_store_keep(verifier->store, arena, &known->kept, verifier->error))
        return false;
    *(queue->first ? &queue->last->next_alike : &queue->first) = known;
    given->owner->answers = queue->last = known;
    return true;
}

/* False if the case gave another answer before. */
static bool add_answer(struct verifier *verifier, struct measured_case *measured,
                       const struct repetition *repetition, const struct measurement *measurement)
{
    struct known_answer given = {.steps = repetition->steps,
                                 .is_reduced = repetition->is_reduced,
                                 .kept = answer_borrow(&measurement->answer),
                                 .wall_seconds = measurement->metrics[COLUMN_WALL_SECONDS],
                                 .owner = measured,
                                 .next = measured->answers};
    const struct known_answer *earlier = answer_recall(measured, given.steps, given.is_reduced);
    if (earlier && verifier_agree(verifier, &given, earlier, NULL, NULL))
        return true;
    given.results = describe_results(verifier, measurement->outputs);
    if (!earlier) {
        verifier->has_failed |= !keep_answer(verifier, &given);
        return true;
    }
    const char *source = repetition->is_looped && verifier->design->runner->operations->has_workers
                             ? ITS_OWN
                             "run before the energy loop, in which `load` must undo each run"
                             : ITS_OWN "earlier run";
    struct buffer reason = {0};
    (void)verifier_agree(verifier, &given, earlier, source, &reason);
    verifier->operations->fail(measured, STATUS_MISMATCH, &reason);
    return false;
}

static void add_failure(struct verifier *verifier, struct measured_case *measured,
                        const struct repetition *repetition, enum status status, const char *cause)
{
    /* A smaller problem may diverge by its nature, unless some case has an answer to it. */
    bool is_excused = status == STATUS_DIVERGED && repetition->is_reduced;
    for (size_t i = 0; is_excused && i < verifier->design->workload->implementation_count; i++)
        is_excused = !checkers_with_answer(verifier_checkers(verifier, measured, i),
                                           repetition->steps, true);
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
        add_step(verifier, repetition->steps, true, &reason);
    }
    verifier->operations->fail(measured, status, &reason);
}

bool verifier_add_run(struct verifier *verifier, struct measured_case *measured,
                      const struct repetition *repetition, const struct measurement *measurement,
                      bool *is_good)
{
    const struct answer *answer = &measurement->answer;
    *is_good = false;
    if (measurement->status != STATUS_OK) {
        add_failure(verifier, measured, repetition, measurement->status,
                    measurement->cause.message);
    } else if (isnan(answer_distance(answer, answer).norm)) {
        /* Such an answer equals nothing, so others must not be compared with it. */
        add_failure(verifier, measured, repetition, STATUS_MISMATCH,
                    "its answer is NaN or infinite");
    } else {
        if (!repetition->is_reduced) {
            note_speed(own_checkers(verifier, measured), measured);
            measured->cannot_check |= answer->kind == ANSWER_NONE;
        }
        *is_good = add_answer(verifier, measured, repetition, measurement);
    }
    return !verifier->has_failed;
}
