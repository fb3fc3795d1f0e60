#include "runner/profile/profiler.h"

#include "runner/profile/instruments.h"

static struct footprint find_footprint(const struct profiled_run *run, const double *metrics)
{
    struct footprint footprint = {fmax(0, metrics[COLUMN_PEAK_BYTES]), false, NAN, NAN};
    for (size_t p = 0; p < run->count; p++) {
        const double *at = records_process(&run->processes[p])->at;
        footprint.peak_bytes = fmax(footprint.peak_bytes, at[PROCESS_PEAK_BYTES]);
        if (records_first(&run->processes[p], RECORD_RANK)) {
            footprint.ranks_began = fmin(footprint.ranks_began, at[PROCESS_BEGAN]);
            footprint.ranks_ended = fmax(footprint.ranks_ended, at[PROCESS_ENDED]);
        }
    }
    return footprint;
}

bool profiler_read(struct arena *arena, struct profile_request request, struct profile *profile,
                   struct footprint *footprint, struct speedup_error *error)
{
    const double *metrics = request.measurement->metrics;
    struct process_records *processes = NULL;
    struct profiled_run run = {.processors = request.processors,
                               .runs = (int)fmax(1, metrics[COLUMN_RUNS])};
    struct speedup_error damage;
    const bool is_damaged =
        request.instruments && !records_read(arena, instruments_records(request.instruments).text,
                                             &processes, &run.count, &damage);
    run.processes = processes;
    run.count = is_damaged ? 0 : run.count;

    const double seen_cpu = accounting_sum(&run, RECORD_PROCESS, PROCESS_CPU_SECONDS) / run.runs;
    *profile = (struct profile){
        .seconds = metrics[COLUMN_WALL_SECONDS],
        .timed_seconds =
            request.is_in_worker ? metrics[COLUMN_WALL_SECONDS] : metrics[COLUMN_SECONDS],
        .cpu_seconds =
            request.is_in_worker && run.count > 0 ? seen_cpu : metrics[COLUMN_CPU_SECONDS],
        .disturbance = metrics[COLUMN_DISTURBANCE],
    };
    *footprint = find_footprint(&run, metrics);
    footprint->is_seen =
        isfinite(footprint->ranks_began) || (run.count > 0 && seen_cpu >= profile->cpu_seconds / 2);
    if (!symbols_resolve(request.symbols, processes, run.count, error) ||
        !accounting_settle(arena, &run, request.symbols, profile, error))
        return false;
    if (is_damaged)
        profile->reason = arena_format(arena, error, "its profile is damaged: %s", damage.message);
    return profile->reason != NULL;
}
