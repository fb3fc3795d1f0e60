#include "runner/meters/energy.h"

#include "base/clock.h"
#include "runner/signals.h"

static const double idle_seconds = 1;

static void add_reason(struct energy *energy, enum energy_domain domain, const char *figure,
                       const char *why)
{
    buffer_format(&energy->reason, "%sno %s %s: %s", energy->reason.length > 0 ? "; " : "",
                  energy_domains[domain].name, figure, why);
}

static bool select_boards(struct energy *energy, const struct gpu *gpu, struct speedup_error *error)
{
    const size_t known = energy->meter.gpu_count;
    const bool ok =
        meter_select(&energy->meter, gpu->boards, gpu->board_count, energy->boards.items, error);
    energy->boards.count = ok ? gpu->board_count : 0;
    energy->knows_idle &= energy->meter.gpu_count == known;
    return ok;
}

bool energy_can_count(struct energy *energy, const struct gpu *gpu, int nodes)
{
    buffer_truncate(&energy->reason, 0);
    if (nodes > 1) {
        buffer_add(&energy->reason, "no energy for a case on several nodes: only the counters of "
                                    "one can be read");
        return false;
    }
    if (!energy->is_open)
        meter_open(&energy->meter);
    energy->is_open = true;
    struct speedup_error why;
    speedup_set_error(&why, NULL, false, "%s", gpu->why_absent);
    (void)select_boards(energy, gpu, &why); /* a failure selects none, and is the reason */
    bool has_any = energy->meter.cpu.is_present;
    for (size_t i = 0; i < energy->boards.count; i++) {
        has_any |= energy->boards.items[i]->counter.is_present;
        why = energy->boards.items[i]->counter.fault;
    }
    if (!has_any) {
        add_reason(energy, DOMAIN_GPU, "energy", why.message);
        add_reason(energy, DOMAIN_CPU, "energy", energy->meter.cpu.fault.message);
    }
    return has_any;
}

static void keep_idle_watts(struct energy_counter *counter, struct period period)
{
    struct speedup_error unknown;
    if (!meter_watts(counter, period, &counter->idle_watts, &unknown))
        counter->idle_watts = NAN;
}

static bool measure_idle(struct energy *energy, struct speedup_error *error)
{
    struct meter *meter = &energy->meter;
    const unsigned resumptions = signals_resumptions();
    for (size_t i = 0; i < meter->gpu_count; i++)
        meter->gpus[i].is_selected = true;
    if (!meter_start(meter, error))
        return false;
    struct laps laps = laps_begin();
    do
        clock_sleep(idle_seconds / 10);
    while (laps_continue(&laps, 0, idle_seconds) && !signals_interrupted());
    meter_stop(meter);
    keep_idle_watts(&meter->cpu, laps.period);
    for (struct metered_gpu *gpu = meter->gpus; gpu < meter->gpus + meter->gpu_count; gpu++) {
        keep_idle_watts(&gpu->counter, laps.period);
        gpu->idle_utilisation = meter_utilisation(gpu);
    }
    energy->knows_idle = resumptions == signals_resumptions();
    return true;
}

bool energy_begin(struct energy *energy, const struct energy_case *described,
                  struct speedup_error *error)
{
    /* The idle machine is measured on all GPUs, so the case's own are selected again after it. */
    return select_boards(energy, &described->gpu, error) &&
           (energy->knows_idle ||
            (measure_idle(energy, error) && select_boards(energy, &described->gpu, error))) &&
           meter_start(&energy->meter, error);
}

/* Of the CPU, or of some GPUs together. */
struct power {
    double watts, idle_watts; /* during a run, and at rest; NaN if unknown */
    struct speedup_error why; /* `watts` is unknown */
    bool is_needed;           /* a sum without it would not be the case's energy */
};

static void add_counter(struct power *power, const struct energy_counter *counter,
                        const struct energy_loop *loop)
{
    double runs_watts = NAN;
    double gap_watts = counter->idle_watts;
    double watts = NAN;
    const bool ok = meter_watts(counter, loop->runs.period, &runs_watts, &power->why) &&
                    (loop->resets.count == 0 ||
                     meter_watts(counter, loop->resets.period, &gap_watts, &power->why)) &&
                    energy_loop_run_watts(loop, runs_watts, gap_watts, &watts, &power->why);
    power->watts += ok ? watts : NAN;
    power->idle_watts += counter->idle_watts;
    power->is_needed |= counter->is_present;
}

/* A case on the CPU has the first GPU counted too, so that its sum compares with a CUDA case's. */
static struct power find_gpu_power(const struct energy *energy, const struct energy_case *described,
                                   struct gpu_set counted, const struct energy_loop *loop)
{
    const enum compute_target target = described->target;
    struct power power = {.watts = NAN, .idle_watts = NAN, .is_needed = target != TARGET_CPU};
    if (counted.count == 0 && target == TARGET_ANY_GPU) {
        speedup_set_error(&power.why, NULL, false,
                          "only NVIDIA's GPUs have a counter, and none was seen to work%s%.200s",
                          described->device_name ? "; the case ran on " : "",
                          described->device_name ? described->device_name : "");
    } else if (energy->boards.count == 0) {
        speedup_set_error(&power.why, NULL, false, "%s", described->gpu.why_absent);
        power.is_needed = target == TARGET_CUDA;
    } else {
        if (counted.count == 0)
            counted = (struct gpu_set){{energy->boards.items[0]}, 1};
        power.watts = power.idle_watts = 0;
        for (size_t i = 0; i < counted.count; i++)
            add_counter(&power, &counted.items[i]->counter, loop);
    }
    return power;
}

static void record(struct energy *energy, enum energy_domain domain, const struct power *power,
                   struct measurement *measurement)
{
    const struct energy_columns *row = &energy_domains[domain];
    const struct laps *runs = &measurement->loop.runs;
    double *metrics = measurement->metrics;
    metrics[row->idle_watts] = power->idle_watts;
    metrics[row->watts] = power->watts;
    metrics[row->joules] = power->watts * runs->run_seconds / (double)runs->count;
    if (power->is_needed)
        metrics[COLUMN_JOULES] += metrics[row->joules];
    if (isnan(power->watts))
        add_reason(energy, domain, "energy", power->why.message);
    else if (isnan(power->idle_watts))
        add_reason(energy, domain, "idle power", "its counter gave none at rest");
}

void energy_end(struct energy *energy, const struct energy_case *described,
                struct measurement *measurement)
{
    meter_stop(&energy->meter);
    buffer_truncate(&energy->reason, 0);
    if (measurement->status != STATUS_OK)
        return;
    const struct gpu_set at_work = energy_gpus_at_work(described, &energy->boards);
    const struct power gpu = find_gpu_power(energy, described, at_work, &measurement->loop);
    /* Without it, the sum would be the energy of an idle GPU. */
    struct power cpu = {.is_needed = described->target == TARGET_CPU || at_work.count == 0};
    add_counter(&cpu, &energy->meter.cpu, &measurement->loop);
    measurement->metrics[COLUMN_JOULES] = 0;
    record(energy, DOMAIN_GPU, &gpu, measurement);
    record(energy, DOMAIN_CPU, &cpu, measurement);
}

void energy_close(struct energy *energy)
{
    meter_close(&energy->meter);
    buffer_free(&energy->reason);
}
