#include "runner/build/builder.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/name.h"
#include "results/format.h"
#include "runner/signals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Counted over all builders, since one experiment may overwrite the programs of another. */
static uint64_t builds_made;

struct builder {
    struct arena arena;
    struct hash_table keys; /* numbered as `builds` */
    struct build **builds;
    uint64_t uses;

    const char *root; /* of the builds' folders; NULL while there are none */
    const char *results;
    struct stored_builds stored;
};

bool builder_open(struct runner *runner, struct speedup_error *error)
{
    struct config *config = runner->config;
    if (!config_has_build(config))
        return true;
    runner->builder = arena_array(&config->arena, 1, sizeof *runner->builder, error);
    runner->needs_folder = true;
    return runner->builder != NULL;
}

bool builder_try_steps(const struct node *steps, struct placeholders *placeholders,
                       struct arena *arena, struct speedup_error *error)
{
    return build_command_line(steps, placeholders, arena, error) &&
           (!placeholders->uses_scratch ||
            NODE_FAIL(steps, error, "{scratch} lasts for one repetition; a build has {build}"));
}

bool builder_check(const struct runner *runner, struct speedup_error *error)
{
    struct file_list sources = {0};
    bool ok = sources_list(runner, &sources, error);
    arena_free(&sources.arena);
    for (size_t i = 0; ok && i < runner->workload->implementation_count; i++) {
        const struct node *steps = runner_program(runner, i)->build;
        ok = !steps || flag_lists_refuse_listed(runner, steps, error);
    }
    return ok;
}

/* `user` is the part of the config that names what the steps make. */
static void warn_of_clash(const struct runner *runner, const struct node *steps,
                          const struct node *user, struct buffer *lines)
{
    struct placeholders known = placeholders_of(runner->workload, true);
    const char *folder = known.names[known.threads + OWN_BUILD];
    if (name_find(folder, known.names, known.threads) < 0 && node_has_placeholder(steps, folder))
        return;
    const parameter_set unseen =
        placeholders_named_by(&known, steps) & ~placeholders_named_by(&known, user);
    for (size_t p = 0; p <= known.threads; p++) {
        if (parameter_set_has(unseen, p) &&
            (runner->lists[p].count > 1 || node_find(runner->config->derived, known.names[p]))) {
            node_warn(steps, lines,
                      "every value of %s would be built into the same file, which make would "
                      "take for up to date; have the build write to {build}",
                      known.names[p]);
            return;
        }
    }
}

void builder_add_warnings(const struct runner *runner, struct buffer *lines)
{
    const struct config *config = runner->config;
    if (config->program_count == 0)
        warn_of_clash(runner, config->shared.build, config_node(config, &config->workload), lines);
    for (size_t i = 0; i < config->program_count; i++)
        warn_of_clash(runner, config->programs[i].build, config->programs[i].run, lines);
}

bool builder_record_in(struct builder *builder, const char *folder, bool has_samples,
                       struct speedup_error *error)
{
    builder->results = arena_copy(&builder->arena, folder, error);
    return builder->results && (!has_samples || builds_read(folder, &builder->stored, error));
}

/* Builds go in the result folder, which a job's nodes share, and where a resumed run finds the same
 * paths. If its path needs quotes, make and shells would split it, so they go in TMPDIR. */
static const char *create_root(struct builder *builder, struct speedup_error *error)
{
    struct arena *arena = &builder->arena;
    const char *results = builder->results ? path_absolute(arena, builder->results, error) : "";
    if (!results)
        return NULL;
    if (word_is_plain(results) && !strpbrk(results, ":%=,")) {
        const char *root = path_join(arena, results, RESULTS_BUILD_FOLDER, error);
        return root && folder_remove(root, error) ? root : NULL;
    }
    char *root = path_temporary(arena, error);
    if (root && !mkdtemp(root)) {
        error_from_errno(error, "cannot create the folder %s", root);
        return NULL;
    }
    return root ? path_absolute(arena, root, error) : NULL;
}

/* While there are folders to remove, Ctrl-C must not simply end the process. */
static bool open_root(struct builder *builder, struct speedup_error *error)
{
    if (builder->root)
        return true;
    if (!signals_catch(error))
        return false;
    builder->root = create_root(builder, error);
    if (!builder->root)
        signals_release();
    return builder->root != NULL;
}

static bool evict_oldest(struct builder *builder, struct speedup_error *error)
{
    struct build *oldest = NULL;
    size_t count = 0;
    for (size_t i = 0; i < builder->keys.count; i++) {
        struct build *build = builder->builds[i];
        if (!build->is_made || build->is_kept || build->cause)
            continue;
        count++;
        oldest = !oldest || build->last_use < oldest->last_use ? build : oldest;
    }
    if (count < MOST_CACHED_BUILDS)
        return true;
    oldest->is_made = false;
    return folder_remove(oldest->folder, error);
}

