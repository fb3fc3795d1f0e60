/* Experiments are read and reported one at a time, so memory follows the largest, not their sum. */
#include "report/report.h"

#include "analysis/stored.h"
#include "base/file.h"
#include "report/default_figures.h"
#include "report/document.h"
#include "report/machine_table.h"
#include "report/pivot.h"
#include "report/standard_tables.h"
#include "report/summary_csv.h"

#include <string.h>

/* How many figures one entry may split into. */
enum { MOST_SPLITS_ASKED_FOR = 100, MOST_SPLITS_BY_DEFAULT = 12 };

struct report {
    const char *folder;
    struct document document;
    struct table headline;
    struct arena arena;
    bool is_bad_input;
};

/* An experiment with all that its folder says about it. */
struct subject {
    struct stored_experiment stored;
    struct requests requests;
    struct published published;
    const char *tables_folder, *figures_folder;
};

static bool read_published(struct arena *arena, const char *path, const struct columns *columns,
                           struct published *published, struct speedup_error *error)
{
    return published_read(arena, path, columns, published, error) &&
           published_check(published, path, columns, error);
}

bool report_check_config(const struct config *config, const struct columns *columns,
                         struct speedup_error *error)
{
    struct arena arena = {0};
    struct requests requests;
    bool ok = requests_read(&arena, config, columns, &requests, error);
    if (ok && config->published) {
        struct published published;
        const char *path = path_join(&arena, config->folder, config->published, error);
        ok = (path && read_published(&arena, path, columns, &published, error)) ||
             NODE_BLAME(node_find(&config->root, "published"), error);
    }
    arena_free(&arena);
    return ok;
}

static bool read_subject(struct report *report, const char *name, struct subject *subject,
                         struct speedup_error *error)
{
    struct stored_experiment *stored = &subject->stored;
    struct arena *arena = &report->arena;
    if (!stored_load(report->folder, name, stored, error))
        return false;
    document_warn_of(&report->document, stored);
    const struct columns *columns = stored->experiment.columns;
    const char *published = path_join(arena, stored->folder, RESULTS_PUBLISHED_FILE, error);
    subject->tables_folder = path_join(arena, stored->folder, "tables", error);
    subject->figures_folder = path_join(arena, stored->folder, "figures", error);
    return published && subject->tables_folder && subject->figures_folder &&
           requests_read(arena, &stored->config, columns, &subject->requests, error) &&
           (!file_exists(published) ||
            read_published(arena, published, columns, &subject->published, error));
}

static bool write_summary(const struct subject *subject, struct speedup_error *error)
{
    struct buffer text = {0};
    summary_csv_format(&subject->stored.experiment, &text);
    const bool ok = file_write_in(subject->stored.folder, "summary.csv", &text, error);
    buffer_free(&text);
    return ok;
}

static bool is_requested(const struct requests *requests, const char *name)
{
    for (size_t i = 0; i < requests->table_count; i++)
        if (strcmp(requests->tables[i].common.name, name) == 0)
            return true;
    return false;
}

/* A table in the config takes the files of a standard one with the same name. */
static const char *folder_for(const struct subject *subject, const struct table *standard)
{
    return is_requested(&subject->requests, standard->name) ? NULL : subject->tables_folder;
}

static bool add_standard_table(struct report *report, const struct subject *subject,
                               table_builder *build, unsigned uses, struct speedup_error *error)
{
    struct table table = {0};
    const bool ok =
        build(&subject->stored.experiment, &table, error) &&
        document_table(&report->document, &table, folder_for(subject, &table), uses, error);
    table_free(&table);
    return ok;
}

static bool add_published_table(struct report *report, const struct subject *subject,
                                struct speedup_error *error)
{
    struct table table = {0};
    const bool ok =
        published_table(&subject->stored.experiment, &subject->published, &table, error) &&
        document_table(&report->document, &table, folder_for(subject, &table), 0, error);
    table_free(&table);
    return ok;
}

/* Its files stand beside summary.csv, which has more columns than a table can show. */
static bool add_summary_table(struct report *report, const struct subject *subject,
                              struct speedup_error *error)
{
    struct table table = {0};
    summary_table(&subject->stored.experiment, &table);
    const bool ok = document_table(&report->document, &table, subject->stored.folder,
                                   TABLE_FOLDED | TABLE_WITHOUT_CSV, error);
    table_free(&table);
    return ok;
}

static bool add_requested_tables(struct report *report, const struct subject *subject,
                                 struct speedup_error *error)
{
    const struct experiment *experiment = &subject->stored.experiment;
    bool ok = true;
    for (size_t i = 0; ok && i < subject->requests.table_count; i++) {
        struct table table = {0};
        ok = pivot_build(experiment, &subject->requests.tables[i], &table, error) &&
             document_table(&report->document, &table, subject->tables_folder, 0, error);
        if (ok && table_row_count(&table) == 0)
            document_warn(&report->document, "%s: table %s is left out, as none of its cases ran",
                          experiment->name, table.name);
        table_free(&table);
    }
    return ok;
}

