#include "schedule/searching.h"

#include "plan/problem.h"
#include "schedule/budget.h"
#include "schedule/sample.h"
#include "schedule/verify.h"
#include "search/search.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Added to a cutoff, so that a busy machine's hiccup stops no quick case. */
static const double grace_seconds = 1;

/* Cases that this machine cannot run are passed over, up to this many for each evaluation. */
enum { SKIPS_PER_EVALUATION = 20 };

/* What is known of the case in the same place of the trial. */
struct evaluation {
    struct pick pick;
    bool is_recorded, is_finalist;
    double value, cost;  /* of the objective */
    double wall_seconds; /* for all its steps */
};

/* How many of a problem's cases gave the reference's answer, and how many another. */
struct votes {
    size_t agree, differ;
    bool is_lost; /* so no case wins */
};

struct searching {
    struct trial trial; /* each implementation has `places` in it, starting with its opening */
    size_t places;
    struct evaluation *evaluations;
    struct recording *recording;
    const struct machine *machine;
    struct votes votes; /* once all have been tried */
};

/* One implementation's search. */
struct quest {
    size_t first, end; /* the places that it has filled */
    size_t tried, failed, stopped, passed_over;
    size_t best; /* a place, once a case has worked */
    bool has_best;
    double overhead_seconds; /* the most that a case has taken to start */
};

static const struct design *design_of(const struct searching *searching)
{
    return searching->trial.design;
}

/* `metrics` are those of a sample that ran `steps`. */
static void take_sample(const struct searching *searching, const struct measured_case *measured,
                        const double *metrics, struct evaluation *evaluation)
{
    const struct design *design = design_of(searching);
    const int metric = design->objective.metric;
    const double scale =
        measured->steps > 0 ? (double)measured->planned->input->steps / (double)measured->steps : 1;
    evaluation->value =
        metrics[metric] * (schema_column(&design->schema, metric)->scales_with_steps ? scale : 1);
    evaluation->cost = objective_cost(design->objective, evaluation->value);
    evaluation->wall_seconds = metrics[COLUMN_WALL_SECONDS] * scale;
}

static void recall(struct searching *searching, const struct quest *quest, size_t place,
                   const struct stored_case *stored)
{
    struct measured_case *measured = &searching->trial.cases[place];
    struct session *session = searching->trial.session;
    measured->status = stored->status;
    measured->reason = stored->reason;
    measured->cannot_witness = quest->has_best; /* one will do, and it would have to run again */
    if (stored->sample_count == 0)
        return;
    const struct sample *sample = stored->samples;
    measured->steps = sample->steps;
    measured->repetitions = 1;
    take_sample(searching, measured, sample->metrics, &searching->evaluations[place]);
    session->seconds =
        fmax(session->seconds, sample->started + sample->metrics[COLUMN_WALL_SECONDS]);
}

/* Only where time is the objective, as a slow case may be the best by any other. */
static double cutoff_seconds(const struct searching *searching, const struct quest *quest)
{
    const struct design *design = design_of(searching);
    const int metric = design->objective.metric;
    const double factor = design->config.search.cutoff;
    if (!quest->has_best || factor == 0 || design->objective.prefers_higher ||
        (metric != COLUMN_SECONDS && metric != COLUMN_WALL_SECONDS) ||
        (!design->runner->operations->runs_programs && quest->overhead_seconds == 0))
        return 0;
    const double best = searching->evaluations[quest->best].wall_seconds + quest->overhead_seconds;
    return ceil(10 * (factor * best + grace_seconds)) / 10;
}

static bool measure(struct searching *searching, struct quest *quest, size_t place)
{
    struct trial *trial = &searching->trial;
    struct measured_case *measured = &trial->cases[place];
    const struct design *design = trial->design;
    const struct measurement *latest = &trial->session->latest;
    double metrics[MAX_METRICS] = {0};

    measured->is_finished = false;
    measured->cutoff_seconds = cutoff_seconds(searching, quest);
    measured->steps = measured->planned->input->steps;
    if (!design->runner->operations->runs_programs)
        budget_fit(trial, measured, design->config.max_seconds, measured->steps);
    /* Counting energy takes seconds, so it is left to the finals unless it decides the search. */
    const bool has_run = own_columns[design->objective.metric].feature == FEATURE_ENERGY
                             ? sample_take(trial, measured, "searching")
                             : trial_run(trial, measured, measured->steps, false, "searching");
    measured->cutoff_seconds = 0;
    for (size_t i = 0; i < schema_metric_count(&design->schema); i++)
        metrics[i] = measurement_metric(latest, i);
    if (has_run && !recording_hold(trial, measured))
        return false;
    if (has_run)
        verify_cases(trial);
    if (trial->session->is_stopped)
        return false;
    if (measured->status == STATUS_OK)
        take_sample(searching, measured, metrics, &searching->evaluations[place]);
    quest->overhead_seconds = fmax(quest->overhead_seconds, measured->first_overhead);
    return recording_add(searching->recording, trial, measured) &&
           recording_sync(searching->recording, trial->session->error);
}

