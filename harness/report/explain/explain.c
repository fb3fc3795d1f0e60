#include "report/explain/explain.h"

#include "base/file.h"
#include "results/ownership.h"

/* The files beside the samples. Each is named after its table. */
static const struct derived_file {
    const char *name;
    explained_table *build;
    bool is_gpu;
} derived_files[] = {
    {RESULTS_LOSSES_FILE, shares_table, false},
    {RESULTS_REGIONS_FILE, sites_table, false},
    {RESULTS_KERNELS_FILE, sites_table, true},
};

bool explain_read(struct stored_experiment *stored, struct stored_profiles *profiles,
                  struct speedup_error *error)
{
    /* With `explain`, a file that does not look like ours is a damaged one, and not the user's. */
    const struct path path = path_in(stored->folder, RESULTS_PROFILES_FILE);
    bool ok = stored->config.explain && file_exists(path.text)
                  ? profiles_load(path.text, &stored->samples, profiles, error)
                  : profiles_read(stored->folder, &stored->samples, profiles, error);
    for (size_t i = 0; ok && profiles->cases && i < SPEEDUP_COUNT(derived_files); i++)
        ok = ownership_check_file(stored->folder, derived_files[i].name, error);
    return ok && experiment_explain(&stored->experiment, profiles, error);
}

static bool select_cases(struct explained *explained, struct arena *arena,
                         struct speedup_error *error)
{
    const struct experiment *experiment = explained->experiment;
    struct selection *cases = &explained->cases;
    struct selection *widest = &explained->widest;
    cases->items = arena_array(arena, experiment->cases.count, sizeof *cases->items, error);
    widest->items = arena_array(arena, experiment->cases.count, sizeof *widest->items, error);
    if (!cases->items || !widest->items)
        return false;
    int most = 0;
    for (size_t i = 0; i < experiment->cases.count; i++) {
        const struct summary *summary = experiment->cases.items[i];
        if (!(explained->is_gpu ? summary_has_gpu_losses : summary_has_cpu_losses)(summary))
            continue;
        cases->items[cases->count++] = summary;
        /* A case whose runs all failed is the widest only if there is no other. */
        const int width = summary->losses->rounds == 0 ? 0
                          : explained->is_gpu          ? 1
                                                       : summary->stored->processors;
        if (width > most) {
            most = width;
            widest->count = 0;
        }
        if (width == most)
            widest->items[widest->count++] = summary;
    }
    return true;
}

/* The parameters that set the processors are named only where two cases differ in nothing else. */
static bool find_axes(struct explained *explained, struct arena *arena, struct speedup_error *error)
{
    struct experiment shown = *explained->experiment;
    shown.cases = explained->cases;
    explained->axes = experiment_varying(&shown, experiment_axes(&shown));
    const struct dimensions fewer = dimensions_without(explained->axes, shown.scaling);
    struct groups groups;
    if (!experiment_group(&shown, arena, shown.cases,
                          dimensions_join(fewer, dimensions_of(COLUMN_PROCESSORS)), &groups, error))
        return false;
    if (!explained->is_gpu && groups.count == shown.cases.count)
        explained->axes = fewer;
    return true;
}

static bool write_file(const struct derived_file *file, const struct explained *explained,
                       const char *folder, struct speedup_error *error)
{
    struct table table = {0};
    file->build(explained, DETAIL_FILE, &table);
    const bool ok = table_finish(&table, error) &&
                    ((table_row_count(&table) == 0 && !ownership_has_file(folder, file->name)) ||
                     table_write_csv(&table, folder, error));
    table_free(&table);
    return ok;
}

static bool show(struct document *document, const struct explained *explained,
                 const struct requests *requests, const char *folder, struct speedup_error *error)
{
    static explained_table *const builders[] = {shares_table, sites_table};
    /* A bare kernel's time is all the kernel's. The rest of its traced run is only the launch. */
    const bool has_shares =
        !explained->is_gpu || explained->experiment->config->kind != WORKLOAD_KERNEL;
    struct table table = {0};
    bool ok = true;
    if (has_shares) {
        shares_table(explained, DETAIL_CONSOLE, &table);
        ok = document_table(document, &table, NULL, TABLE_ON_CONSOLE | TABLE_OFF_PAGE, error);
    }
    for (size_t i = !has_shares; ok && i < SPEEDUP_COUNT(builders); i++) {
        builders[i](explained, DETAIL_PAGE, &table);
        ok = document_table(document, &table,
                            requests_have_table(requests, table.name) ? NULL : folder, 0, error);
    }
    if (ok && has_shares && explained->cases.count > 0) {
        struct buffer text = {0};
        explain_in_words(&text, explained);
        document_finding(document, &text);
    }
    return ok;
}

/* In any other folder, files with these tables' names are the user's. */
static bool was_explained(const struct stored_experiment *stored)
{
    bool is_ours =
        stored->config.explain || ownership_has_file(stored->folder, RESULTS_PROFILES_FILE);
    for (size_t i = 0; i < SPEEDUP_COUNT(derived_files); i++)
        is_ours = is_ours || ownership_has_file(stored->folder, derived_files[i].name);
    return is_ours;
}

bool explain_report(struct document *document, const struct stored_experiment *stored,
                    const struct requests *requests, const char *tables_folder,
                    struct speedup_error *error)
{
    if (!was_explained(stored))
        return true;
    struct arena arena = {0};
    struct explained kinds[] = {{.experiment = &stored->experiment},
                                {.experiment = &stored->experiment, .is_gpu = true}};
    bool ok = true;
    for (size_t i = 0; ok && i < SPEEDUP_COUNT(kinds); i++)
        ok = select_cases(&kinds[i], &arena, error) && find_axes(&kinds[i], &arena, error) &&
             show(document, &kinds[i], requests, tables_folder, error);
    for (size_t i = 0; ok && i < SPEEDUP_COUNT(derived_files); i++)
        ok = write_file(&derived_files[i], &kinds[derived_files[i].is_gpu], stored->folder, error);
    arena_free(&arena);
    return ok;
}
