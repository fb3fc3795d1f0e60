#include "runner/command/reading.h"

#include "base/name.h"
#include "base/time_unit.h"
#include "runner/command/numeral.h"
#include "runner/command/pattern.h"
#include "runner/command/regex_text.h"

#include <float.h>
#include <string.h>

struct parser {
    struct config *config;
    struct placeholders *placeholders;
    struct readings *readings;
    struct speedup_error *error;
};

const struct node *setting_find(const struct config *config, const struct node *implementation,
                                const char *key)
{
    const struct node *own = node_find(implementation, key);
    return own ? own : node_find(&config->root, key);
}

/* Each repetition compiles it again, with its own values. */
static bool try_regex(const struct parser *parser, const struct node *node, const char *key,
                      pattern_compiler *compile)
{
    const char *text = NULL;
    if (!node_text(node, key, &text, parser->error))
        return false;
    if (!text)
        return true;
    struct pattern pattern = {0};
    struct buffer regex = {0};
    const bool ok =
        (placeholders_expand_regex(parser->placeholders, text, "x", &regex, parser->error) &&
         compile(&pattern, key, buffer_text(&regex), parser->error)) ||
        NODE_BLAME(node, parser->error);
    pattern_free(&pattern);
    buffer_free(&regex);
    return ok;
}

static bool read_source(const struct parser *parser, struct reading *reading)
{
    static const char *const streams[] = {[SOURCE_STDOUT] = "stdout", [SOURCE_STDERR] = "stderr"};
    const struct node *from = node_find(reading->node, "from");
    if (!from)
        return true;
    if (!placeholders_scan(parser->placeholders, from, "from", parser->error))
        return false;
    const int stream = name_find(from->text, streams, SPEEDUP_COUNT(streams));
    reading->source = stream < 0 ? SOURCE_FILE : (enum source_kind)stream;
    reading->file = from->text;
    return *from->text || NODE_FAIL(from, parser->error, "from must be stdout, stderr or a file");
}

static bool read_take(struct reading *reading, struct speedup_error *error)
{
    static const char *const names[TAKE_SAME] = {"first", "last", "sum", "mean",
                                                 "min",   "max",  "all"};
    const struct node *node = node_find(reading->node, "take");
    const char *name = "";
    reading->has_take = node != NULL;
    if (!node) {
        const bool has_equals = node_find(reading->node, "equals");
        reading->take = reading->after ? TAKE_FIRST : has_equals ? TAKE_ALL : TAKE_SAME;
        return true;
    }
    if (!node_text(node, "take", &name, error))
        return false;
    const bool is_check = reading->kind == READING_CHECK;
    const int take = name_find(name, names, is_check ? TAKE_SAME : TAKE_ALL);
    if (take < 0)
        return NODE_FAIL(node, error, "take must be first, last, sum, mean, min%s, not '%.40s'",
                         is_check ? ", max or all" : " or max", name);
    reading->take = (enum take)take;
    return reading->regex || NODE_FAIL(node, error, "'take' needs a 'regex'");
}

/* What all kinds have in common. `keys` are those that a map may have. */
static struct reading *add_reading(const struct parser *parser, enum reading_kind kind,
                                   const struct node *node, const char *key,
                                   const char *const *keys)
{
    struct speedup_error *error = parser->error;
    if (parser->readings->count == MOST_READINGS) {
        (void)NODE_FAIL(node, error, "there are more checks and metrics than the limit of %d",
                        SPEEDUP_MAX_COLUMNS);
        return NULL;
    }
    const bool is_map = node->kind == NODE_MAP;
    struct reading *reading = &parser->readings->items[parser->readings->count++];
    *reading = (struct reading){.kind = kind,
                                .node = node,
                                .key = key,
                                .regex = is_map ? node_find(node, "regex") : node,
                                .after = node_find(node, "after"),
                                .column = -1,
                                .companion = -1};
    bool ok = (!is_map || node_check_keys(node, key, keys, name_count(keys), error)) &&
              try_regex(parser, reading->regex, key, pattern_compile) &&
              try_regex(parser, reading->after, "after", pattern_compile_marker) &&
              read_source(parser, reading) && read_take(reading, error) &&
              node_text(node_find(node, "unit"), "unit", &reading->unit, error);
    if (ok && !reading->regex && (kind != READING_CHECK || !reading->file))
        ok = NODE_FAIL(node, error, "%s needs a 'regex'%s", key,
                       kind == READING_CHECK ? ", or 'from' to compare all of that" : "");
    return ok ? reading : NULL;
}

