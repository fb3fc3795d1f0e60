
#include "base/name.h"
#include "cli/common.h"
#include "results/folder.h"
#include "results/ownership.h"

/* The only samples that may be replaced are those of an earlier try. */
static bool require_no_samples(struct arena *arena, const char *out,
                               const struct store_request *request, struct speedup_error *error)
{
    const char **names = NULL;
    size_t count = 0;
    if (!results_list(arena, out, &names, &count, error))
        return false;
    const bool is_retry = results_stage(out) != RESULTS_COMPLETE;
    for (size_t i = 0; i < count; i++)
        if (!is_retry || name_find(names[i], request->experiments, request->count) < 0)
            return SPEEDUP_FAIL(error, "%s already holds samples; choose another --out", out);
    return true;
}

bool store_check(struct arguments *arguments, const struct store_request *request,
                 struct speedup_error *error)
{
    const char *out = option_value(arguments, OPTION_OUT);
    bool ok = require_no_samples(&arguments->arena, out, request, error);
    for (size_t i = 0; ok && i < request->count; i++)
        ok = ownership_check_experiment(out, request->experiments[i],
                                        request->suites ? request->suites[i] : NULL, error);
    return ok && ownership_check_run(out, error);
}

static bool write_and_report(const struct store_request *request, const char *out, bool reports,
                             struct speedup_error *error)
{
    return results_set_stage(out, RESULTS_PARTIAL, error) &&
           request->write(request->context, out, error) &&
           results_set_stage(out, reports ? RESULTS_UNREPORTED : RESULTS_COMPLETE, error) &&
           (!reports || write_report(out, error) == EXIT_OK);
}

enum exit_status store_results(struct arguments *arguments, const struct store_request *request,
                               struct speedup_error *error)
{
    const char *out = option_value(arguments, OPTION_OUT);
    const bool reports = !option_value(arguments, OPTION_NO_REPORT);
    struct folder_lock lock;
    if (!store_check(arguments, request, error))
        return EXIT_BAD_INPUT;
    if (!folder_lock(out, &lock, error))
        return lock.is_taken ? EXIT_BAD_INPUT : EXIT_FAILED;
    /* Another process may have come before the lock. */
    const enum exit_status status = !require_no_samples(&arguments->arena, out, request, error)
                                        ? EXIT_BAD_INPUT
                                    : write_and_report(request, out, reports, error) ? EXIT_OK
                                                                                     : EXIT_FAILED;
    folder_unlock(&lock);
    return status;
}
