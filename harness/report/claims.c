#include "report/claims.h"

#include "analysis/claim.h"
#include "base/csv.h"
#include "base/file.h"
#include "report/text/digits.h"
#include "results/folder.h"
#include "results/format.h"
#include "results/ownership.h"

#include <string.h>

static void start(struct claims *claims)
{
    static const struct table_column columns[] = {
        {.heading = "Claim", .is_key = true, .is_prose = true},
        {.heading = "Verdict"},
        {.heading = "Bound"},
        {.heading = "Closest value", .is_number = true, .spread = SPREAD_INTERVAL},
        {.heading = "Its case", .is_prose = true},
    };
    claims->table.name = RESULTS_CLAIMS_STEM;
    claims->table.title = "Claims";
    table_add_columns(&claims->table, columns, SPEEDUP_COUNT(columns));
    buffer_add(&claims->rows, "experiment,name,says,verdict,value,low,high,case\n");
}

static void add_bounds(struct table *table, const struct claim *claim, enum quantity quantity)
{
    const struct digits least = digits_label(claim->at_least, quantity, false);
    const struct digits most = digits_label(claim->at_most, quantity, false);
    if (isinf(claim->at_most))
        table_add_format(table, "at least %s", least.text);
    else if (isinf(claim->at_least))
        table_add_format(table, "at most %s", most.text);
    else
        table_add_format(table, "%s to %s", least.text, most.text);
}

/* `over` is NULL if it has not been run. What shows only in the cases costs the claim alone. */
static void add_claim(struct claims *claims, const struct claim *claim,
                      const struct experiment *experiment, const struct experiment *over,
                      bool is_partial, struct document *document)
{
    struct table *table = &claims->table;
    struct judgement judgement;
    struct speedup_error error;
    enum quantity quantity = QUANTITY_RATIO;
    const bool is_judged = claim_judge(claim, experiment, over, &judgement, &quantity, &error);
    if (!is_judged) {
        document_warn(document, "the claim %s is untested: %s", claim->name, error.message);
        judgement = judgement_of(claim->at_least, claim->at_most);
    }
    judgement.lacks_some |= is_partial;
    const enum claim_verdict verdict = judgement_verdict(&judgement);
    const struct judged_value *deciding = judgement_deciding(&judgement);
    const struct estimate value =
        deciding ? judged_estimate(deciding) : (struct estimate){NAN, NAN, NAN};
    claims->counts[verdict]++;
    table_add_format(table, "%s", *claim->says ? claim->says : claim->name);
    table_add_text(table, claim_verdict_names[verdict]);
    add_bounds(table, claim, quantity);
    table_add_estimate(table, value, quantity, 0);
    if (deciding)
        wording_whole_case(&table->scratch, experiment, deciding->of);
    if (deciding && deciding->over && over) {
        buffer_add(&table->scratch, " over ");
        wording_whole_case(&table->scratch, over, deciding->over);
        if (over != experiment)
            buffer_format(&table->scratch, " of %s", over->name);
    }
    const char *where = table_take(table);
    const char *const texts[] = {experiment->name, claim->name, claim->says,
                                 claim_verdict_names[verdict]};
    for (size_t i = 0; i < SPEEDUP_COUNT(texts); i++)
        csv_add_text(&claims->rows, texts[i]);
    csv_add_rounded(&claims->rows, value.value);
    csv_add_rounded(&claims->rows, value.low);
    csv_add_rounded(&claims->rows, value.high);
    csv_add_text(&claims->rows, where);
    csv_end_row(&claims->rows);

    if (!is_judged)
        table_add_text(table, "see the warning");
    else if (!deciding && claim->over && !over)
        table_add_format(table, "%s has not been run", claim->experiment->text);
    else if (!deciding)
        table_add_text(table, judgement.lacks_some ? "none of its cases has a value"
                                                   : "no case matches it");
    else
        table_add_format(table, "%s%s", where,
                         judgement.lacks_some && verdict != CLAIM_FAILS ? "; others have no value"
                                                                        : "");
}

static bool is_unfinished(const char *folder, const char *name)
{
    return results_is_unfinished(path_in(folder, name).text);
}

bool claims_add(struct claims *claims, const char *folder, const struct provenance *machine,
                const struct experiment *experiment, struct document *document,
                struct speedup_error *error)
{
    const size_t count = node_length(experiment->config->claims);
    if (count > 0 && claims->table.column_count == 0) {
        if (!ownership_check_claims(folder, error))
            return false;
        start(claims);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        struct claim claim;
        struct stored_experiment other = {0};
        if (!config_read_claim(experiment->config, i, &claim, error) ||
            !claim_check(&claim, experiment->schema, claim.experiment ? NULL : experiment->schema,
                         error))
            return false;
        const char *name = claim.experiment ? claim.experiment->text : experiment->name;
        const struct experiment *over = strcmp(name, experiment->name) == 0 ? experiment : NULL;
        if (!over && file_exists(path_format("%s/%s/" RESULTS_SAMPLES_FILE, folder, name).text)) {
            ok = stored_load(folder, name, machine, &other, error);
            over = &other.experiment;
        }
        const bool is_partial = *provenance_get(machine, "shard") ||
                                is_unfinished(folder, experiment->name) ||
                                is_unfinished(folder, name);
        if (ok)
            add_claim(claims, &claim, experiment, over, is_partial, document);
        stored_free(&other);
    }
    return ok;
}

static void sum_up(struct claims *claims)
{
    static const char *const words[CLAIM_VERDICT_COUNT][2] = {
        {"holds", "hold"},
        {"fails", "fail"},
        {"is inconclusive", "are inconclusive"},
        {"is untested", "are untested"}};
    struct table *table = &claims->table;
    for (enum claim_verdict verdict = 0; verdict < CLAIM_VERDICT_COUNT; verdict++) {
        const size_t count = claims->counts[verdict];
        if (count == 0)
            continue;
        wording_separate(&table->scratch, ", ");
        buffer_format(&table->scratch, "%zu %s", count, words[verdict][count > 1]);
    }
    table_note(table,
               "%s. A claim holds if all its cases' intervals are within its bound, and fails if "
               "one is outside it, corrected for their number. The interval of a disturbed case is "
               "widened by its disturbance.",
               table_take(table));
}

bool claims_report(struct claims *claims, const char *folder, struct document *document,
                   struct speedup_error *error)
{
    const struct path path = path_in(folder, RESULTS_CLAIMS_FILE);
    const bool has_claims = claims->rows.length > 0 || claims->rows.failed;
    if (!has_claims && !ownership_has_file(folder, RESULTS_CLAIMS_FILE))
        return true;
    claims->table.name = RESULTS_CLAIMS_STEM;
    if (has_claims) {
        sum_up(claims);
        document_say(document, "%s", "");
    }
    /* claims.csv marks the other files as ours, so it comes first and goes last. */
    return (!has_claims || file_write(path.text, &claims->rows, error)) &&
           document_table(document, &claims->table, folder,
                          TABLE_IN_FRONT | TABLE_ON_CONSOLE | TABLE_WITHOUT_CSV, error) &&
           (has_claims || file_remove(path.text, error));
}

void claims_free(struct claims *claims)
{
    table_free(&claims->table);
    buffer_free(&claims->rows);
}
