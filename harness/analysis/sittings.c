/* A study that was extended has several sittings, on days when the machine may have had other
 * speeds. So a ratio uses only the rounds in which both of its cases ran. Those in which both were
 * mere companions are left out too, and so no earlier ratio changes. */
#include "analysis/experiment.h"

#include "base/hash.h"

/* Goes through a case's samples, its own and those as a companion, in the order of their rows. */
struct walk {
    const struct sample *own, *own_end, *lent, *lent_end;
};

static struct walk walk_of(const struct experiment *experiment, const struct summary *summary)
{
    const struct stored_case *own = summary->stored;
    const struct samples *companions = experiment->companions;
    const struct stored_case *lent =
        companions ? samples_find(companions, stored_case_key(experiment->schema, own)) : NULL;
    struct walk walk = {own->samples, .own_end = own->samples + own->sample_count};
    if (lent && lent->sample_count > 0) {
        walk.lent = lent->samples;
        walk.lent_end = lent->samples + lent->sample_count;
    }
    return walk;
}

/* NULL at the end. */
static const struct sample *walk_peek(const struct walk *walk)
{
    const struct sample *own = walk->own == walk->own_end ? NULL : walk->own;
    const struct sample *lent = walk->lent == walk->lent_end ? NULL : walk->lent;
    return own && (!lent || own->repetition < lent->repetition) ? own : lent;
}

/* Returns whether the sample was its own. */
static bool walk_step(struct walk *walk)
{
    const bool is_own = walk->own != walk->own_end && walk_peek(walk) == walk->own;
    *(is_own ? &walk->own : &walk->lent) += 1;
    return is_own;
}

/* Pairs the samples of each sitting in order, for as long as both have any. */
static size_t pair_rounds(struct walk a, struct walk b, struct sample *of_a, struct sample *of_b)
{
    size_t count = 0;
    while (walk_peek(&a) && walk_peek(&b)) {
        const struct sample ours = *walk_peek(&a);
        const struct sample theirs = *walk_peek(&b);
        const bool is_ours = ours.sitting <= theirs.sitting && walk_step(&a);
        const bool is_theirs = theirs.sitting <= ours.sitting && walk_step(&b);
        if (ours.sitting == theirs.sitting && (is_ours || is_theirs)) {
            of_a[count] = ours;
            of_b[count++] = theirs;
        }
    }
    return count;
}

/* The case with only these samples; or NULL. */
static const struct summary *narrow(struct experiment *experiment, const struct summary *summary,
                                    const struct sample *samples, size_t count,
                                    struct speedup_error *error)
{
    struct stored_case *stored = arena_array(&experiment->arena, 1, sizeof *stored, error);
    struct summary *view = arena_array(&experiment->arena, 1, sizeof *view, error);
    if (!stored || !view)
        return NULL;
    *stored = *summary->stored;
    stored->samples = samples;
    stored->sample_count = count;
    if (!summary_init(view, &experiment->arena, experiment->schema, stored, 0, error))
        return NULL;
    view->is_weak = summary->is_weak;
    view->objective = summary->objective;
    return view;
}

bool experiment_meet(struct experiment *experiment, const struct summary *summary,
                     const struct summary *reference, struct speedup_error *error)
{
    const struct summary *own = summary;
    const struct summary *other = reference;
    if (!reference || !summary_is_ok(summary) || !summary_is_ok(reference) ||
        summary_meet(&own, &other))
        return true;
    const size_t most = summary->stored->sample_count + reference->stored->sample_count;
    struct sample *samples = arena_array(&experiment->arena, 2 * most, sizeof *samples, error);
    struct meeting *meeting = arena_array(&experiment->arena, 1, sizeof *meeting, error);
    if (!samples || !meeting)
        return false;
    const size_t count = pair_rounds(walk_of(experiment, summary), walk_of(experiment, reference),
                                     samples, samples + most);
    if (count == 0)
        return true;
    *meeting = (struct meeting){
        reference->stored, narrow(experiment, summary, samples, count, error),
        narrow(experiment, reference, samples + most, count, error), summary->meetings};
    experiment_editable(experiment, summary)->meetings = meeting;
    return meeting->own && meeting->other;
}

void experiment_note_sittings(struct experiment *experiment, const struct samples *companions)
{
    experiment->companions = companions;
    for (size_t i = 0; i < experiment->cases.count; i++) {
        struct summary *summary = &experiment->summaries[i];
        const struct stored_case *stored = summary->stored;
        const size_t count = summary_is_ok(summary) ? stored->sample_count : 0;
        if (count == 0 || stored->samples[count - 1].sitting == 1)
            continue;
        experiment->has_sittings = true;
        for (size_t j = 0; j < count; j++)
            summary->sittings +=
                hash_bytes(&stored->samples[j].sitting, sizeof stored->samples[j].sitting);
    }
}
