/* Decides whether a comparison passes, and words the findings. */
#include "report/compare/compare.h"
#include "report/compare/sections.h"

#include "model/cell.h"

#include <string.h>

enum { MOST_FAULTS_NAMED = 20 };

/* `summary` is NULL for a fault of the whole experiment. */
SPEEDUP_PRINTF(4)
static void add_fault(struct gate *gate, enum gate_fault fault, const struct summary *summary,
                      const char *format, ...)
{
    gate->faults[fault]++;
    if (++gate->fault_count > MOST_FAULTS_NAMED)
        return;
    const struct experiment *joined = &gate->comparison->joined;
    struct buffer *text = &gate->findings;
    const size_t start = text->length;
    buffer_format(text, "%s: ", joined->name);
    if (summary)
        wording_case(text, joined, summary, experiment_axes(joined));
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(text, format, arguments);
    va_end(arguments);
    text_flatten(text, start);
    buffer_add(text, ".\n");
}

/* ---- What is lost or broken ------------------------------------------------------------------ */

/* Counts the checks, or with a `value` those that expect it. */
static size_t count_checks(const struct extractors *list, const char *value)
{
    size_t count = 0;
    for (const struct extractor *each = list->items; each < list->items + list->count; each++)
        count += each->kind == EXTRACT_CHECK &&
                 (!value || (each->equals && strcmp(each->equals->text, value) == 0));
    return count;
}

/* A regex may change with the program's output, but not what is expected of it. */
static bool has_lost_check(const struct comparison *comparison, const struct summary *first,
                           const struct summary *other)
{
    struct extractors before;
    struct extractors after;
    comparison_extractors(comparison, first, &before);
    comparison_extractors(comparison, other, &after);
    for (size_t i = 0; i < before.count; i++)
        if (before.items[i].equals && count_checks(&after, before.items[i].equals->text) == 0)
            return true;
    return count_checks(&after, NULL) < count_checks(&before, NULL);
}

static const char *find_lost_metric(const struct comparison *comparison,
                                    const struct summary *first, const struct summary *other)
{
    for (int i = 0; i < (int)schema_metric_count(&comparison->schema); i++)
        if (comparison_is_gated(comparison, first, i) && summary_has(first, i) &&
            !summary_has(other, i))
            return schema_name(&comparison->schema, i);
    return NULL;
}

static void check_kept(struct gate *gate, const struct summary *first, const struct summary *other,
                       const char *label)
{
    const struct comparison *comparison = gate->comparison;
    const char *lost =
        other && summary_is_ok(other) ? find_lost_metric(comparison, first, other) : NULL;
    if (!other)
        add_fault(gate, GATE_BROKEN, first, " is gone from %s", label);
    else if (!summary_is_ok(other))
        add_fault(gate, GATE_BROKEN, first, " was ok, and in %s its status is %s: %s", label,
                  status_names[other->stored->status], other->stored->reason);
    else if (other->has_unlike_clock)
        add_fault(gate, GATE_BROKEN, first, " cannot be tested in %s: the clocks are unlike",
                  label);
    else if (first->steps > 0 && !comparison_is_testable(comparison, other))
        add_fault(gate, GATE_BROKEN, first,
                  " cannot be tested in %s: that takes two samples on each side", label);
    else if (has_lost_check(comparison, first, other))
        add_fault(gate, GATE_BROKEN, first, " has lost a check in %s, or expects another value",
                  label);
    else if (other->flags & ~first->flags & FLAG_UNVERIFIED)
        add_fault(gate, GATE_BROKEN, first, " was verified, and in %s is not", label);
    else if (lost)
        add_fault(gate, GATE_BROKEN, first,
                  " cannot be tested in %s: its %s is gone, or in a unit that cannot be converted",
                  label, lost);
}

static void add_mismatch(struct gate *gate, const struct mismatch *found)
{
    const struct summary *first = found->first;
    const struct summary *other = found->other;
    const char *name = schema_name(&gate->comparison->schema, found->column);
    if (found->kind == MISMATCH_IN_RUN)
        add_fault(gate, GATE_BROKEN, other, " gives another answer in %s%s%s", other->label,
                  *other->stored->reason ? ": " : "", other->stored->reason);
    else if (found->kind == MISMATCH_POSSIBLE)
        add_fault(
            gate, GATE_BROKEN, other,
            " cannot be tested in %s: the file of its %s is not known to be that of %s, and only "
            "`speedup ab` compares such files number by number",
            other->label, name, first->label);
    else
        add_fault(gate, GATE_BROKEN, other, " gives another answer: %s is %s in %s and %s in %s",
                  name, summary_cell(first, found->column), first->label,
                  summary_cell(other, found->column), other->label);
}

/* An earlier revision lacks the files that git ignores, and a program may crash for want of one. */
static bool could_not_run(const struct compare_inputs *inputs, const struct summary *first)
{
    return first->stored->status == STATUS_ERROR ||
           (first->stored->status == STATUS_CRASHED &&
            *provenance_get(inputs->machines, PROVENANCE_REVISION));
}

