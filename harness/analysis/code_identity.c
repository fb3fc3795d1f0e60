/* Compares the programs, scripts and builds that two result folders record. */
#include "analysis/stored.h"

#include "base/file.h"
#include "base/hash.h"
#include "config/node.h"
#include "results/builds.h"
#include "results/checksums.h"

#include <string.h>

/* The digests are sums, so that the order of rows does not matter. */
struct code_digest {
    struct stored_builds builds;
    bool lists_sources; /* whose checksums then stand in for those of what was built */
    uint64_t files, commands;
    bool is_known, has_failed_build, builds_in_place;
};

static uint64_t hash_text(const char *text)
{
    return hash_bytes(text, strlen(text));
}

/* A build's source is left out, as the build's checksum counts: a comment changes no program. */
static void add_input(struct code_digest *code, struct checksum input)
{
    for (size_t i = 0; !code->lists_sources && i < code->builds.ids.count; i++)
        if (strstr(code->builds.items[i].cells[BUILD_COMMAND], input.file))
            return;
    code->files += hash_bytes(&input.crc, sizeof input.crc);
    code->is_known = true;
}

static bool read_code(const struct stored_experiment *stored, struct code_digest *code,
                      struct speedup_error *error)
{
    code->lists_sources = stored->config.sources != NULL;
    if (!builds_read(stored->folder, &code->builds, error))
        return false;
    for (size_t i = 0; i < code->builds.ids.count; i++) {
        const struct stored_build *build = &code->builds.items[i];
        code->files += hash_text(build->cells[BUILD_CHECKSUM]);
        code->commands += hash_text(build->cells[BUILD_COMMAND]);
        code->is_known = true;
        code->has_failed_build |= !build_succeeded(build);
        code->builds_in_place |= !strstr(build->cells[BUILD_COMMAND], "{build}");
    }
    struct arena arena = {0};
    struct checksums inputs = {0};
    const bool ok =
        checksums_read(path_in(stored->folder, RESULTS_INPUTS_FILE).text, &arena, &inputs, error);
    for (size_t i = 0; i < inputs.count; i++)
        add_input(code, inputs.items[i]);
    arena_free(&arena);
    return ok;
}

static bool run_same_commands(const struct config *first, const struct config *other)
{
    for (size_t i = 0; i < first->program_count; i++) {
        const struct program_config *a = &first->programs[i];
        const struct program_config *b = config_program(other, a->name);
        if (!node_is_same(a->run, b->run) || !node_is_same(a->environment, b->environment) ||
            !node_is_same(a->grid, b->grid) || !node_is_same(a->block, b->block) ||
            !node_is_same(a->shared_bytes, b->shared_bytes))
            return false;
    }
    return node_is_same(first->arguments_node, other->arguments_node) &&
           first->is_cold == other->is_cold;
}

static bool lacks_a_build(const struct code_digest *code, const struct code_digest *other)
{
    for (size_t i = 0; i < other->builds.ids.count; i++)
        if (!builds_find(&code->builds, other->builds.items[i].cells[BUILD_ID]))
            return true;
    return false;
}

bool stored_compare_code(const struct stored_experiment *first,
                         const struct stored_experiment *other, enum code_identity *identity,
                         struct speedup_error *error)
{
    *identity = CODE_DIFFERENT;
    if (config_is_built_in(&first->config) || !run_same_commands(&first->config, &other->config))
        return true;
    struct code_digest a = {0};
    struct code_digest b = {0};
    const bool ok = read_code(first, &a, error) && read_code(other, &b, error);
    if (stored_are_paired(first, other) && a.builds_in_place && b.builds_in_place &&
        lacks_a_build(&b, &a) && strcmp(first->config.folder, other->config.folder) == 0 &&
        strcmp(first->config.workload, other->config.workload) == 0)
        *identity = CODE_SHARED;
    else if (a.is_known && !a.has_failed_build && a.files == b.files &&
             (!a.lists_sources || a.commands == b.commands))
        *identity = CODE_IDENTICAL;
    builds_free(&a.builds);
    builds_free(&b.builds);
    return ok;
}
