#include "schedule/admission.h"

#include "base/error.h"
#include "base/file.h"
#include "base/name.h"
#include "base/terminal.h"
#include "machine/describe.h"

#include "results/folder.h"
#include "results/format.h"
#include "results/journal.h"
#include "results/ownership.h"
#include "results/relocation.h"

static bool note_backends(const struct plan *plan, struct provenance *provenance,
                          struct speedup_error *error)
{
    for (size_t e = 0; e < plan->count; e++) {
        const struct design *design = plan->designs[e];
        for (size_t i = 0; i < design->listed_count; i++)
            if (!provenance_note_backend(provenance, design->listed[i]->backend, error))
                return false;
    }
    return true;
}

static bool check_ownership(const struct plan *plan, const char *out, struct speedup_error *error)
{
    for (size_t i = 0; i < plan->count; i++) {
        const struct config *config = &plan->designs[i]->config;
        if (!ownership_check_experiment(out, config->name, config->suite, error) ||
            (config->explain && !ownership_check_explained(path_in(out, config->name).text, error)))
            return false;
    }
    return ownership_check_run(out, error) && results_require_stage(out, RESULTS_COMPLETE, error);
}

bool admission_prepare(struct admission *admission, struct plan *plan,
                       const struct destination *destination, struct speedup_error *error)
{
    admission->experiments =
        arena_array(&admission->arena, plan->count, sizeof *admission->experiments, error);
    if (!admission->experiments)
        return false;
    admission->count = plan->count;

    struct provenance *provenance = &admission->provenance;
    bool ok = machine_describe(&plan->machine, destination->label, provenance, error) &&
              note_backends(plan, provenance, error) &&
              describe_command(destination->command_line, provenance, error) &&
              (!plan->shard.is_named || provenance_set(provenance, error, "shard", "%zu/%zu",
                                                       plan->shard.index, plan->shard.count));
    for (size_t i = 0; ok && i < plan->count; i++)
        ok = design_record(plan->designs[i], &admission->experiments[i].snapshot, error);
    return ok && (!destination->folder || check_ownership(plan, destination->folder, error));
}

static bool require_same_node(const struct provenance *there, const struct provenance *here,
                              struct speedup_error *error)
{
    return provenance_require_same(there, here, "host", error) &&
           provenance_require_same(there, here, "cpu_order", error);
}

/* A batch system may resume a shard on any node, so for a shard the same hardware is enough. */
static bool check_earlier_run(const struct provenance *there, const struct provenance *here,
                              const struct destination *destination, struct speedup_error *error)
{
    const bool may_move = destination->resumes && *provenance_get(here, "shard");
    return (provenance_require_like(there, here, error) &&
            (may_move || require_same_node(there, here, error)) &&
            provenance_require_same_openmp(there, here, error) &&
            provenance_require_same(there, here, PROVENANCE_REVISION, error) &&
            provenance_require_same(there, here, "shard", error)) ||
           FAIL_WITHIN(error, "%s holds samples from another machine, build or shard: ",
                       destination->folder);
}

/* The folder keeps its machine.csv. This command is added to it, unless it only resumes the run. */
static bool join_earlier_run(struct admission *admission, struct provenance *there,
                             const struct destination *destination, struct speedup_error *error)
{
    const struct provenance here = admission->provenance;
    admission->provenance = *there;
    *there = here;
    return (!destination->label ||
            provenance_set(&admission->provenance, error, "label", "%s", destination->label)) &&
           (destination->resumes ||
            describe_command(destination->command_line, &admission->provenance, error));
}

static bool read_earlier_samples(const struct design *design, struct admitted_experiment *admitted,
                                 const char *folder, struct speedup_error *error)
{
    const struct path samples = path_in(folder, RESULTS_SAMPLES_FILE);
    struct snapshot earlier = {0};
    samples_free(&admitted->stored);
    const bool ok = (snapshot_read(folder, &earlier, error) &&
                     snapshot_require_equal(&earlier, &admitted->snapshot, error) &&
                     journal_read(samples.text, &design->schema, &admitted->stored, error)) ||
                    FAIL_WITHIN(error, "cannot resume %s: ", folder);
    snapshot_free(&earlier);
    return ok;
}

/* `measured` names the experiments that have samples in the folder. */
static bool check_experiments(struct admission *admission, const struct plan *plan,
                              const struct destination *destination, struct words measured,
                              bool *are_finished, struct speedup_error *error)
{
    for (size_t i = 0; i < plan->count; i++) {
        const struct design *design = plan->designs[i];
        const struct path folder = path_in(destination->folder, design->config.name);
        const bool exists = name_find(design->config.name, measured.items, measured.count) >= 0;
        if (exists && !destination->resumes)
            return SPEEDUP_FAIL(
                error,
                "%s already holds samples; add --resume to carry on, or choose another --out",
                folder.text);
        if (exists && !read_earlier_samples(design, &admission->experiments[i], folder.text, error))
            return false;
        *are_finished &= exists && !results_is_unfinished(folder.text);
    }
    return true;
}

bool admission_check(struct admission *admission, const struct plan *plan,
                     const struct destination *destination, struct speedup_error *error)
{
    struct words measured = {0};
    if (!results_list(&admission->arena, destination->folder, &measured.items, &measured.count,
                      error))
        return false;
    if (measured.count == 0)
        return true;
    struct provenance there = {0};
    struct speedup_error difference;
    bool are_finished = true;
    bool ok = provenance_read(destination->folder, &there, error) &&
              check_earlier_run(&there, &admission->provenance, destination, error) &&
              check_experiments(admission, plan, destination, measured, &are_finished, error);
    if (ok && !are_finished && !require_same_node(&there, &admission->provenance, &difference)) {
        terminal_say(
            stderr,
            "This shard began on another node (%s), so its unfinished problems start again.",
            difference.message);
        ok = relocation_move(destination->folder, &there, &admission->provenance, error) &&
             check_experiments(admission, plan, destination, measured, &are_finished, error);
    }
    ok = ok && join_earlier_run(admission, &there, destination, error) &&
         note_backends(plan, &admission->provenance, error);
    provenance_free(&there);
    return ok;
}

void admission_free(struct admission *admission)
{
    for (size_t i = 0; i < admission->count; i++) {
        snapshot_free(&admission->experiments[i].snapshot);
        samples_free(&admission->experiments[i].stored);
    }
    arena_free(&admission->arena);
    provenance_free(&admission->provenance);
    *admission = (struct admission){0};
}
