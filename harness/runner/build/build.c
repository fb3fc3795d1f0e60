#include "runner/build/build.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/name.h"
#include "base/words.h"
#include "runner/build/flag_lists.h"
#include "runner/build/products.h"
#include "runner/build/recipe.h"
#include "runner/build/sources.h"
#include "runner/build/step.h"
#include "runner/signals.h"

#include <inttypes.h>
#include <string.h>

struct making {
    const struct runner *runner;
    struct arena *arena;
    struct placeholders placeholders;
    struct build *build;
    struct compilers compilers;
    double seconds;
    struct speedup_error *error;
};

static bool run_step(struct making *making, const char *const *arguments)
{
    struct build *build = making->build;
    struct speedup_error *error = making->error;
    const char *home = making->runner->config->folder;
    struct step_outcome outcome = {0};
    const int64_t start = clock_nanoseconds();
    bool ok = step_run(arguments, home, &outcome, error);
    making->seconds += clock_seconds_since(start);

    buffer_add(&build->output, "$ ");
    words_quote(arguments, name_count(arguments), &build->output);
    buffer_add_char(&build->output, '\n');
    transcript_format(&outcome.transcript, &build->output);
    if (ok && !outcome.has_succeeded) {
        buffer_format(&build->output, "--- %s\n", outcome.cause.message);
        build->cause =
            arena_format(making->arena, error, "the build failed: %s", outcome.cause.message);
        ok = build->cause != NULL;
    }
    for (size_t i = 0; ok && arguments[i]; i++)
        ok = compilers_find_in_argument(&making->compilers, arguments[i], home, error);
    ok = ok && compilers_find_in_output(&making->compilers,
                                        buffer_text(&outcome.transcript.output.kept), home, error);
    transcript_free(&outcome.transcript);
    return ok;
}

static bool run_steps(struct making *making)
{
    struct build *build = making->build;
    struct speedup_error refusal;
    if (!flag_lists_refuse(build->recipe, making->placeholders, &refusal)) {
        buffer_format(&build->output, "--- %s\n", refusal.message);
        build->cause = arena_copy(making->arena, refusal.message, making->error);
        return build->cause != NULL;
    }
    struct arena scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && !build->cause && i < recipe_step_count(build->recipe); i++) {
        const char **arguments = recipe_arguments(&scratch, recipe_step(build->recipe, i),
                                                  &making->placeholders, making->error);
        ok = arguments && run_step(making, arguments);
    }
    arena_free(&scratch);
    return ok;
}

static const char *format_checksum(const struct making *making, uint64_t checksum)
{
    return making->build->cause
               ? ""
               : arena_format(making->arena, making->error, "0x%016" PRIx64, checksum);
}

/* The programs that its cases name, and the shared libraries that its steps write with -o. */
static bool list_products(const struct runner *runner, const struct node *recipe,
                          struct placeholders *placeholders, file_visitor *visit,
                          struct products *products, struct speedup_error *error)
{
    struct arena arena = {0};
    const char *line = recipe_line(&arena, recipe, placeholders, error);
    bool ok = line && runner->operations->list_products(runner, recipe, placeholders, visit,
                                                        products, error);
    for (const char *at = line; ok && (at = strstr(at, " -o "));) {
        at += strlen(" -o ");
        const char *name = arena_copy_part(&arena, at, strcspn(at, " ;'"), error);
        const char *path = name ? path_join(&arena, runner->config->folder, name, error) : NULL;
        ok = path && (!strstr(path_name(name), ".so") || visit(products, name, path, error));
    }
    arena_free(&arena);
    return ok;
}

/* Without executables, as for Java's classes, any file in the folder may be the program. */
static bool sum_products(struct making *making, uint64_t *checksum, uint64_t *program)
{
    const struct runner *runner = making->runner;
    struct build *build = making->build;
    struct speedup_error *error = making->error;
    struct products products = {build->folder, &making->compilers, .home = runner->config->folder};
    bool ok = products_add_folder(&products, S_IXUSR, error);
    const bool has_executables = products.paths.count > 0;
    ok = ok && list_products(runner, build->recipe, &making->placeholders, products_add, &products,
                             error);
    build->outside = products.outside;
    *checksum = products.inside + products.outside;
    ok = ok && (has_executables || products_add_folder(&products, S_IRUSR, error));
    *program = products.inside + products.outside;
    products_free(&products);
    return ok;
}

static bool describe(struct making *making)
{
    struct build *build = making->build;
    uint64_t checksum = 0;
    uint64_t program = 0;
    if (!build->cause && !sum_products(making, &checksum, &program))
        return false;
    const char *compiler = compilers_describe(making->arena, &making->compilers, making->error);
    if (!compiler)
        return false;
    if (node_find(&making->runner->config->root, SOURCES_KEY))
        checksum = hash_bytes(compiler, strlen(compiler));
    const char **cells = build->record.cells;
    cells[BUILD_COMPILER] = compiler;
    cells[BUILD_STATUS] = status_names[build->cause ? STATUS_ERROR : STATUS_OK];
    cells[BUILD_SECONDS] = arena_format(making->arena, making->error, "%.3f", making->seconds);
    cells[BUILD_CHECKSUM] = format_checksum(making, checksum);
    cells[BUILD_PROGRAM] = format_checksum(making, program);
    return cells[BUILD_SECONDS] && cells[BUILD_CHECKSUM] && cells[BUILD_PROGRAM];
}

bool build_make(const struct runner *runner, struct arena *arena, struct placeholders placeholders,
                struct build *build, struct speedup_error *error)
{
    struct making making = {runner, arena, placeholders, build, .error = error};
    (void)recipe_offer_folder(&making.placeholders, build->folder);
    buffer_truncate(&build->output, 0);
    const bool ok = folder_create(build->folder, error) && run_steps(&making) &&
                    (!signals_interrupted() || SPEEDUP_FAIL(error, "interrupted")) &&
                    describe(&making) && buffer_check(&build->output, error);
    compilers_free(&making.compilers);
    return ok;
}

static bool add_if_outside(void *context, const char *name, const char *path,
                           struct speedup_error *error)
{
    const struct products *products = context;
    return path_is_within(path, products->folder) || products_add(context, name, path, error);
}

bool build_look_for_damage(const struct runner *runner, struct placeholders placeholders,
                           struct build *build, struct speedup_error *error)
{
    struct products products = {.folder = build->folder};
    (void)recipe_offer_folder(&placeholders, build->folder);
    const bool ok =
        list_products(runner, build->recipe, &placeholders, add_if_outside, &products, error);
    products_free(&products);
    if (ok && products.outside != build->outside)
        build->cause = "its program has changed since it was built, as when another build "
                       "overwrites it; have each build write to {build}";
    return ok;
}
