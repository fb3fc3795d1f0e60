#include "runner/plugin/plugin.h"

#include "base/hash.h"
#include "base/name.h"
#include "model/backend.h"

#include <math.h>
#include <string.h>

/* Parameters and output columns share the header of samples.csv. */
struct header {
    const char *names[SPEEDUP_MAX_PARAMETERS + SPEEDUP_MAX_COLUMNS];
    size_t count;
};

static bool add_to_header(struct header *header, const char *name, enum speedup_type type,
                          struct speedup_error *error)
{
    if (!name || !*name)
        return SPEEDUP_FAIL(error, "a parameter or column has no name");
    if (column_name_is_reserved(name) || name_find(name, header->names, header->count) >= 0)
        return SPEEDUP_FAIL(error, "the name '%s' is already that of a column", name);
    if (type > SPEEDUP_PATH)
        return SPEEDUP_FAIL(error, "'%s' has an unknown type", name);
    header->names[header->count++] = name;
    return true;
}

static bool check_size(const void *table, size_t count, size_t limit, const char *what,
                       struct speedup_error *error)
{
    if (count > limit)
        return SPEEDUP_FAIL(error, "%zu %s are more than the limit of %zu", count, what, limit);
    return table || count == 0 || SPEEDUP_FAIL(error, "the table of %s is NULL", what);
}

static bool has_tuning_parameter(const struct speedup_workload *workload, const char *name)
{
    for (size_t i = 0; i < workload->parameter_count; i++)
        if (strcmp(workload->parameters[i].name, name) == 0)
            return workload->parameters[i].role == SPEEDUP_TUNING;
    return strcmp(name, threads_parameter.name) == 0;
}

static bool check_implementation(const struct speedup_workload *workload, size_t index,
                                 struct speedup_error *error)
{
    const struct speedup_implementation *implementation = workload->implementations[index];
    if (!implementation || !implementation->name)
        return SPEEDUP_FAIL(error, "implementation %zu has no name", index + 1);
    const char *name = implementation->name;
    const struct backend *backend = NULL;
    if (!implementation_backend(name, &backend, error))
        return false;
    for (size_t i = 0; i < index; i++)
        if (strcmp(workload->implementations[i]->name, name) == 0)
            return SPEEDUP_FAIL(error, "the implementation %s is there twice", name);
    for (size_t i = 0; i < name_count(implementation->tuning); i++)
        if (!has_tuning_parameter(workload, implementation->tuning[i]))
            return SPEEDUP_FAIL(error, "%s uses '%s', which is not a tuning parameter", name,
                                implementation->tuning[i]);
    const bool is_complete = implementation->open && implementation->run &&
                             implementation->output && implementation->close;
    return is_complete || implementation->unavailable ||
           SPEEDUP_FAIL(error, "%s lacks one of open, run, output and close", name);
}

bool tables_check(const struct speedup_workload *workload, struct speedup_error *error)
{
    if (!workload->name || !*workload->name)
        return SPEEDUP_FAIL(error, "the workload has no name");
    if (workload->implementation_count == 0)
        return SPEEDUP_FAIL(error, "the workload has no implementations");
    if (workload->optional_implementations >= workload->implementation_count)
        return SPEEDUP_FAIL(error, "optional_implementations leaves none to run by default");
    if (!isfinite(workload->tolerance) || workload->tolerance < 0)
        return SPEEDUP_FAIL(error, "the tolerance must be a finite number from 0, not %g",
                            workload->tolerance);
    if (!(workload->largest_error >= 0))
        return SPEEDUP_FAIL(error, "largest_error must be a number from 0, not %g",
                            workload->largest_error);
    bool ok = check_size(workload->parameters, workload->parameter_count,
                         SPEEDUP_MAX_PARAMETERS - 1, "parameters", error) &&
              check_size(workload->columns, workload->column_count, SPEEDUP_MAX_COLUMNS, "columns",
                         error) &&
              check_size(workload->implementations, workload->implementation_count,
                         SPEEDUP_MAX_IMPLEMENTATIONS, "implementations", error);

    struct header header = {{threads_parameter.name}, 1};
    for (size_t i = 0; ok && i < workload->parameter_count; i++)
        ok = add_to_header(&header, workload->parameters[i].name, workload->parameters[i].type,
                           error);
    for (size_t i = 0; ok && i < workload->column_count; i++)
        ok = add_to_header(&header, workload->columns[i].name, workload->columns[i].type, error);
    for (size_t i = 0; ok && workload->better && i < workload->column_count; i++)
        ok = (unsigned)workload->better[i] <= SPEEDUP_LOWER ||
             SPEEDUP_FAIL(error, "'%s' has an unknown direction", workload->columns[i].name);
    for (size_t i = 0; ok && i < workload->implementation_count; i++)
        ok = check_implementation(workload, i, error);
    return ok;
}

bool tables_digest(const struct speedup_workload *workload, uint64_t *digest,
                   struct speedup_error *error)
{
    struct buffer text = {0};
    for (size_t i = 0; i < workload->parameter_count; i++)
        buffer_format(&text, "p %s %d %d\n", workload->parameters[i].name,
                      workload->parameters[i].type, workload->parameters[i].role);
    for (size_t i = 0; i < workload->column_count; i++)
        buffer_format(&text, "c %s %d %d\n", workload->columns[i].name, workload->columns[i].type,
                      workload->columns[i].role);
    for (size_t i = 0; i < workload->implementation_count; i++)
        buffer_format(&text, "i %s %d\n", workload->implementations[i]->name,
                      !workload->implementations[i]->unavailable);
    *digest = hash_bytes(buffer_text(&text), text.length);
    const bool ok = buffer_check(&text, error);
    buffer_free(&text);
    return ok;
}