static bool make(struct runner *runner, struct build *build, struct speedup_error *error)
{
    struct builder *builder = runner->builder;
    if (!open_root(builder, error) || !evict_oldest(builder, error))
        return false;
    build->folder = path_join(&builder->arena, builder->root, build->record.cells[BUILD_ID], error);
    build->checked_after = ++builds_made;
    *placeholders_own(&runner->placeholders, OWN_BUILD) = build->folder;
    build->is_made = build->folder && build_make(runner, &builder->arena, build, error);
    return build->is_made && (!build->cause || folder_remove(build->folder, error));
}

static bool require_as_before(struct runner *runner, const struct stored_build *earlier,
                              const struct build *build, struct speedup_error *error)
{
    if (build->cause)
        speedup_set_error(error, NULL, false, "`%.120s` worked before, and now %s",
                          build->record.cells[BUILD_COMMAND], build->cause);
    else if (build_require_same(earlier, &build->record, error))
        return true;
    runner->has_refused = true;
    return FAIL_WITHIN(error, "cannot resume %s: ", runner->builder->results);
}

static bool record(struct runner *runner, struct build *build, struct speedup_error *error)
{
    struct builder *builder = runner->builder;
    const struct stored_build *earlier =
        builds_find(&builder->stored, build->record.cells[BUILD_ID]);
    build->is_recorded =
        earlier && build_succeeded(earlier)
            ? require_as_before(runner, earlier, build, error)
            : folder_create(path_in(builder->results, RESULTS_LOG_FOLDER).text, error) &&
                  file_write_in(builder->results, build->log, &build->output, error) &&
                  builds_put(&builder->stored, &build->record, error) &&
                  builds_write(builder->results, &builder->stored, error);
    return build->is_recorded;
}

static struct build *add_build(struct builder *builder, const struct node *steps, const char *owner,
                               const char *key, struct speedup_error *error)
{
    struct arena *arena = &builder->arena;
    size_t number = 0;
    size_t count = builder->keys.count;
    struct build *build = arena_array(arena, 1, sizeof *build, error);
    const char *id = arena_format(arena, error, "build-%016" PRIx64, hash_bytes(key, strlen(key)));
    const char *log = id ? arena_format(arena, error, RESULTS_LOG_FOLDER "/%s.log", id) : NULL;
    if (!build || !log || !ARENA_APPEND(arena, builder->builds, count, build, error) ||
        !hash_table_add(&builder->keys, key, strlen(key), &number, error))
        return NULL;
    const char *line = (const char *)hash_table_key(&builder->keys, number) + strlen(owner) + 1;
    *build = (struct build){steps, {{id, owner, line}}, .log = log};
    return build;
}

/* Builds are told apart by their commands, which hold the values that they name. */
static struct build *find_build(struct runner *runner, const struct program_config *program,
                                struct speedup_error *error)
{
    struct builder *builder = runner->builder;
    const char *owner = program->build == runner->config->shared.build ? "" : program->name;
    const char *line =
        build_command_line(program->build, &runner->placeholders, &runner->scratch, error);
    const char *key = line ? arena_format(&runner->scratch, error, "%s %s", owner, line) : NULL;
    size_t number = 0;
    if (!key)
        return NULL;
    return hash_table_find(&builder->keys, key, strlen(key), &number)
               ? builder->builds[number]
               : add_build(builder, program->build, owner, key, error);
}

bool builder_provide(struct runner *runner, const struct repetition *repetition, bool keeps,
                     struct speedup_error *error)
{
    struct builder *builder = runner->builder;
    const struct program_config *program = runner_program(runner, repetition->implementation);
    runner->build = NULL;
    runner->placeholders = placeholders_of(runner->workload, program->build);
    placeholders_bind(&runner->placeholders, repetition->values, repetition->threads,
                      runner->config->seed);
    if (!program->build)
        return true;
    struct build *build = find_build(runner, program, error);
    if (!build || (!build->is_made && !make(runner, build, error)) ||
        (builder->results && !build->is_recorded && !record(runner, build, error)))
        return false;
    if (build->is_recorded)
        buffer_free(&build->output);
    *placeholders_own(&runner->placeholders, OWN_BUILD) = build->folder;
    if (!build->cause && build->checked_after != builds_made &&
        !products_verify(runner, build, error))
        return false;
    build->checked_after = builds_made;
    build->last_use = ++builder->uses;
    build->is_kept |= keeps;
    runner->build = build;
    return true;
}

void builder_clear(struct builder *builder)
{
    if (!builder || !builder->root)
        return;
    struct speedup_error ignored; /* what cannot be removed costs space, but no result */
    (void)folder_remove(builder->root, &ignored);
    builder->root = NULL;
    for (size_t i = 0; i < builder->keys.count; i++)
        builder->builds[i]->is_made = builder->builds[i]->cause != NULL;
    signals_release();
}

void builder_close(struct builder *builder)
{
    if (!builder)
        return;
    builder_clear(builder);
    for (size_t i = 0; i < builder->keys.count; i++)
        buffer_free(&builder->builds[i]->output);
    builds_free(&builder->stored);
    hash_table_free(&builder->keys);
    arena_free(&builder->arena);
}