static bool read_time(const struct parser *parser, const struct node *node)
{
    static const char *const keys[] = {"regex", "from", "after", "take", "unit", NULL};
    const struct reading *time = add_reading(parser, READING_TIME, node, "time", keys);
    return time &&
           (!time->unit || time_unit_named(time->unit) ||
            NODE_FAIL(node_find(node, "unit"), parser->error,
                      "the unit of a time must be s, ms, us, ns or min, not '%.40s'", time->unit));
}

static bool read_allowance(const struct parser *parser, struct reading *check)
{
    struct speedup_error *error = parser->error;
    const struct node *own = node_find(check->node, "tolerance");
    const struct node *absolute = node_find(check->node, "absolute");
    const struct node *tolerance = own ? own : node_find(&parser->config->root, "tolerance");
    const bool computes = check->take >= TAKE_SUM && check->take <= TAKE_MAX;
    struct numeral numeral;
    /* The config's tolerance is for the checks that can be numbers. */
    if (check->equals && !strchr(check->equals->text, '{') &&
        !(numeral_scan(check->equals->text, &numeral) && !*numeral.end))
        return (!own && !absolute && !computes) ||
               NODE_FAIL(check->equals, error, "with %s, equals must be a number, not '%s'",
                         computes ? "this 'take'" : "a tolerance", check->equals->text);
    check->is_numeric = tolerance || absolute || computes;
    return node_real(tolerance, "tolerance", 0, 1, &check->tolerance, error) &&
           node_real(absolute, "absolute", 0, DBL_MAX, &check->absolute, error);
}

static bool drops_group(const struct node *regex)
{
    const char *second = regex ? regex_find_second_group(regex->text) : NULL;
    return second && strcspn(second, "0123456789.[\\") < regex_symbol_length(second);
}

static bool read_check(const struct parser *parser, const struct node *node, const char *key)
{
    static const char *const keys[] = {"regex",  "from",      "after",    "take",
                                       "equals", "tolerance", "absolute", NULL};
    struct reading *check = key ? add_reading(parser, READING_CHECK, node, key, keys) : NULL;
    if (!check)
        return false;
    check->equals = node_find(node, "equals");
    check->drops_group = !check->equals && drops_group(check->regex);
    if (!check->regex && (check->equals || check->after))
        return NODE_FAIL(node, parser->error, "'%s' needs a 'regex'",
                         check->equals ? "equals" : "after");
    return (!check->equals ||
            placeholders_scan(parser->placeholders, check->equals, "equals", parser->error)) &&
           read_allowance(parser, check);
}

static bool read_checks(const struct parser *parser, const struct node *list)
{
    const size_t count = node_length(list);
    if (count > MOST_CHECKS)
        return NODE_FAIL(list, parser->error, "there are more checks than the limit of %d",
                         MOST_CHECKS);
    for (size_t i = 0; i < count; i++)
        if (!read_check(parser, node_item(list, i),
                        count == 1 ? "check"
                                   : arena_format(&parser->config->arena, parser->error,
                                                  "check number %zu", i + 1)))
            return false;
    return true;
}

static bool read_metric(const struct parser *parser, const struct node *entry)
{
    static const char *const keys[] = {"regex", "from", "after", "take", "unit", "better", NULL};
    struct reading *metric = add_reading(parser, READING_METRIC, entry, entry->key, keys);
    const struct node *better = node_find(entry, "better");
    const char *name = "";
    return metric && node_text(better, "better", &name, parser->error) &&
           (better_parse(name, &metric->better, parser->error) ||
            NODE_BLAME(better, parser->error));
}

/* Those of `map` that `replacing` does not have. */
static bool read_metrics(const struct parser *parser, const struct node *map,
                         const struct node *replacing)
{
    if (map && map->kind != NODE_MAP)
        return NODE_FAIL(map, parser->error, "metrics must be made of 'name: regex' entries");
    for (size_t i = 0; map && i < map->count; i++)
        if (!node_find(replacing, map->items[i].key) && !read_metric(parser, &map->items[i]))
            return false;
    return true;
}

bool readings_read(struct config *config, const struct node *implementation,
                   struct placeholders *placeholders, struct readings *readings,
                   struct speedup_error *error)
{
    const struct parser parser = {config, placeholders, readings, error};
    const struct node *time = setting_find(config, implementation, "time");
    const struct node *given_metrics = node_find(implementation, "metrics");
    return (!time || read_time(&parser, time)) &&
           read_checks(&parser, setting_find(config, implementation, "check")) &&
           read_metrics(&parser, node_find(&config->root, "metrics"), given_metrics) &&
           read_metrics(&parser, given_metrics, NULL);
}
