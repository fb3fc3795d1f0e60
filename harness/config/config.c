#include "config/config.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/name.h"
#include "base/number.h"
#include "config/expression.h"
#include "config/yaml_read.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_NAME = 100 };

enum key_type {
    KEY_NODE,
    KEY_TEXT,
    KEY_FILE_NAME,
    KEY_BOOLEAN,
    KEY_INTEGER,
    KEY_REAL,
    KEY_PERCENT,
    KEY_INCHES,
    KEY_SEED
};

struct config_key {
    const char *name;

    size_t offset; /* of its field in a config */
    double minimum, maximum;
    const char *default_value; /* NULL leaves the field zero */
    const char *workload;      /* the only one that takes the key; NULL for all */
    enum key_type type;        /* a KEY_NODE has no field: whoever needs it reads its node */
    bool yields; /* newer than the first release, so in --set a parameter of this name wins */
};

#define FIELD(key, key_type) \
    .name = #key, .type = (key_type), .offset = offsetof(struct config, key)

static const struct config_key keys[] = {
    {.name = "name"},
    {FIELD(title, KEY_TEXT)},
    {FIELD(workload, KEY_TEXT)},
    {FIELD(repeats, KEY_INTEGER), .minimum = 1, 1e6, "5"},
    {FIELD(seed, KEY_SEED), .default_value = "1"},
    {.name = "implementations"},
    {.name = "baseline"},
    {.name = "reference"},
    {FIELD(max_seconds, KEY_REAL), .minimum = 1e-9, 1e9},
    {FIELD(timeout, KEY_REAL), .minimum = 1e-3, 1e9},
    {FIELD(oversubscribe, KEY_BOOLEAN)},
    {.name = "params"},
    {.name = "figures"},
    {.name = "tables"},
    {FIELD(published, KEY_TEXT)},
    {.name = "folder"},
    {FIELD(duration, KEY_REAL), .minimum = 0, 1e9, .yields = true},
    {FIELD(precision, KEY_PERCENT), .minimum = 1e-6, 100, .yields = true},
    {FIELD(max_repeats, KEY_INTEGER), .minimum = 1, 1e6, "100", .yields = true},
    {FIELD(warmups, KEY_INTEGER), .minimum = 0, 1e6, "1", .yields = true},
    {"derived", .yields = true},
    {"where", .yields = true},
    {"scaling", .yields = true},
    {"search", .yields = true},
    {FIELD(suite, KEY_FILE_NAME), .yields = true},
    {FIELD(energy, KEY_BOOLEAN), .yields = true},
    {FIELD(figure_width, KEY_INCHES), .minimum = NARROWEST_FIGURE, WIDEST_FIGURE, .yields = true},
    {FIELD(bare, KEY_BOOLEAN), .yields = true},
    {"build", .yields = true},
    {"sources", .yields = true},
    {"tuning", .workload = COMMAND_WORKLOAD},
    {"time", .workload = COMMAND_WORKLOAD},
    {"check", .workload = COMMAND_WORKLOAD},
    {"tolerance", .workload = COMMAND_WORKLOAD},
    {"metrics", .workload = COMMAND_WORKLOAD, .yields = true},
    {"before", .workload = COMMAND_WORKLOAD, .yields = true},
    {"stdin", .workload = COMMAND_WORKLOAD, .yields = true},
    {"exit", .workload = COMMAND_WORKLOAD, .yields = true},
};

static bool find_key(const char *name, const struct config_key **key, struct speedup_error *error)
{
    size_t position = 0;
    const bool ok = name_require_row("key", name, strlen(name), NAME_TABLE(keys), &position, error);
    *key = &keys[position];
    return ok;
}

bool config_key_outranks(const char *name)
{
    const struct config_key *key = NULL;
    struct speedup_error unknown;
    return find_key(name, &key, &unknown) && !key->yields;
}

/* Moves *text past the prefix, if it starts with that. */
static bool skip_prefix(const char **text, const char *prefix)
{
    const bool has_prefix = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += has_prefix ? strlen(prefix) : 0;
    return has_prefix;
}

