#include "runner/build/build.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/name.h"
#include "base/words.h"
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
    const struct build *build = making->build;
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

static bool describe(struct making *making)
{
    const struct runner *runner = making->runner;
    struct build *build = making->build;
    struct speedup_error *error = making->error;
    struct products products = {build->folder, &making->compilers, .home = runner->config->folder};
    const bool ok = build->cause ||
                    (products_add_folder(&products, error) &&
                     runner->operations->list_products(runner, build->recipe, &making->placeholders,
                                                       products_add, &products, error));
    products_free(&products);
    const char *compiler = ok ? compilers_describe(making->arena, &making->compilers, error) : NULL;
    if (!compiler)
        return false;
    build->outside = products.outside;
    const uint64_t checksum = node_find(&runner->config->root, SOURCES_KEY)
                                  ? hash_bytes(compiler, strlen(compiler))
                                  : products.inside + products.outside;
    const char **cells = build->record.cells;
    cells[BUILD_COMPILER] = compiler;
    cells[BUILD_STATUS] = status_names[build->cause ? STATUS_ERROR : STATUS_OK];
    cells[BUILD_SECONDS] = arena_format(making->arena, error, "%.3f", making->seconds);
    cells[BUILD_CHECKSUM] =
        build->cause ? "" : arena_format(making->arena, error, "0x%016" PRIx64, checksum);
    return cells[BUILD_SECONDS] && cells[BUILD_CHECKSUM];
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
    const bool ok = runner->operations->list_products(runner, build->recipe, &placeholders,
                                                      add_if_outside, &products, error);
    products_free(&products);
    if (ok && products.outside != build->outside)
        build->cause = "its program has changed since it was built, as when another build "
                       "overwrites it; have each build write to {build}";
    return ok;
}