/* A limit applies only to cases that both folders measured. An old side that could not run, or a
 * new one that timed out, must not slip past it. */
static void check_measured(struct gate *gate, const struct summary *first,
                           const struct summary *other)
{
    if (could_not_run(gate->inputs, first) && summary_is_ok(other))
        add_fault(gate, GATE_NO_BASIS, first, " could not be built or run in %s: %s", first->label,
                  first->stored->reason);
    else if (summary_is_ok(first) && other->stored->status == STATUS_TIMEOUT &&
             !gate->inputs->request->is_strict)
        add_fault(gate, GATE_SLOWER, first, " was ok, and in %s ran into its timeout",
                  other->label);
}

static void check_cases(struct gate *gate)
{
    const struct comparison *comparison = gate->comparison;
    const struct compare_request *request = gate->inputs->request;
    for (size_t i = 0; i < comparison->match_count; i++) {
        const struct summary *const *cases = comparison->matches[i].cases;
        for (size_t folder = 1; cases[0] && folder < comparison->folder_count; folder++) {
            if (request->is_strict && summary_is_ok(cases[0]))
                check_kept(gate, cases[0], cases[folder], comparison->labels[folder]);
            if (request->has_limit && cases[folder])
                check_measured(gate, cases[0], cases[folder]);
        }
    }
    for (size_t i = 0; request->is_strict && i < comparison->mismatch_count; i++)
        add_mismatch(gate, &comparison->mismatches[i]);
}

static bool check_code(struct gate *gate, struct buffer *remarks, struct speedup_error *error)
{
    const struct comparison *comparison = gate->comparison;
    const struct stored_experiment *first = comparison->parts[0];
    const char *const *labels = comparison->labels;
    for (size_t folder = 1; first && folder < comparison->folder_count; folder++) {
        const struct stored_experiment *other = comparison->parts[folder];
        enum code_identity identity = CODE_DIFFERENT;
        if (other && !stored_compare_code(first, other, &identity, error))
            return false;
        if (identity == CODE_SHARED)
            add_fault(
                gate, GATE_BROKEN, NULL,
                "%s and %s build into the same files, so one build ran on both sides; have each "
                "write to {build}",
                labels[0], labels[folder]);
        if (identity == CODE_IDENTICAL) {
            const size_t start = remarks->length;
            buffer_format(remarks,
                          "%s: the programs and scripts that %s and %s name are byte-identical",
                          comparison->joined.name, labels[0], labels[folder]);
            text_flatten(remarks, start);
            buffer_add(remarks, ".\n");
        }
    }
    return true;
}

/* ---- What is worse than the limit ------------------------------------------------------------ */

static bool has_disturbed_side(const struct summary *summary)
{
    return measure_flags(summary, COLUMN_SPEEDUP) & FLAG_DISTURBED;
}

static void count_tests(struct gate *gate, const struct comparison *comparison)
{
    for (size_t i = 0; i < comparison->shared.count; i++) {
        const struct summary *summary = comparison->shared.items[i];
        gate->untested += summary->baseline != summary && !summary->has_unlike_clock &&
                          !comparison_is_testable(comparison, summary);
        gate->disturbed +=
            has_disturbed_side(summary) && comparison_is_testable(comparison, summary);
        for (int column = 0; column < (int)schema_metric_count(&comparison->schema); column++)
            if (isfinite(comparison_gated_change(comparison, summary, column).value))
                ++*(column == COLUMN_SECONDS ? &gate->cases : &gate->metrics);
    }
}

static void test_metric(struct gate *gate, const struct summary *summary, int column)
{
    const struct column *metric = schema_column(&gate->comparison->schema, column);
    const struct contrast change = comparison_gated_change(gate->comparison, summary, column);
    if (!contrast_is_regression(change, gate->inputs->request->limit_percent,
                                gate->cases + gate->metrics))
        return;
    const char *caveat = has_disturbed_side(summary) ? ", on disturbed runs" : "";
    if (column == COLUMN_SECONDS)
        add_fault(gate, GATE_SLOWER, summary, " is %.1f%% slower in %s%s",
                  100 * (1 / change.value - 1), summary->label, caveat);
    else
        add_fault(gate, GATE_WORSE, summary, " has a worse %s in %s: %.4g%s%s instead of %.4g%s",
                  metric->name, summary->label, summary_mean(summary, column),
                  *metric->unit ? " " : "", metric->unit, summary_mean(summary->baseline, column),
                  caveat);
}

static void find_regressions(struct gate *gate, const struct comparison *comparison)
{
    gate->comparison = comparison;
    for (size_t i = 0; i < comparison->shared.count; i++)
        for (int column = 0; column < (int)schema_metric_count(&comparison->schema); column++)
            test_metric(gate, comparison->shared.items[i], column);
}