static bool read_override_value(struct config *config, const char *text, const char *source,
                                struct node *value, struct speedup_error *error)
{
    /* The shell has removed the quotes that YAML would need around a regex or a path with a #. */
    if (*text && !strchr("[{\"'", *text) && strpbrk(text, ":#*&!%@`|>")) {
        *value = (struct node){.kind = NODE_SCALAR, .source = source};
        value->text = arena_copy(&config->arena, text, error);
        return value->text != NULL;
    }
    return yaml_read(&config->arena, text, source, false, value, error);
}

/* `entry` is left with the whole KEY as its key. */
static bool read_override(struct config *config, const char *assignment, struct node *entry,
                          struct speedup_error *error)
{
    struct arena *arena = &config->arena;
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return SPEEDUP_FAIL(error, "--set %s: expected KEY=VALUE", assignment);
    const char *source = arena_format(arena, error, "--set %.80s", assignment);
    const char *key = arena_copy_part(arena, assignment, (size_t)(equals - assignment), error);
    if (!source || !key || !read_override_value(config, equals + 1, source, entry, error))
        return false;
    entry->key = key;
    return true;
}

static bool put_parameter(struct config *config, const struct node *entry,
                          struct speedup_error *error)
{
    const struct node *existing = node_find(&config->root, "params");
    struct node params = {.kind = NODE_MAP, .key = "params", .source = entry->source};
    if (existing && existing->kind != NODE_MAP)
        return true; /* refused by read_keys */
    if (existing)
        params = *existing;
    return node_put(&config->arena, &params, entry, error) &&
           node_put(&config->arena, &config->root, &params, error);
}

static bool is_parameter(struct config *config, const struct config_overrides *overrides,
                         const char *name)
{
    return node_find(node_find(&config->root, "params"), name) ||
           (overrides->is_parameter && overrides->is_parameter(config, name, overrides->builtins));
}

/* Whether a name is a key that yields takes the workload to tell, so those names come second. */
static bool apply_overrides(struct config *config, const struct config_overrides *overrides,
                            bool takes_yielding, struct speedup_error *error)
{
    for (size_t i = 0; overrides && i < overrides->count; i++) {
        struct node entry;
        if (!read_override(config, overrides->assignments[i], &entry, error))
            return false;
        const bool must_be_key = skip_prefix(&entry.key, "keys.");
        const bool must_be_parameter = !must_be_key && skip_prefix(&entry.key, "params.");
        const struct config_key *key = NULL;
        const bool is_known = find_key(entry.key, &key, error);
        if (must_be_key && !is_known)
            return NODE_BLAME(&entry, error);
        if ((is_known && key->yields) != takes_yielding)
            continue;
        const bool is_key =
            must_be_key || (is_known && !must_be_parameter &&
                            !(key->yields && is_parameter(config, overrides, entry.key)));
        if (!(is_key ? node_put(&config->arena, &config->root, &entry, error)
                     : put_parameter(config, &entry, error)))
            return false;
    }
    return true;
}

/* The name becomes a folder beside the files that describe the whole run. */
static bool check_name(const char *name, const struct node *place, struct speedup_error *error)
{
    static const char *const taken[] = {"machine.csv", "index.html", "shards"};
    bool is_plain = *name && *name != '.' && strlen(name) <= LONGEST_NAME &&
                    name_find(name, taken, SPEEDUP_COUNT(taken)) < 0;
    for (const char *next = name; *next; next++)
        is_plain = is_plain && *next != '/' && *next != '\\' && !iscntrl((unsigned char)*next);
    return is_plain ||
           NODE_FAIL(place, error,
                     "name '%.120s' cannot be a folder: use up to %d characters, with no slash "
                     "and no dot at the start, and not machine.csv, index.html or shards",
                     name, LONGEST_NAME);
}

static bool read_name(struct config *config, const char *path, struct speedup_error *error)
{
    const char *file = path_name(path);
    const char *dot = strrchr(file, '.');
    config->name =
        arena_copy_part(&config->arena, file, dot ? (size_t)(dot - file) : strlen(file), error);
    const struct node *node = node_find(&config->root, "name");
    return config->name && node_text(node, "name", &config->name, error) &&
           check_name(config->name, node ? node : &config->root, error);
}

static bool read_folder(struct config *config, const char *path, struct speedup_error *error)
{
    struct arena *arena = &config->arena;
    const char *beside = path_folder(arena, path, error);
    const char *named = NULL;
    config->folder = beside ? path_absolute(arena, beside, error) : NULL;
    if (!config->folder || !node_text(node_find(&config->root, "folder"), "folder", &named, error))
        return false;
    if (named)
        config->folder = path_join(arena, config->folder, named, error);
    return config->folder != NULL;
}

