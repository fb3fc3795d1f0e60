#include "runner/meters/energy.h"

#include "base/clock.h"
#include "runner/signals.h"

#include <string.h>

static const double idle_seconds = 1;

static void add_reason(struct energy *energy, enum energy_domain domain, const char *figure,
                       const char *why)
{
    buffer_format(&energy->reason, "%sno %s %s: %s", energy->reason.length > 0 ? "; " : "",
                  energy_domains[domain].name, figure, why);
}

static bool find_usable(struct energy *energy, const struct device_list *devices,
                        struct speedup_error *error)
{
    speedup_set_error(&energy->why_no_device, NULL, false, "%s", devices->why_absent);
    return meter_find(&energy->meter, devices, &energy->usable, error);
}

bool energy_is_countable(struct energy *energy, const struct machine *machine, int nodes)
{
    buffer_truncate(&energy->reason, 0);
    if (nodes > 1) {
        buffer_add(&energy->reason, "no energy for a case on several nodes: only the counters of "
                                    "one can be read");
        return false;
    }
    if (!energy->machine)
        meter_open(&energy->meter);
    energy->machine = machine;
    /* A failure finds no counter, and becomes the reason. */
    (void)find_usable(energy, machine_devices(machine, attribution_metered_kind(machine)),
                      &energy->why_no_device);
    const char *why = energy->why_no_device.message;
    bool has_any = energy->meter.cpu.is_present;
    for (size_t i = 0; i < energy->usable.count; i++) {
        has_any |= energy->usable.items[i]->is_present;
        why = energy->usable.items[i]->fault.message;
    }
    if (!has_any) {
        add_reason(energy, DOMAIN_GPU, "energy", why);
        add_reason(energy, DOMAIN_CPU, "energy", energy->meter.cpu.fault.message);
    }
    return has_any;
}

static void keep_as_idle(struct energy_counter *counter, struct period period)
{
    struct speedup_error unknown;
    if (!meter_watts(counter, period, &counter->idle_watts, &unknown))
        counter->idle_watts = NAN;
    counter->idle_utilisation = counter->utilisation;
}

/* Measures the idle machine once, and again if a case brings a new device or if this process was
 * suspended meanwhile. */
static bool measure_idle(struct energy *energy, struct speedup_error *error)
{
    struct meter *meter = &energy->meter;
    const size_t counters = 1 + meter->devices.count;
    const unsigned resumptions = signals_resumptions();
    if (energy->known_at_rest == counters)
        return true;
    if (!meter_start(meter, &meter->devices, error))
        return false;
    struct laps laps = laps_begin();
    do
        clock_sleep(idle_seconds / 10);
    while (laps_continue(&laps, 0, idle_seconds) && !signals_interrupted());
    meter_stop(meter);
    keep_as_idle(&meter->cpu, laps.period);
    for (size_t i = 0; i < meter->devices.count; i++)
        keep_as_idle(meter->devices.items[i], laps.period);
    energy->known_at_rest = resumptions == signals_resumptions() ? counters : 0;
    return true;
}

bool energy_start(struct energy *energy, enum compute_target target,
                  const struct device_list *devices, struct speedup_error *error)
{
    energy->target = target;
    return find_usable(energy, devices, error) && measure_idle(energy, error) &&
           meter_start(&energy->meter, &energy->usable, error);
}

/* The power of the CPU, or of some GPUs together. */
struct power {
    double watts, idle_watts; /* during a run, and at rest; NaN if unknown */
    struct speedup_error why; /* if `watts` is unknown */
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

/* A case on the CPU has the first GPU counted too, so that its sum compares with a GPU case's. */
static struct power find_gpu_power(const struct energy *energy, const char *device_name,
                                   struct counter_set counted, const struct energy_loop *loop)
{
    const enum compute_target target = energy->target;
    struct power power = {.watts = NAN, .idle_watts = NAN, .is_needed = target != TARGET_CPU};
    if (counted.count == 0 && target == TARGET_ANY_GPU) {
        speedup_set_error(
            &power.why, NULL, false, "only %s have a counter, and none was seen to work%s%.200s",
            device_driver(attribution_metered_kind(energy->machine))->sensors->coverage,
            device_name ? "; the case ran on " : "", device_name ? device_name : "");
    } else if (energy->usable.count == 0) {
        power.why = energy->why_no_device;
        power.is_needed = target == TARGET_METERED_GPU;
    } else {
        if (counted.count == 0)
            counted = (struct counter_set){{energy->usable.items[0]}, 1};
        power.watts = power.idle_watts = 0;
        for (size_t i = 0; i < counted.count; i++)
            add_counter(&power, counted.items[i], loop);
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

static const char *find_fact(const struct speedup_workload *workload,
                             const struct measurement *measurement, const char *name)
{
    for (size_t i = 0; i < workload->column_count; i++)
        if (strcmp(workload->columns[i].name, name) == 0 && measurement->outputs[i].is_set)
            return measurement->outputs[i].text;
    return NULL;
}

void energy_stop(struct energy *energy, const struct speedup_workload *workload,
                 struct measurement *measurement)
{
    meter_stop(&energy->meter);
    buffer_truncate(&energy->reason, 0);
    if (measurement->status != STATUS_OK)
        return;
    /* A case that chooses its own device may report it in these two facts. */
    const char *type = find_fact(workload, measurement, "device_type");
    const char *name = NULL;
    if (type && energy->target != TARGET_METERED_GPU) {
        energy->target = strcmp(type, "cpu") == 0 ? TARGET_CPU : TARGET_ANY_GPU;
        name = find_fact(workload, measurement, "device_name");
    }
    const struct counter_set at_work = attribution_find(energy->target, name, &energy->usable);
    const struct power gpu = find_gpu_power(energy, name, at_work, &measurement->loop);
    /* Unless a GPU did the work, a sum without the CPU would be the energy of an idle GPU. */
    struct power cpu = {.is_needed = energy->target == TARGET_CPU || at_work.count == 0};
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
