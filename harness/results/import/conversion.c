/* Turns an imported experiment into the files of its folder: config.yaml, columns.csv and
 * samples.csv. */
#include "results/import/import.h"

#include "base/number.h"
#include "config/yaml.h"
#include "model/cell.h"
#include "results/columns_file.h"
#include "results/sample_row.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

/* config.yaml lists names only to keep them in order, so it may leave long lists out. */
enum { MOST_BYTES_LISTED = 4096 };

/* Not set if the text is NULL, or not of that type. */
static struct speedup_value value_of(const char *text, enum speedup_type type)
{
    struct speedup_value value = {.is_set = text != NULL, .text = text};
    if (text && type == SPEEDUP_INTEGER)
        value.is_set = number_parse_integer(text, &value.integer);
    if (text && type == SPEEDUP_REAL)
        value.is_set = number_parse_real(text, &value.real);
    return value;
}

/* Gives the column this type if all the parameter's values parse as it, and no two become equal, as
 * versions 1.1 and 1.10 would. */
static bool try_type(const struct imported_experiment *experiment, size_t parameter,
                     enum speedup_type type, struct column *column, struct speedup_error *error)
{
    struct hash_table texts = {0};
    struct hash_table numbers = {0};
    struct buffer number = {0};
    bool ok = true;
    bool is_suited = true;
    for (size_t i = 0; ok && is_suited && i < experiment->case_count; i++) {
        const struct speedup_value value =
            value_of(imported_cell(experiment->cases[i], parameter), type);
        if (!value.text)
            continue;
        buffer_truncate(&number, 0);
        value_format(type, &value, &number);
        ok = buffer_check(&number, error) && hash_table_intern(&texts, value.text, error) &&
             hash_table_intern(&numbers, buffer_text(&number), error);
        is_suited = value.is_set && texts.count == numbers.count;
    }
    column->type = is_suited ? type : column->type;
    buffer_free(&number);
    hash_table_free(&numbers);
    hash_table_free(&texts);
    return ok;
}

/* A reserved name is taken in any letter case, since a header may be retyped in lower case. */
static bool is_taken(const struct schema *schema, const char *name)
{
    char lower[32] = "";
    for (size_t i = 0; name[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)name[i]);
    return !*name || column_name_is_reserved(lower) || schema_has_name(schema, name);
}

/* A name that is taken gets a _ after it; or before it, if its start is what makes it reserved. */
static bool add_renamed(struct arena *arena, struct schema *schema, struct column column,
                        struct speedup_error *error)
{
    if (strncasecmp(column.name, OWN_PREFIX, strlen(OWN_PREFIX)) == 0)
        column.name = arena_format(arena, error, "_%s", column.name);
    while (column.name && is_taken(schema, column.name))
        column.name = arena_format(arena, error, "%s_", column.name);
    return column.name && schema_add(schema, &column, error);
}

/* A parameter is a whole number if all its values are, else a real, else a text. */
static bool choose_columns(struct arena *arena, const struct imported_experiment *experiment,
                           struct schema *schema, struct speedup_error *error)
{
    const struct schema *theirs = &experiment->schema;
    *schema = (struct schema){.step_name = theirs->step_name, .work_unit = theirs->work_unit};
    bool ok = true;
    for (size_t i = 0; ok && i < theirs->parameter_count; i++) {
        struct column column = theirs->parameters[i];
        ok = try_type(experiment, i, SPEEDUP_REAL, &column, error) &&
             try_type(experiment, i, SPEEDUP_INTEGER, &column, error) &&
             add_renamed(arena, schema, column, error);
    }
    for (size_t i = 0; ok && i < theirs->output_count; i++)
        ok = add_renamed(arena, schema, theirs->outputs[i], error);
    return ok;
}

static void add_rows(const struct schema *schema, const struct imported_case *each,
                     struct buffer *text)
{
    struct speedup_value parameters[SPEEDUP_MAX_PARAMETERS] = {0};
    for (size_t i = 0; i < schema->parameter_count; i++)
        parameters[i] = value_of(imported_cell(each, i), schema->parameters[i].type);
    const int threads =
        column_find(threads_parameter.name, schema->parameters, schema->parameter_count);
    /* Parsed anew, since one `auto` among its values makes the whole column one of texts. */
    const struct speedup_value count =
        value_of(threads < 0 ? NULL : imported_cell(each, (size_t)threads), SPEEDUP_INTEGER);
    const int64_t team = each->processors > 0 ? each->processors : count.is_set ? count.integer : 0;