static bool add_figures(struct report *report, const struct subject *subject,
                        struct speedup_error *error)
{
    const struct experiment *experiment = &subject->stored.experiment;
    if (node_find(&experiment->config->root, "figures"))
        return document_figures(&report->document, experiment, subject->requests.figures,
                                subject->requests.figure_count, MOST_SPLITS_ASKED_FOR,
                                subject->figures_folder, error);
    struct figure_request figures[DEFAULT_FIGURES_MAX];
    struct arena arena = {0};
    size_t count = 0;
    const bool ok = default_figures(experiment, &arena, figures, &count, error) &&
                    document_figures(&report->document, experiment, figures, count,
                                     MOST_SPLITS_BY_DEFAULT, subject->figures_folder, error);
    arena_free(&arena);
    return ok;
}

static bool write_subject(struct report *report, const struct subject *subject,
                          struct speedup_error *error)
{
    static table_builder *const details[] = {efficiency_table, transfers_table, launch_table,
                                             crossover_table,  amdahl_table,    caveats_table};
    const struct experiment *experiment = &subject->stored.experiment;
    document_experiment(&report->document, experiment);
    bool ok = write_summary(subject, error) &&
              add_standard_table(report, subject, speedup_table, TABLE_ON_CONSOLE, error) &&
              add_requested_tables(report, subject, error) &&
              add_published_table(report, subject, error) && add_figures(report, subject, error);
    for (size_t i = 0; ok && i < SPEEDUP_COUNT(details); i++)
        ok = add_standard_table(report, subject, details[i], 0, error);
    return ok && add_summary_table(report, subject, error) &&
           headline_add(experiment, &report->headline, error);
}

static bool report_experiment(struct report *report, const char *name, struct speedup_error *error)
{
    struct subject subject = {0};
    report->is_bad_input = !read_subject(report, name, &subject, error);
    const bool ok = !report->is_bad_input && write_subject(report, &subject, error);
    stored_free(&subject.stored);
    return ok;
}

static bool finish_report(struct report *report, const struct provenance *machine,
                          struct speedup_error *error)
{
    static const char *const lead_keys[] = {"cpu", "gpu", "date"};
    struct document *document = &report->document;
    struct table table = {0};
    struct buffer lead = {0};
    for (size_t i = 0; i < SPEEDUP_COUNT(lead_keys); i++) {
        const char *value = provenance_get(machine, lead_keys[i]);
        buffer_format(&lead, "%s%s", *value && lead.length ? " · " : "", value);
    }
    const char *label = provenance_get(machine, "label");
    const char *title =
        arena_format(&report->arena, error, "Speedup report%s%s", *label ? ": " : "", label);
    document_section(document, "Machine", NULL, "");
    machine_table(machine, &table);
    const bool ok = title && buffer_check(&lead, error) &&
                    document_table(document, &report->headline, NULL, TABLE_IN_FRONT, error) &&
                    document_table(document, &table, NULL, 0, error) &&
                    document_finish(document, report->folder, title, buffer_text(&lead), error);
    table_free(&table);
    buffer_free(&lead);
    return ok;
}

/* A host's name alone tells a reader nothing. */
static const char *name_machine(struct arena *arena, const struct provenance *machine,
                                struct speedup_error *error)
{
    const char *label = provenance_get(machine, "label");
    const char *cpu = provenance_get(machine, "cpu");
    const char *gpu = provenance_get(machine, "gpu");
    if (!*label || !*cpu)
        return label;
    return arena_format(arena, error, "%s (%s%s%s)", label, cpu, *gpu ? ", " : "", gpu);
}

bool report_folder(const char *folder, const struct report_options *options,
                   struct speedup_error *error)
{
    struct report report = {.folder = folder, .document = {.options = options}};
    struct provenance machine = {0};
    const char **names = NULL;
    size_t count = 0;
    bool ok = stored_list(&report.arena, folder, &names, &count, error) &&
              document_read_machine(&report.document, folder, &machine, error);
    report.is_bad_input = !ok;
    report.document.label = name_machine(&report.arena, &machine, error);
    ok = ok && report.document.label;
    for (size_t i = 0; ok && i < count; i++)
        ok = report_experiment(&report, names[i], error);
    ok = ok && finish_report(&report, &machine, error);

    *options->outcome = (struct report_outcome){.is_bad_input = report.is_bad_input};
    provenance_free(&machine);
    table_free(&report.headline);
    document_free(&report.document);
    arena_free(&report.arena);
    return ok;
}