static bool read_percent(struct config *config, const struct node *node,
                         const struct config_key *key, double *value, struct speedup_error *error)
{
    struct node number = *node;
    if (node->kind == NODE_SCALAR) {
        size_t length = strlen(node->text);
        length -= length > 0 && node->text[length - 1] == '%';
        length -= length > 0 && node->text[length - 1] == ' ';
        number.text = arena_copy_part(&config->arena, node->text, length, error);
        if (!number.text)
            return false;
    }
    return node_real(&number, key->name, key->minimum, key->maximum, value, error);
}

static bool read_key(struct config *config, const struct config_key *key,
                     struct speedup_error *error)
{
    const struct node fallback = {.kind = NODE_SCALAR, .text = key->default_value};
    const struct node *node = node_find(&config->root, key->name);
    if (!node && !key->default_value)
        return true;
    node = node ? node : &fallback;
    void *field = (char *)config + key->offset;
    const char *text = NULL;
    switch (key->type) {
    case KEY_TEXT:
        return node_text(node, key->name, field, error);
    case KEY_FILE_NAME:
        return node_file_name(node, key->name, field, error);
    case KEY_BOOLEAN:
        return node_boolean(node, key->name, field, error);
    case KEY_INTEGER:
        return node_integer(node, key->name, (int64_t)key->minimum, (int64_t)key->maximum, field,
                            error);
    case KEY_REAL:
        return node_real(node, key->name, key->minimum, key->maximum, field, error);
    case KEY_PERCENT:
        return read_percent(config, node, key, field, error);
    case KEY_INCHES:
        return node_inches(node, key->name, key->minimum, key->maximum, field, error);
    case KEY_SEED:
        return node_text(node, key->name, &text, error) &&
               (number_parse_unsigned(text, field) ||
                NODE_FAIL(node, error, "%s must be a whole number from 0 to %" PRIu64 ", not '%s'",
                          key->name, UINT64_MAX, text));
    default:
        return true;
    }
}

static bool check_keys(const struct node *root, struct speedup_error *error)
{
    if (root->kind != NODE_MAP)
        return NODE_FAIL(root, error, "a config must be made of 'key: value' entries");
    const struct config_key *key = NULL;
    for (size_t i = 0; i < root->count; i++)
        if (!find_key(root->items[i].key, &key, error))
            return NODE_BLAME(&root->items[i], error);
    return true;
}

bool config_refuse_foreign_keys(const struct config *config, struct speedup_error *error)
{
    for (const struct config_key *key = keys; key < keys + SPEEDUP_COUNT(keys); key++) {
        const struct node *node = node_find(&config->root, key->name);
        if (node && key->workload && strcmp(key->workload, config->workload) != 0)
            return NODE_FAIL(node, error, "'%s' is only for workload: %s", key->name,
                             key->workload);
    }
    return true;
}

static bool read_keys(struct config *config, bool takes_yielding, struct speedup_error *error)
{
    const struct node *root = &config->root;
    const struct node *params = node_find(root, "params");
    if (params && params->kind != NODE_MAP)
        return NODE_FAIL(params, error, "params must be made of 'name: value' entries");
    if (!node_find(root, "workload"))
        return NODE_FAIL(root, error, "the key 'workload' is missing");

    for (size_t i = 0; i < SPEEDUP_COUNT(keys); i++)
        if (keys[i].yields == takes_yielding && !read_key(config, &keys[i], error))
            return false;
    return true;
}

/* What both the plan and the analysis need to know of the keys that have several forms. */
static bool read_study(struct config *config, struct speedup_error *error)
{
    static const char *const scalings[] = {"strong", "weak"};
    const struct node *baseline = node_find(&config->root, "baseline");
    const struct node *scaling = node_find(&config->root, "scaling");
    const char *name = scalings[0];
    size_t position = 0;
    config->derived = node_find(&config->root, "derived");
    if (config->derived && config->derived->kind != NODE_MAP)
        return NODE_FAIL(config->derived, error,
                         "derived must be made of 'name: expression' entries");
    if (baseline && baseline->kind == NODE_MAP) {
        config->baseline_values = baseline;
        for (size_t i = 0; i < baseline->count; i++)
            if (!node_text(&baseline->items[i], baseline->items[i].key, &name, error))
                return false;
        baseline = node_find(baseline, "implementation");
        name = scalings[0];
    }
    if (!node_text(baseline, "baseline", &config->baseline, error) ||
        !node_text(scaling, "scaling", &name, error))
        return false;
    if (!name_require("scaling", name, scalings, SPEEDUP_COUNT(scalings), &position, error))
        return NODE_BLAME(scaling, error);
    config->is_weak = position == 1;
    return true;
}

