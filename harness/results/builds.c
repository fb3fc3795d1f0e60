#include "results/builds.h"

#include "base/file.h"
#include "model/status.h"
#include "results/format.h"
#include "results/legacy.h"
#include "results/sheet.h"

#include <string.h>

static const char *const field_names[BUILD_FIELDS] = {
    "build", "implementation", "command", "compiler", "status", "seconds", "checksum", "program",
};

const struct stored_build *builds_find(const struct stored_builds *builds, const char *id)
{
    size_t number = 0;
    return hash_table_find(&builds->ids, id, strlen(id), &number) ? &builds->items[number] : NULL;
}

bool builds_put(struct stored_builds *builds, const struct stored_build *build,
                struct speedup_error *error)
{
    struct arena *arena = &builds->ids.arena;
    struct stored_build copy;
    for (size_t i = 0; i < BUILD_FIELDS; i++) {
        copy.cells[i] = arena_copy(arena, build->cells[i], error);
        if (!copy.cells[i])
            return false;
    }
    const char *id = copy.cells[BUILD_ID];
    size_t number = 0;
    if (!hash_table_find(&builds->ids, id, strlen(id), &number) &&
        !(arena_grow(arena, (void *)&builds->items, builds->ids.count, sizeof copy, error) &&
          hash_table_add(&builds->ids, id, strlen(id), &number, error)))
        return false;
    builds->items[number] = copy;
    return true;
}

static bool read_row(void *context, struct sheet *sheet, struct speedup_error *error)
{
    struct stored_builds *builds = context;
    struct stored_build build;
    for (size_t i = 0; i < BUILD_FIELDS; i++)
        build.cells[i] = sheet_text(sheet, (int)i);
    const char *id = build.cells[BUILD_ID];
    if (!*id)
        return SPEEDUP_FAIL(error, "%s is empty", field_names[BUILD_ID]);
    if (builds_find(builds, id))
        return SPEEDUP_FAIL(error, "'%.200s' appears twice", id);
    return builds_put(builds, &build, error);
}

bool builds_parse(struct buffer *bytes, const char *name, struct stored_builds *builds,
                  struct speedup_error *error)
{
    struct sheet sheet =
        sheet_of_fields(field_names, BUILD_FIELDS, BUILD_PROGRAM, read_row, builds);
    return sheet_parse(bytes, name, &sheet, error);
}

bool builds_read(const char *folder, struct stored_builds *builds, struct speedup_error *error)
{
    struct buffer bytes = {0};
    const struct path path = path_in(folder, RESULTS_BUILDS_FILE);
    const bool ok =
        !file_exists(path.text) ||
        (file_read(path.text, BUILDS_MAX_BYTES, &bytes, error) &&
         legacy_decode(&bytes, path.text, error) && builds_parse(&bytes, path.text, builds, error));
    buffer_free(&bytes);
    return ok;
}

static void add_row(const char *const *cells, struct buffer *text)
{
    for (size_t i = 0; i < BUILD_FIELDS; i++)
        csv_add_text(text, cells[i]);
    csv_end_row(text);
}

void builds_format(const struct stored_builds *builds, struct buffer *text)
{
    add_row(field_names, text);
    for (size_t i = 0; i < builds->ids.count; i++)
        add_row(builds->items[i].cells, text);
}

bool builds_write(const char *folder, const struct stored_builds *builds,
                  struct speedup_error *error)
{
    struct buffer text = {0};
    builds_format(builds, &text);
    const bool ok =
        builds->ids.count == 0 || file_write_in(folder, RESULTS_BUILDS_FILE, &text, error);
    buffer_free(&text);
    return ok;
}

bool build_succeeded(const struct stored_build *build)
{
    return strcmp(build->cells[BUILD_STATUS], status_names[STATUS_OK]) == 0;
}

bool build_require_same(const struct stored_build *there, const struct stored_build *here,
                        struct speedup_error *error)
{
    if (strcmp(there->cells[BUILD_CHECKSUM], here->cells[BUILD_CHECKSUM]) == 0)
        return true;
    return SPEEDUP_FAIL(error,
                        "what the build `%.120s` makes has changed. If no source or compiler has, "
                        "it gives other bytes each time: list its `sources` in the config",
                        here->cells[BUILD_COMMAND]);
}

bool builds_join(struct stored_builds *all, const char *folder, struct speedup_error *error)
{
    struct stored_builds shard = {0};
    bool ok = builds_read(folder, &shard, error);
    for (size_t i = 0; ok && i < shard.ids.count; i++) {
        const struct stored_build *build = &shard.items[i];
        const struct stored_build *known = builds_find(all, build->cells[BUILD_ID]);
        if (!known || !build_succeeded(known))
            ok = builds_put(all, build, error);
        else if (build_succeeded(build))
            ok = build_require_same(known, build, error);
    }
    builds_free(&shard);
    return ok;
}

/* Adds each program that more than one command made to `shared`. */
static bool find_shared_programs(const struct stored_builds *builds, struct hash_table *shared,
                                 struct speedup_error *error)
{
    struct hash_table programs = {0};
    const char **commands =
        arena_array(&programs.arena, builds->ids.count, sizeof *commands, error);
    bool ok = commands != NULL;
    for (size_t i = 0; ok && i < builds->ids.count; i++) {
        const char *program = builds->items[i].cells[BUILD_PROGRAM];
        const char *command = builds->items[i].cells[BUILD_COMMAND];
        size_t number = 0;
        ok = hash_table_add(&programs, program, strlen(program), &number, error);
        if (ok && *program && commands[number] && strcmp(commands[number], command) != 0)
            ok = hash_table_intern(shared, program, error) != NULL;
        commands[number] = command;
    }
    hash_table_free(&programs);
    return ok;
}

bool builds_flag_same_programs(const char *folder, struct samples *samples,
                               struct speedup_error *error)
{
    struct stored_builds builds = {0};
    struct hash_table shared = {0};
    const bool ok =
        builds_read(folder, &builds, error) && find_shared_programs(&builds, &shared, error);
    for (size_t i = 0; ok && shared.count > 0 && i < samples->case_count; i++) {
        const struct stored_build *build = builds_find(&builds, samples->cases[i].build_id);
        const char *program = build ? build->cells[BUILD_PROGRAM] : "";
        if (hash_table_has(&shared, program))
            samples->cases[i].flags |= FLAG_SAME_PROGRAM;
    }
    hash_table_free(&shared);
    builds_free(&builds);
    return ok;
}

void builds_free(struct stored_builds *builds)
{
    hash_table_free(&builds->ids);
    *builds = (struct stored_builds){0};
}
