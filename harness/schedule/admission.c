#include "schedule/admission.h"

#include "base/error.h"
#include "base/file.h"
#include "base/name.h"
#include "machine/describe.h"
#include "plan/record.h"
#include "results/folder.h"
#include "results/format.h"
#include "results/journal.h"

#include <stdlib.h>

bool admission_prepare(struct admission *admission, struct plan *plan,
                       const struct destination *destination, struct speedup_error *error)
{
    admission->experiments = calloc(plan->count, sizeof *admission->experiments);
    if (!admission->experiments)
        return FAIL_NO_MEMORY(error);
    admission->count = plan->count;

    struct provenance *provenance = &admission->provenance;
    bool ok = machine_describe(&plan->machine, destination->label, provenance, error) &&
              describe_command(destination->command_line, provenance, error) &&
              (!plan->shard.is_named || provenance_set(provenance, error, "shard", "%zu/%zu",
                                                       plan->shard.index, plan->shard.count));
    for (size_t i = 0; ok && i < plan->count; i++)
        ok = design_record(&plan->experiments[i]->design, &admission->experiments[i].snapshot,
                           error);
    return ok;
}

/* The folder keeps its description, and gains this command unless that only carries on. */
static bool join_earlier_run(struct admission *admission, const struct destination *destination,
                             struct speedup_error *error)
{
    struct provenance *here = &admission->provenance;
    struct provenance there = {0};
    bool ok = provenance_read(destination->folder, &there, error) &&
              ((provenance_require_like(&there, here, error) &&
                provenance_require_same(&there, here, "host", error) &&
                provenance_require_same(&there, here, "cpu_order", error) &&
                provenance_require_same_openmp(&there, here, error) &&
                provenance_require_same(&there, here, PROVENANCE_REVISION, error) &&
                provenance_require_same(&there, here, "shard", error)) ||
               FAIL_WITHIN(error, "%s holds samples from another machine, build or shard: ",
                           destination->folder));
    if (ok && destination->label)
        ok = provenance_set(&there, error, "label", "%s", destination->label);
    if (ok && !destination->resumes)
        ok = describe_command(destination->command_line, &there, error);
    provenance_free(here);
    *here = there;
    return ok;
}

static bool check_experiment(const struct design *design, struct admitted_experiment *admitted,
                             const struct destination *destination, struct arena *arena,
                             struct speedup_error *error)
{
    const char *folder = path_join(arena, destination->folder, design->config.name, error);
    const char *samples = folder ? path_join(arena, folder, RESULTS_SAMPLES_FILE, error) : NULL;
    if (!samples)
        return false;
    if (!destination->resumes)
        return SPEEDUP_FAIL(error,
                            "%s already holds samples; add --resume to carry on, or choose "
                            "another --out",
                            folder);
    struct snapshot earlier = {0};
    const bool ok = (snapshot_read(folder, &earlier, error) &&
                     snapshot_require_equal(&earlier, &admitted->snapshot, error) &&
                     journal_read(samples, &design->columns, &admitted->stored, error)) ||
                    FAIL_WITHIN(error, "cannot resume %s: ", folder);
    snapshot_free(&earlier);
    return ok;
}

bool admission_check(struct admission *admission, const struct plan *plan,
                     const struct destination *destination, struct speedup_error *error)
{
    struct arena arena = {0};
    const char **names = NULL;
    size_t count = 0;
    bool ok = results_list(&arena, destination->folder, &names, &count, error) &&
              (count == 0 || join_earlier_run(admission, destination, error));
    for (size_t i = 0; ok && i < plan->count; i++) {
        const struct design *design = &plan->experiments[i]->design;
        if (name_find(design->config.name, names, count) >= 0)
            ok = check_experiment(design, &admission->experiments[i], destination, &arena, error);
        else
            ok = results_refuse_foreign_files(&arena, destination->folder, design->config.name,
                                              error);
    }
    arena_free(&arena);
    return ok;
}

void admission_free(struct admission *admission)
{
    for (size_t i = 0; i < admission->count; i++) {
        snapshot_free(&admission->experiments[i].snapshot);
        samples_free(&admission->experiments[i].stored);
    }
    free(admission->experiments);
    provenance_free(&admission->provenance);
    *admission = (struct admission){0};
}