static void add_value(const struct searching *searching, size_t place, struct buffer *text)
{
    const struct design *design = design_of(searching);
    buffer_format(text, "%s %.4g", schema_name(&design->schema, design->objective.metric),
                  searching->evaluations[place].value);
}

static void show_progress(struct searching *searching, const struct quest *quest, bool has_news)
{
    struct trial *trial = &searching->trial;
    struct progress *progress = &trial->session->progress;
    struct buffer text = {0};
    buffer_format(&text, "search %zu/%zu", quest->tried, searching->places - 1);
    if (quest->has_best) {
        buffer_add(&text, ", best ");
        add_value(searching, quest->best, &text);
    }
    (void)snprintf(progress->search, sizeof progress->search, "%s", buffer_text(&text));
    if (quest->has_best) {
        buffer_add(&text, " by ");
        case_name(trial->design, trial->cases[quest->best].planned, &text);
    }
    if (has_news || progress_is_overdue(progress))
        progress_search(progress, &trial->at, buffer_text(&text));
    buffer_free(&text);
}

static bool evaluate(struct searching *searching, struct quest *quest, size_t place)
{
    struct trial *trial = &searching->trial;
    struct measured_case *measured = &trial->cases[place];
    struct evaluation *evaluation = &searching->evaluations[place];
    const struct samples *earlier = searching->recording->admitted->stored.searched;
    const struct stored_case *stored = NULL;
    evaluation->cost = INFINITY;
    if (earlier &&
        !recording_find(trial->design, measured->planned, earlier, &stored, trial->session->error))
        return false;
    if (stored)
        recall(searching, quest, place, stored);
    else if (!measure(searching, quest, place))
        return false;
    measured->is_finished = evaluation->is_recorded = true;

    quest->tried++;
    quest->stopped += measured->status == STATUS_TIMEOUT;
    quest->failed += measured->status != STATUS_OK && measured->status != STATUS_TIMEOUT;
    const bool is_best =
        measured->status == STATUS_OK &&
        evaluation->cost < (quest->has_best ? searching->evaluations[quest->best].cost : INFINITY);
    quest->best = is_best ? place : quest->best;
    quest->has_best |= is_best;
    show_progress(searching, quest, !stored && (is_best || quest->tried == 1));
    return true;
}

/* Plans the search's next case that can run, in the place after the others. */
static bool plan_next(struct searching *searching, struct quest *quest, struct search *search,
                      bool *is_found)
{
    struct trial *trial = &searching->trial;
    struct speedup_error *error = trial->session->error;
    struct pick *pick = &searching->evaluations[quest->end].pick;
    for (; quest->passed_over < SKIPS_PER_EVALUATION * searching->places; quest->passed_over++) {
        if (!search_choose(search, pick, is_found, error) ||
            (*is_found && !problem_add_case(trial->design, searching->machine, &trial->problem,
                                            quest->end, pick, error)))
            return false;
        if (!*is_found || !trial->problem.cases[quest->end].skip_reason)
            return true;
    }
    *is_found = false;
    return true;
}

static bool can_run(const struct searching *searching,
                    const struct planned_implementation *implementation)
{
    return !implementation->entry->unavailable &&
           !design_why_no_device(searching->trial.design, implementation, searching->machine);
}

static bool pursue(struct searching *searching, struct quest *quest)
{
    struct trial *trial = &searching->trial;
    struct speedup_error *error = trial->session->error;
    struct search search;
    bool ok = search_open(&search, trial->design, searching->machine, trial->problem.index,
                          &searching->evaluations[quest->first].pick, error);
    for (bool has_case = true; ok && has_case;) {
        const size_t place = quest->end - 1;
        if (!trial->problem.cases[place].skip_reason)
            ok = evaluate(searching, quest, place) &&
                 search_tell(&search, searching->evaluations[place].cost, error);
        has_case = (int64_t)quest->tried < trial->design->config.search.evaluations;
        ok = ok && (!has_case || plan_next(searching, quest, &search, &has_case));
        if (ok && has_case)
            (void)trial_enter(trial, quest->end++);
    }
    search_free(&search);
    return ok;
}