bool workload_is_plugin(const char *name)
{
    const size_t length = strlen(name);
    return strchr(name, '/') || (length > 3 && strcmp(name + length - 3, ".so") == 0);
}

bool config_is_built_in(const struct config *config)
{
    return !workload_is_plugin(config->workload) && strcmp(config->workload, COMMAND_WORKLOAD) != 0;
}

bool config_sets_processors(const struct config *config, const char *parameter)
{
    const struct node *map = node_find(&config->root, "implementations");
    const struct node *derived = config->derived;
    /* From the last derived parameter back, as each depends only on those before it. */
    bool sets[YAML_MAX_KEYS] = {false};
    for (size_t i = derived ? derived->count : 0;; i--) {
        const char *name = i > 0 ? derived->items[i - 1].key : parameter;
        bool found = false;
        for (size_t j = 0; map && j < map->count; j++)
            found = found || expression_mentions(node_find(&map->items[j], "processors"), name);
        for (size_t j = i; derived && j < derived->count; j++)
            found = found || (sets[j] && expression_mentions(&derived->items[j], name));
        if (i == 0)
            return found;
        sets[i - 1] = found;
    }
}

const struct node *config_program_key(const struct config *config, const char *implementation,
                                      const char *key)
{
    const struct node *own =
        node_find(node_find(node_find(&config->root, "implementations"), implementation), key);
    return own ? own : node_find(&config->root, key);
}

bool config_has_metrics(const struct config *config)
{
    const struct node *map = node_find(&config->root, "implementations");
    for (size_t i = 0; map && i < map->count; i++)
        if (node_find(&map->items[i], "metrics"))
            return true;
    return node_find(&config->root, "metrics");
}

bool config_parse_document(const char *text, const char *path, size_t document,
                           const struct config_overrides *overrides, struct config *config,
                           struct speedup_error *error)
{
    *config = (struct config){0};
    const char *source = arena_copy(&config->arena, path, error);
    struct node documents;
    if (!source || !yaml_read_all(&config->arena, text, source, true, &documents, error))
        return false;
    if (document >= documents.count)
        return NODE_FAIL(&documents, error, "the config is empty");
    config->root = documents.items[document];
    config->has_next = document + 1 < documents.count;
    return check_keys(&config->root, error) && apply_overrides(config, overrides, false, error) &&
           read_keys(config, false, error) && read_name(config, path, error) &&
           read_folder(config, path, error) && apply_overrides(config, overrides, true, error) &&
           read_keys(config, true, error) && read_study(config, error) &&
           search_settings_read(node_find(&config->root, "search"), &config->search, error);
}

bool config_parse(const char *text, const char *path, const struct config_overrides *overrides,
                  struct config *config, struct speedup_error *error)
{
    return config_parse_document(text, path, 0, overrides, config, error);
}

bool config_load(const char *path, const struct config_overrides *overrides, struct config *config,
                 struct speedup_error *error)
{
    *config = (struct config){0};
    struct buffer text = {0};
    const bool ok = encoding_read_file(path, YAML_MAX_BYTES, &text, error) &&
                    config_parse(buffer_text(&text), path, overrides, config, error);
    buffer_free(&text);
    return ok;
}

bool config_put(struct config *config, const char *key, const char *text,
                struct speedup_error *error)
{
    struct node entry = {.key = key, .source = config->root.source};
    if (text) {
        entry.kind = NODE_SCALAR;
        entry.is_quoted = yaml_is_null(text);
        entry.text = arena_copy(&config->arena, text, error);
        if (!entry.text)
            return false;
    }
    return node_put(&config->arena, &config->root, &entry, error);
}

void config_free(struct config *config)
{
    arena_free(&config->arena);
    *config = (struct config){0};
}
