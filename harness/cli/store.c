#include "base/name.h"
#include "cli/common.h"
#include "results/folder.h"
#include "results/ownership.h"

/* The only samples that may be replaced are those of an earlier try, or those that have been
 * extended. */
static bool require_no_samples(struct arguments *arguments, struct words experiments,
                               struct speedup_error *error)
{
    const char *out = option_value(arguments, OPTION_OUT);
    const char **names = NULL;
    size_t count = 0;
    if (!results_list(&arguments->arena, out, &names, &count, error))
        return false;
    const bool is_retry = results_stage(out) != RESULTS_COMPLETE;
    for (size_t i = 0; !arguments_add_to_folder(arguments) && i < count; i++)
        if (!is_retry || name_find(names[i], experiments.items, experiments.count) < 0)
            return SPEEDUP_FAIL(error, "%s already holds samples; choose another --out", out);
    return true;
}

bool store_check(struct arguments *arguments, struct words experiments, const char *const *suites,
                 struct speedup_error *error)
{
    const char *out = option_value(arguments, OPTION_OUT);
    bool ok = require_no_samples(arguments, experiments, error);
    for (size_t i = 0; ok && i < experiments.count; i++)
        ok =
            ownership_check_experiment(out, experiments.items[i], suites ? suites[i] : NULL, error);
    return ok && ownership_check_run(out, error);
}

enum exit_status store_begin(struct arguments *arguments, struct words experiments,
                             const char *const *suites, struct folder_lock *lock,
                             struct speedup_error *error)
{
    const char *out = option_value(arguments, OPTION_OUT);
    if (!store_check(arguments, experiments, suites, error))
        return EXIT_BAD_INPUT;
    if (!folder_lock(out, lock, error))
        return lock->is_taken ? EXIT_BAD_INPUT : EXIT_FAILED;
    /* Another process may have come before the lock. */
    const bool is_free = require_no_samples(arguments, experiments, error);
    if (is_free && results_set_stage(out, RESULTS_PARTIAL, error))
        return EXIT_OK;
    folder_unlock(lock);
    return is_free ? EXIT_FAILED : EXIT_BAD_INPUT;
}

enum exit_status store_end(const struct arguments *arguments, bool is_written,
                           struct folder_lock *lock, struct speedup_error *error)
{
    const char *out = option_value(arguments, OPTION_OUT);
    const bool reports = !option_value(arguments, OPTION_NO_REPORT);
    const bool ok =
        is_written &&
        results_set_stage(out, reports ? RESULTS_UNREPORTED : RESULTS_COMPLETE, error) &&
        (!reports || write_report(out, error) == EXIT_OK);
    folder_unlock(lock);
    return ok ? EXIT_OK : EXIT_FAILED;
}