static void announce(struct searching *searching, const struct quest *quest)
{
    struct trial *trial = &searching->trial;
    struct buffer text = {0};
    buffer_format(&text, "searched %zu case%s of %s", quest->tried, quest->tried == 1 ? "" : "s",
                  measured_name(&trial->cases[quest->first]));
    if (quest->failed > 0)
        buffer_format(&text, ", %zu did not work", quest->failed);
    if (quest->stopped > 0)
        buffer_format(&text, ", %zu stopped early", quest->stopped);
    if (quest->passed_over > 0)
        buffer_format(&text, "; passed over %zu that cannot run here", quest->passed_over);
    progress_search(&trial->session->progress, &trial->at, buffer_text(&text));
    buffer_free(&text);
}

static bool search_implementation(struct searching *searching, size_t first)
{
    struct trial *trial = &searching->trial;
    const struct planned_implementation *implementation =
        trial->problem.cases[first].implementation;
    struct quest quest = {.first = first, .end = first + 1};
    struct space space;
    bool is_found = false;
    space_open(&space, trial->design, searching->machine, trial->problem.index, implementation);
    if (!sampler_opening(&space, &searching->evaluations[first].pick, &is_found,
                         trial->session->error))
        return false;
    if (!can_run(searching, implementation))
        return true;
    show_progress(searching, &quest, false);
    const bool ok = pursue(searching, &quest);
    if (ok)
        announce(searching, &quest);
    *trial->session->progress.search = '\0';
    return ok;
}

/* The reference goes first, so that the others have a working case to be checked against. */
static bool search_all(struct searching *searching)
{
    struct trial *trial = &searching->trial;
    const size_t count = trial->problem.measured_count;
    bool ok = true;
    for (int is_reference = 1; is_reference >= 0; is_reference--)
        for (size_t first = 0; ok && first < count; first += searching->places)
            if ((trial->problem.cases[first].implementation == trial->design->reference) ==
                is_reference)
                ok = search_implementation(searching, first);
    /* A case may have failed after its turn, while it checked another. */
    for (size_t i = 0; ok && i < count; i++)
        if (searching->evaluations[i].is_recorded && !trial->cases[i].is_finished)
            ok = recording_add(searching->recording, trial, &trial->cases[i]);
    return ok;
}

/* ---- The finals ------------------------------------------------------------------------------ */

static bool has_worked(const struct searching *searching, size_t place)
{
    return searching->evaluations[place].is_recorded &&
           searching->trial.cases[place].status == STATUS_OK &&
           isfinite(searching->evaluations[place].cost);
}

static bool differ_in(const struct planned_case *a, const struct planned_case *b, size_t parameter)
{
    const char *texts[] = {a->asked[parameter].text, b->asked[parameter].text};
    return texts[0] && texts[1] ? strcmp(texts[0], texts[1]) != 0 : texts[0] != texts[1];
}

/* Answers are held to the reference's first case. Unless `baseline` gives all that tells it from
 * the others, it is only the first that was tried, and may be the wrong one. */
static bool is_reference_arbitrary(const struct searching *searching)
{
    const struct design *design = design_of(searching);
    const struct planned_problem *problem = &searching->trial.problem;
    for (size_t i = 0; i < problem->measured_count; i++) {
        const struct planned_case *opening = &problem->cases[i - i % searching->places];
        for (size_t p = 0; searching->evaluations[i].is_recorded && p < design->parameter_count;
             p++)
            if (opening->implementation == design->reference && !design->baseline_values[p] &&
                !parameter_set_has(design->formulas.derived_set, p) &&
                differ_in(opening, &problem->cases[i], p))
                return true;
    }
    return false;
}

/* Among each implementation's first `tries` cases. */
static struct votes count_votes(const struct searching *searching, size_t tries)
{
    struct votes votes = {0};
    for (size_t i = 0; i < searching->trial.problem.measured_count; i++) {
        const struct measured_case *measured = &searching->trial.cases[i];
        if (!searching->evaluations[i].is_recorded || i % searching->places >= tries)
            continue;
        votes.agree += measured->status == STATUS_OK;
        votes.differ += measured->status == STATUS_MISMATCH && trial_is_dissent(measured->reason);
    }
    votes.is_lost = votes.differ > votes.agree && is_reference_arbitrary(searching);
    return votes;
}

/* The model shuns the cases that disagree, so the random ones before it get a vote of their own. */
static struct votes hold_vote(const struct searching *searching)
{
    const struct votes all = count_votes(searching, searching->places);
    return all.is_lost || design_of(searching)->config.search.method == SEARCH_RANDOM
               ? all
               : count_votes(searching, RANDOM_OPENINGS);
}