    for (size_t i = 0; i < each->sample_count; i++) {
        const struct imported_sample *sample = &each->samples[i];
        struct speedup_value outputs[SPEEDUP_MAX_COLUMNS] = {0};
        for (size_t j = 0; j < sample->fact_count; j++)
            outputs[j] = sample->facts[j];
        struct sample_row row = sample_row_empty();
        row.experiment = each->experiment->name;
        row.workload = each->experiment->tool;
        row.implementation = each->implementation;
        row.parameters = parameters;
        row.seed = 1;
        row.repetition = (int64_t)i + 1;
        row.processors = team > 0 && team <= INT_MAX ? team : -1;
        row.status = sample->status;
        row.reason = sample->reason;
        row.outputs = outputs;
        if (sample->status == STATUS_OK) {
            row.steps = row.full_steps = 1;
            row.metrics[COLUMN_SECONDS] = sample->seconds;
            row.flags = each->experiment->flags;
        }
        sample_row_format(schema, &row, text);
    }
}

static bool put_text(struct arena *arena, struct node *parent, const char *key, const char *text,
                     struct speedup_error *error)
{
    const struct node item = {.kind = NODE_SCALAR, .key = key, .text = text, .is_quoted = true};
    return node_append(arena, parent, &item, error);
}

enum { IMPLEMENTATIONS = -1 };

/* Lists the values of a parameter, or the IMPLEMENTATIONS, in the order that they came. */
static bool put_list(struct arena *arena, struct node *parent, const char *key,
                     const struct imported_experiment *experiment, int parameter,
                     struct speedup_error *error)
{
    struct node list = {.kind = NODE_LIST, .key = key};
    struct hash_table seen = {0};
    size_t bytes = 0;
    bool ok = true;
    for (size_t i = 0; ok && bytes <= MOST_BYTES_LISTED && i < experiment->case_count; i++) {
        const struct imported_case *each = experiment->cases[i];
        const char *text = parameter == IMPLEMENTATIONS ? each->implementation
                                                        : imported_cell(each, (size_t)parameter);
        ok = !text || hash_table_intern(&seen, text, error);
        if (ok && text && seen.count > list.count) {
            bytes += strlen(text);
            ok = put_text(arena, &list, NULL, text, error);
        }
    }
    hash_table_free(&seen);
    return ok && (bytes > MOST_BYTES_LISTED || node_append(arena, parent, &list, error));
}

/* Where other parameters than `threads` count the processors, each implementation says so, as that
 * of a command does. */
static bool put_implementations(struct arena *arena, struct node *root,
                                const struct imported_experiment *experiment,
                                const struct schema *schema, struct speedup_error *error)
{
    const size_t place = root->count;
    if (!put_list(arena, root, "implementations", experiment, IMPLEMENTATIONS, error))
        return false;
    struct node *list = &root->items[place];
    if (!(experiment->counts & experiment->named_tuning) || root->count == place ||
        list->count > SPEEDUP_MAX_IMPLEMENTATIONS)
        return true;
    struct buffer product = {0};
    for (size_t i = 0; i < schema->parameter_count; i++)
        if (parameter_set_has(experiment->counts, i))
            buffer_format(&product, "%s%s", product.length ? " * " : "",
                          schema->parameters[i].name);
    const char *processors = arena_take(arena, &product, error);
    bool ok = processors != NULL;
    list->kind = NODE_MAP;
    for (size_t i = 0; ok && i < list->count; i++) {
        list->items[i] = (struct node){.kind = NODE_MAP, .key = list->items[i].text};
        ok = put_text(arena, &list->items[i], "processors", processors, error);
    }
    return ok;
}

