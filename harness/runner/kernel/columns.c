/* The columns that kernels add to samples.csv. */
#include "runner/kernel/kernel.h"

static const struct fact_row {
    const char *name;
    enum speedup_type type;
    enum speedup_better better;
    const char *unit;
    const struct target *target; /* the only one that knows it, or NULL */
} rows[FACT_COUNT] = {
    [FACT_GFLOPS] = {"gflops", SPEEDUP_REAL, SPEEDUP_HIGHER, "GFLOP/s", NULL},
    [FACT_GB_PER_SECOND] = {"gb_per_second", SPEEDUP_REAL, SPEEDUP_HIGHER, "GB/s", NULL},
    [FACT_BANDWIDTH_SHARE] = {"bandwidth_share", SPEEDUP_REAL, SPEEDUP_HIGHER, "", NULL},
    [FACT_PEAK_GB_PER_SECOND] = {"peak_gb_per_second", SPEEDUP_INTEGER, .unit = "GB/s"},
    [FACT_REGISTERS] = {"registers", SPEEDUP_INTEGER, .target = &cuda_target},
    [FACT_SPILL_BYTES] = {"spill_bytes", SPEEDUP_INTEGER, .target = &cuda_target},
    [FACT_SHARED_BYTES] = {"shared_bytes", SPEEDUP_INTEGER, .target = &cuda_target},
    [FACT_OCCUPANCY] = {"occupancy", SPEEDUP_REAL, .target = &cuda_target},
    [FACT_DEVICE_NAME] = {"device_name", SPEEDUP_TEXT, .target = &opencl_target},
    [FACT_DEVICE_TYPE] = {"device_type", SPEEDUP_TEXT, .target = &opencl_target},
};

static bool can_fill(const struct runner *runner, enum fact fact)
{
    const struct kernels *kernels = runner->state;
    if (!rows[fact].target)
        return fact == FACT_GFLOPS ? runner->config->flops : runner->config->bytes;
    for (size_t i = 0; i < runner->config->program_count; i++)
        if (kernels->items[i].target == rows[fact].target)
            return true;
    return false;
}

bool kernels_add_columns(struct runner *runner, struct speedup_error *error)
{
    struct kernels *kernels = runner->state;
    struct speedup_workload *workload = &kernels->table.workload;
    workload->columns = kernels->columns;
    workload->better = kernels->better;
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        const struct fact_row *row = &rows[fact];
        if (!can_fill(runner, fact))
            continue;
        const bool is_taken =
            name_find(row->name, kernels->names.names, kernels->names.threads) >= 0;
        const char *name = arena_format(&runner->config->arena, error, "%s%s",
                                        is_taken ? OWN_PREFIX : "", row->name);
        if (!name)
            return false;
        const size_t column = workload->column_count++;
        kernels->columns[column] =
            (struct speedup_column){name, row->type, SPEEDUP_FACT, .unit = row->unit};
        kernels->better[column] = row->better;
        kernels->facts[column] = fact;
    }
    return true;
}

static struct speedup_value known(double value)
{
    return isfinite(value) ? speedup_real(value) : (struct speedup_value){0};
}

void kernels_fill_columns(const struct kernels *kernels, double bandwidth,
                          struct measurement *measurement)
{
    const double seconds = measurement->metrics[COLUMN_SECONDS];
    struct speedup_value facts[FACT_COUNT];
    memcpy(facts, measurement->outputs, sizeof facts);
    facts[FACT_GFLOPS] = known(kernels->flop_count / seconds / 1e9);
    facts[FACT_GB_PER_SECOND] = known(kernels->byte_count / seconds / 1e9);
    facts[FACT_BANDWIDTH_SHARE] = known(kernels->byte_count / seconds / bandwidth);
    if (isfinite(bandwidth))
        facts[FACT_PEAK_GB_PER_SECOND] = speedup_integer(llround(bandwidth / 1e9));
    memset(measurement->outputs, 0, sizeof measurement->outputs);
    for (size_t i = 0; i < kernels->table.workload.column_count; i++)
        measurement->outputs[i] = facts[kernels->facts[i]];
}
