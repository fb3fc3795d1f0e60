#include "config/config.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/name.h"
#include "base/number.h"
#include "config/yaml_read.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { DEFAULT_REPEATS = 5, MAX_REPEATS = 1000000, LONGEST_NAME = 100 };

static const char *const keys[] = {
    "name",     "title",     "workload",    "repeats", "seed",          "implementations",
    "baseline", "reference", "max_seconds", "timeout", "oversubscribe", "params",
    "figures",  "tables",    "published",   "folder",  "tuning",        "time",
    "check",    "tolerance",
};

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

static bool apply_override(struct config *config, const char *assignment,
                           struct speedup_error *error)
{
    struct arena *arena = &config->arena;
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return SPEEDUP_FAIL(error, "--set %s: expected KEY=VALUE", assignment);
    const char *source = arena_format(arena, error, "--set %.80s", assignment);
    const char *key = arena_copy_part(arena, assignment, (size_t)(equals - assignment), error);
    struct node entry;
    if (!source || !key || !read_override_value(config, equals + 1, source, &entry, error))
        return false;

    entry.key = key;
    if (name_find(key, keys, SPEEDUP_COUNT(keys)) >= 0)
        return node_put(arena, &config->root, &entry, error);

    static const char prefix[] = "params.";
    if (strncmp(key, prefix, sizeof prefix - 1) == 0)
        entry.key += sizeof prefix - 1;
    const struct node *existing = node_find(&config->root, "params");
    struct node params = {.kind = NODE_MAP, .key = "params", .source = source};
    if (existing && existing->kind != NODE_MAP)
        return true; /* refused by read_keys */
    if (existing)
        params = *existing;
    return node_put(arena, &params, &entry, error) &&
           node_put(arena, &config->root, &params, error);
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

static bool read_seed(struct config *config, struct speedup_error *error)
{
    const struct node *node = node_find(&config->root, "seed");
    const char *text = "1";
    return node_text(node, "seed", &text, error) &&
           (number_parse_unsigned(text, &config->seed) ||
            NODE_FAIL(node, error, "seed must be a whole number from 0 to %" PRIu64 ", not '%s'",
                      UINT64_MAX, text));
}

static bool read_keys(struct config *config, struct speedup_error *error)
{
    const struct node *root = &config->root;
    const struct node *params = node_find(root, "params");
    if (params && params->kind != NODE_MAP)
        return NODE_FAIL(params, error, "params must be made of 'name: value' entries");
    if (!node_find(root, "workload"))
        return NODE_FAIL(root, error, "the key 'workload' is missing");

    config->repeats = DEFAULT_REPEATS;
    return node_text(node_find(root, "title"), "title", &config->title, error) &&
           node_text(node_find(root, "workload"), "workload", &config->workload, error) &&
           node_text(node_find(root, "baseline"), "baseline", &config->baseline, error) &&
           node_text(node_find(root, "published"), "published", &config->published, error) &&
           node_integer(node_find(root, "repeats"), "repeats", 1, MAX_REPEATS, &config->repeats,
                        error) &&
           node_real(node_find(root, "max_seconds"), "max_seconds", 1e-9, 1e9, &config->max_seconds,
                     error) &&
           node_real(node_find(root, "timeout"), "timeout", 1e-3, 1e9, &config->timeout, error) &&
           node_boolean(node_find(root, "oversubscribe"), "oversubscribe", &config->oversubscribe,
                        error) &&
           read_seed(config, error);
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
    if (!node_check_keys(&config->root, "a config", keys, SPEEDUP_COUNT(keys), error))
        return false;
    for (size_t i = 0; overrides && i < overrides->count; i++)
        if (!apply_override(config, overrides->assignments[i], error))
            return false;
    return read_keys(config, error) && read_name(config, path, error) &&
           read_folder(config, path, error);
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
