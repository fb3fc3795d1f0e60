/* The settings of a case, in words and as `--set` options. */
#include "report/search/search.h"

#include "base/words.h"
#include "config/range.h"
#include "config/yaml.h"

#include <ctype.h>
#include <string.h>

static struct dimensions listed_parameters(const struct experiment *experiment, bool is_tuning)
{
    const struct node *params = experiment->config->params;
    struct dimensions found = {0};
    for (size_t i = 0; params && i < params->count; i++) {
        const int dimension = dimension_find(experiment->schema, params->items[i].key);
        if (params->items[i].kind != NODE_NULL && column_is_parameter(dimension) &&
            dimension_is_tuning(experiment->schema, dimension) == is_tuning)
            dimensions_add(&found, dimension);
    }
    return found;
}

struct dimensions settings_searched(const struct experiment *experiment)
{
    return listed_parameters(experiment, true);
}

void settings_describe(struct buffer *text, const struct experiment *experiment,
                       const struct summary *summary, const struct summary *other)
{
    const struct dimensions searched = settings_searched(experiment);
    const char *separator = "";
    for (size_t i = 0; i < searched.count; i++) {
        const int dimension = searched.items[i];
        if (!summary_uses(summary, experiment->schema, dimension) ||
            (other &&
             strcmp(summary_cell(summary, dimension), summary_cell(other, dimension)) == 0))
            continue;
        buffer_format(text, "%s%s=%s", separator, schema_name(experiment->schema, dimension),
                      wording_value(experiment, summary, dimension));
        separator = " ";
    }
}

/* --set reads its value as YAML, in which a text could pass for a list, a range or nothing. */
static void add_value(struct buffer *word, const char *value)
{
    struct range range;
    bool is_plain = *value && !yaml_is_null(value) && !range_parse(value, &range) &&
                    strcmp(value, "-") != 0 && strcmp(value, "---") != 0;
    for (const char *next = value; *next; next++)
        is_plain = is_plain && (isalnum((unsigned char)*next) || strchr("+-./=_", *next));
    buffer_add(word, is_plain ? "" : "'");
    for (const char *next = value; *next; next++) {
        buffer_add(word, *next == '\'' ? "'" : "");
        buffer_add_char(word, *next);
    }
    buffer_add(word, is_plain ? "" : "'");
}

static void add_word(struct buffer *text, size_t start, const char *prefix, const char *name,
                     const char *value)
{
    struct buffer word = {0};
    buffer_format(&word, "%s%s=", prefix, name);
    add_value(&word, value);
    buffer_add(text, text->length > start ? " --set " : "--set ");
    words_quote((const char *[]){buffer_text(&word)}, 1, text);
    text->failed |= word.failed;
    buffer_free(&word);
}

void settings_add_words(struct buffer *text, const struct experiment *experiment,
                        const struct summary *summary)
{
    const struct config *config = experiment->config;
    const char *implementation = summary->stored->implementation;
    const size_t start = text->length;
    if (!config_defines_workload(config) && node_length(config->implementations) > 1)
        add_word(text, start, schema_has_name(experiment->schema, "implementations") ? "keys." : "",
                 "implementations", implementation);
    /* The baseline's values would no longer be among those listed. */
    if (config->baseline_values)
        add_word(text, start, schema_has_name(experiment->schema, "baseline") ? "keys." : "",
                 "baseline", implementation);

    const struct dimensions named =
        dimensions_join(listed_parameters(experiment, false), settings_searched(experiment));
    for (size_t i = 0; i < named.count; i++) {
        const int dimension = named.items[i];
        const char *name = schema_name(experiment->schema, dimension);
        const char *cell = summary_cell(summary, dimension);
        if (dimension_is_tuning(experiment->schema, dimension)
                ? *cell || summary_uses(summary, experiment->schema, dimension)
                : dimensions_have(&experiment->problem_axes, dimension))
            add_word(text, start, config_is_key(config, name) ? "params." : "", name,
                     *cell || config_defines_workload(config) ? cell : "auto");
    }
}