/* False if no case of the implementation has worked. */
static bool choose_finalists(struct searching *searching, size_t first)
{
    struct evaluation *evaluations = searching->evaluations;
    const size_t end = first + searching->places;
    int64_t count = 0;
    for (; count < design_of(searching)->config.search.finalists; count++) {
        size_t best = end;
        for (size_t i = first; i < end; i++)
            if (has_worked(searching, i) && !evaluations[i].is_finalist &&
                (best == end || evaluations[i].cost < evaluations[best].cost))
                best = i;
        if (best == end)
            break;
        evaluations[best].is_finalist = true;
    }
    for (size_t i = first; i < end; i++) {
        if (has_worked(searching, i) && searching->trial.problem.cases[i].is_baseline) {
            evaluations[i].is_finalist = true;
            break;
        }
    }
    return count > 0;
}

static enum status describe_lost_vote(struct votes votes, struct buffer *reason)
{
    buffer_format(reason,
                  "%zu of %zu cases gave another answer than the first, so none can be trusted to "
                  "win; name a case that is right, as in `baseline: {NAME: VALUE}`",
                  votes.differ, votes.agree + votes.differ);
    return STATUS_MISMATCH;
}

static enum status describe_failure(const struct design *design,
                                    const struct measured_case *example, size_t tried,
                                    struct buffer *reason)
{
    if (example->status != STATUS_SKIPPED)
        buffer_format(reason, "the search found no working case among %zu; for one, ", tried);
    if (example->status != STATUS_OK) {
        buffer_add(reason, example->reason);
        return example->status;
    }
    buffer_format(reason, "%s was not measured",
                  schema_name(&design->schema, design->objective.metric));
    if (example->energy_reason && *example->energy_reason)
        buffer_format(reason, ": %s", example->energy_reason);
    return STATUS_ERROR;
}

/* Gives the implementation's one case in the finals the reason why no case has worked. */
static bool explain_failure(const struct searching *searching, size_t first, struct trial *finals,
                            struct measured_case *measured)
{
    const struct measured_case *example = NULL;
    size_t tried = 0;
    for (size_t i = first; i < first + searching->places; i++) {
        if (!searching->evaluations[i].is_recorded)
            continue;
        tried++;
        if (!example || example->status == STATUS_SKIPPED)
            example = &searching->trial.cases[i];
    }
    if (!example)
        return true; /* its plan says why it is skipped */
    struct buffer reason = {0};
    measured->status = searching->votes.is_lost
                           ? describe_lost_vote(searching->votes, &reason)
                           : describe_failure(design_of(searching), example, tried, &reason);
    measured->reason = arena_take(&finals->problem.arena, &reason, finals->session->error);
    if (measured->reason && status_is_failure(measured->status))
        progress_failure(&finals->session->progress, &finals->at, measured->planned,
                         measured->status, measured->reason, finals->folder, example->log);
    return measured->reason != NULL;
}

static bool open_finals(struct searching *searching, struct trial *finals)
{
    struct planned_problem *problem = &searching->trial.problem;
    struct pick *picks = arena_array(&problem->arena, problem->measured_count, sizeof *picks,
                                     finals->session->error);
    if (!picks)
        return false;
    /* For each implementation without a working case, 1 + its opening's place in the finals. */
    size_t stand_ins[SPEEDUP_MAX_IMPLEMENTATIONS] = {0};
    size_t count = 0;
    searching->votes = hold_vote(searching);
    for (size_t i = 0; i < problem->measured_count; i++) {
        const bool stands_in = i % searching->places == 0 &&
                               (searching->votes.is_lost || !choose_finalists(searching, i));
        if (stands_in || searching->evaluations[i].is_finalist)
            picks[count++] = searching->evaluations[i].pick;
        if (stands_in)
            stand_ins[i / searching->places] = count;
    }
    bool ok = trial_open(finals, searching->machine, problem->index, source_picks(picks, count));
    for (size_t i = 0; ok && i < SPEEDUP_COUNT(stand_ins); i++)
        ok = stand_ins[i] == 0 || explain_failure(searching, i * searching->places, finals,
                                                  &finals->cases[stand_ins[i] - 1]);
    return ok;
}

bool searching_open_finals(struct trial *finals, struct recording *recording,
                           const struct machine *machine, size_t index)
{
    struct speedup_error *error = finals->session->error;
    struct case_source openings = source_of(finals->design);
    /* An opening that cannot run here takes a place, but is no evaluation. */
    openings.room = (size_t)finals->design->config.search.evaluations;
    struct searching searching = {*finals, openings.room + 1, NULL, recording, .machine = machine};
    struct planned_problem *problem = &searching.trial.problem;
    searching.trial.phase = PHASE_SEARCH;

    bool ok =
        recording_open(recording, error) && trial_open(&searching.trial, machine, index, openings);
    if (ok)
        searching.evaluations = arena_array(&problem->arena, problem->measured_count,
                                            sizeof *searching.evaluations, error);
    ok = searching.evaluations && search_all(&searching) && open_finals(&searching, finals);
    runner_stop(finals->design->runner);
    problem_free(problem);
    return ok;
}