static bool put_tuning(struct arena *arena, struct node *root,
                       const struct imported_experiment *experiment, const struct schema *schema,
                       struct speedup_error *error)
{
    struct node list = {.kind = NODE_LIST, .key = "tuning"};
    for (size_t i = 0; i < schema->parameter_count; i++)
        if (parameter_set_has(experiment->named_tuning, i) &&
            !put_text(arena, &list, NULL, schema->parameters[i].name, error))
            return false;
    return list.count == 0 || node_append(arena, root, &list, error);
}

/* The baseline is the first implementation that ran on a problem with several cases, if there is
 * such a problem. Otherwise hyperfine's --reference, which lacks the sweep's parameters, would be
 * chosen, and leave every other case without a speedup. */
static bool put_baseline(struct arena *arena, struct node *root,
                         const struct imported_experiment *experiment, struct speedup_error *error)
{
    const size_t count = experiment->case_count;
    for (size_t i = 0; strcmp(experiment->tool, TIMINGS_TOOL) == 0 && i < count; i++)
        if (strcmp(experiment->cases[i]->implementation, "serial") == 0)
            return put_text(arena, root, "baseline", "serial", error);
    size_t *first_on = arena_array(arena, count, sizeof *first_on, error); /* by problem */
    struct hash_table problems = {0};
    size_t compared = count;
    const parameter_set among = imported_problem_parameters(experiment);
    bool ok = first_on != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        if (experiment->cases[i]->status != STATUS_OK)
            continue;
        const size_t known = problems.count;
        size_t problem = 0;
        const struct case_key key = imported_case_key(experiment->cases[i], among, "");
        ok = hash_table_add(&problems, &key, sizeof key, &problem, error);
        if (ok && problem == known)
            first_on[problem] = i;
        else if (ok && first_on[problem] < compared)
            compared = first_on[problem];
    }
    hash_table_free(&problems);
    return ok &&
           put_text(arena, root, "baseline",
                    experiment->cases[compared < count ? compared : first_on[0]]->implementation,
                    error);
}

static bool format_config(struct arena *arena, const struct imported_experiment *experiment,
                          const struct schema *schema, struct buffer *text,
                          struct speedup_error *error)
{
    /* The tool chose how often to repeat each case, so none lacks repetitions. */
    static const struct node repeats = {.kind = NODE_SCALAR, .key = "repeats", .text = "1"};
    static const struct node no_figures = {.kind = NODE_LIST, .key = "figures"};
    struct node root = {.kind = NODE_MAP};
    struct node params = {.kind = NODE_MAP, .key = "params"};
    bool ok = put_text(arena, &root, "name", experiment->name, error) &&
              put_text(arena, &root, "title", experiment->title, error) &&
              put_text(arena, &root, "workload", experiment->tool, error) &&
              node_append(arena, &root, &repeats, error) &&
              put_implementations(arena, &root, experiment, schema, error) &&
              put_baseline(arena, &root, experiment, error) &&
              put_tuning(arena, &root, experiment, schema, error);
    for (size_t i = 0; ok && i < schema->parameter_count; i++)
        ok = put_list(arena, &params, schema->parameters[i].name, experiment, (int)i, error);
    return ok && (params.count == 0 || node_append(arena, &root, &params, error)) &&
           (experiment->case_count > 1 || node_append(arena, &root, &no_figures, error)) &&
           yaml_write(&root, text, error);
}

bool conversion_make(const struct imported_experiment *experiment, struct conversion *conversion,
                     struct speedup_error *error)
{
    struct arena *arena = &conversion->arena;
    struct schema *schema = &conversion->schema;
    struct buffer *files = conversion->snapshot.files;
    if (!choose_columns(arena, experiment, schema, error))
        return false;
    columns_format(schema, &files[SNAPSHOT_COLUMNS]);
    sample_header_format(schema, &conversion->samples);
    for (size_t i = 0; i < experiment->case_count; i++)
        add_rows(schema, experiment->cases[i], &conversion->samples);
    return format_config(arena, experiment, schema, &files[SNAPSHOT_CONFIG], error) &&
           buffer_check(&files[SNAPSHOT_COLUMNS], error) &&
           buffer_check(&conversion->samples, error);
}

void conversion_free(struct conversion *conversion)
{
    snapshot_free(&conversion->snapshot);
    buffer_free(&conversion->samples);
    arena_free(&conversion->arena);
}