/* Names a case that was skipped or failed, as the likely reason. */
static void report_nothing_tested(struct gate *gate, const struct compare_inputs *inputs)
{
    for (size_t i = 0; i < inputs->comparison_count; i++) {
        gate->comparison = &inputs->comparisons[i];
        for (size_t j = 0; j < gate->comparison->joined.cases.count; j++) {
            const struct summary *summary = gate->comparison->joined.cases.items[j];
            if (summary_is_ok(summary))
                continue;
            add_fault(gate, GATE_EMPTY, NULL, "no case was tested; one of %s has the status %s: %s",
                      summary->label, status_names[summary->stored->status],
                      summary->stored->reason);
            return;
        }
    }
    gate->comparison = inputs->comparisons;
    add_fault(gate, GATE_EMPTY, NULL,
              "no case was tested, as none has two samples by like clocks in each folder");
}

/* ---- The verdict ----------------------------------------------------------------------------- */

static void add_counts(const struct compare_request *request, struct gate *gate)
{
    struct buffer *text = &gate->findings;
    if (request->has_limit)
        buffer_format(text, "Significantly more than %g%% slower: %zu of %zu cases.\n",
                      request->limit_percent, gate->faults[GATE_SLOWER], gate->cases);
    if (gate->metrics > 0)
        buffer_format(text, "Significantly more than %g%% worse: %zu of %zu metrics.\n",
                      request->limit_percent, gate->faults[GATE_WORSE], gate->metrics);
    if (gate->disturbed > 0)
        buffer_format(text, "Judged on disturbed runs: %zu of %zu cases.\n", gate->disturbed,
                      gate->cases);
    if (request->is_strict || gate->faults[GATE_NO_BASIS] > 0)
        buffer_format(text, "Failed, gone, wrong or not testable: %zu.\n",
                      gate->faults[GATE_BROKEN] + gate->faults[GATE_NO_BASIS]);
}

bool gate_judge(struct gate *gate, const struct compare_inputs *inputs, struct speedup_error *error)
{
    const struct compare_request *request = inputs->request;
    *gate = (struct gate){.inputs = inputs};
    if (!request->has_limit && !request->is_strict)
        return true;
    struct buffer remarks = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->comparison_count; i++) {
        gate->comparison = &inputs->comparisons[i];
        ok = check_code(gate, &remarks, error);
        check_cases(gate);
        if (request->has_limit)
            count_tests(gate, gate->comparison);
    }
    /* All tests share one significance level, so they are counted before any is made. */
    for (size_t i = 0; request->has_limit && i < inputs->comparison_count; i++)
        find_regressions(gate, &inputs->comparisons[i]);
    if (request->has_limit && gate->cases == 0)
        report_nothing_tested(gate, inputs);

    gate->counts_start = gate->findings.length;
    add_counts(request, gate);
    if (!request->has_limit && !inputs->shares_a_case)
        buffer_add(&gate->findings, "No case ran on both sides, so no time was compared.\n");
    buffer_add(&gate->findings, buffer_text(&remarks));
    ok = ok && buffer_check(&remarks, error) && buffer_check(&gate->findings, error);
    buffer_free(&remarks);
    return ok;
}

static void add_verdict(const struct gate *gate, struct report_page *page)
{
    struct speedup_error reason;
    const bool passes = gate_passes(gate, &reason);
    struct buffer text = {0};
    buffer_format(&text, "The comparison %s. %s", passes ? "passes" : "fails",
                  buffer_text(&gate->findings) + gate->counts_start);
    page_verdict(page, buffer_text(&text), !passes);
    page->verdicts.failed |= text.failed;
    buffer_free(&text);
}

void gate_announce(const struct gate *gate, struct document *document)
{
    if (gate->inputs->request->has_limit || gate->inputs->request->is_strict)
        add_verdict(gate, &document->page);
    if (gate->untested > 0)
        document_warn(
            document,
            "cases not tested for a slowdown, as that takes two samples both there and in "
            "the first folder: %zu",
            gate->untested);
    const char *text = buffer_text(&gate->findings);
    for (size_t at = 0, length = 0; text[at]; at += length + 1) {
        length = strcspn(text + at, "\n");
        (at < gate->counts_start ? document_warn : document_say)(document, "%.*s", (int)length - 1,
                                                                 text + at);
    }
}

bool gate_passes(const struct gate *gate, struct speedup_error *error)
{
    const double limit = gate->inputs->request->limit_percent;
    if (gate->faults[GATE_BROKEN] > 0)
        return SPEEDUP_FAIL(
            error, "a case that was ok fails, is gone, gives another answer or cannot be tested");
    if (gate->faults[GATE_NO_BASIS] > 0)
        return SPEEDUP_FAIL(error, "the old side of a case could not be built or run");
    if (gate->faults[GATE_SLOWER] > 0)
        return SPEEDUP_FAIL(error, "a case is more than %g%% slower", limit);
    if (gate->faults[GATE_WORSE] > 0)
        return SPEEDUP_FAIL(error, "a metric is more than %g%% worse", limit);
    return gate->faults[GATE_EMPTY] == 0 || SPEEDUP_FAIL(error, "no case was tested");
}
