#include "runner/energy.h"

#include "base/clock.h"
#include "runner/signals.h"

static const double idle_seconds = 1;

static void add_reason(struct energy *energy, enum consumer consumer, const char *figure,
                       const struct speedup_error *why)
{
    buffer_format(&energy->reason, "%sno %s %s: %s", energy->reason.length > 0 ? "; " : "",
                  consumer_metrics[consumer].name, figure, why->message);
}

bool energy_has_counters(struct energy *energy, const struct gpu *gpu)
{
    if (!energy->is_open)
        meter_open(gpu, &energy->meter);
    energy->is_open = true;
    buffer_truncate(&energy->reason, 0);
    bool has_any = false;
    for (enum consumer consumer = 0; consumer < CONSUMER_COUNT; consumer++) {
        const struct energy_counter *counter = &energy->meter.counters[consumer];
        has_any |= counter->is_present;
        if (!counter->is_present)
            add_reason(energy, consumer, "energy", &counter->fault);
    }
    return has_any;
}

static bool measure_idle(struct energy *energy, struct speedup_error *error)
{
    const unsigned resumptions = signals_resumptions();
    if (!meter_start(&energy->meter, error))
        return false;
    struct laps laps = laps_begin();
    do
        clock_sleep(idle_seconds / 10);
    while (laps_continue(&laps, 0, idle_seconds) && !signals_interrupted());
    meter_stop(&energy->meter);
    for (enum consumer consumer = 0; consumer < CONSUMER_COUNT; consumer++) {
        struct speedup_error unknown;
        if (!meter_watts(&energy->meter, consumer, laps.period, &energy->idle_watts[consumer],
                         &unknown))
            energy->idle_watts[consumer] = NAN;
    }
    energy->knows_idle = resumptions == signals_resumptions();
    return true;
}

bool energy_begin(struct energy *energy, struct speedup_error *error)
{
    return (energy->knows_idle || measure_idle(energy, error)) &&
           meter_start(&energy->meter, error);
}

static bool find_run_watts(const struct energy *energy, enum consumer consumer,
                           const struct energy_loop *loop, double *watts, struct speedup_error *why)
{
    const struct meter *meter = &energy->meter;
    double runs_watts = NAN;
    double gap_watts = energy->idle_watts[consumer];
    return meter_watts(meter, consumer, loop->runs.period, &runs_watts, why) &&
           (loop->resets.count == 0 ||
            meter_watts(meter, consumer, loop->resets.period, &gap_watts, why)) &&
           energy_loop_run_watts(loop, runs_watts, gap_watts, watts, why);
}

/* Without the counter of what does the work, a sum would be the energy of an idle bystander.
 * A back end of the user's own may run on either. */
static bool is_needed(enum consumer consumer, const struct backend *backend)
{
    return consumer == CONSUMER_GPU ? backend->uses_gpu : backend->is_serial || backend->has_team;
}

void energy_end(struct energy *energy, const struct backend *backend,
                struct measurement *measurement)
{
    const struct energy_loop *loop = &measurement->loop;
    double *metrics = measurement->metrics;
    meter_stop(&energy->meter);
    buffer_truncate(&energy->reason, 0);
    if (measurement->status != STATUS_OK)
        return;
    metrics[METRIC_JOULES] = 0;
    for (enum consumer consumer = 0; consumer < CONSUMER_COUNT; consumer++) {
        const struct consumer_row *row = &consumer_metrics[consumer];
        struct speedup_error why;
        double watts = NAN;
        metrics[row->idle_watts] = energy->idle_watts[consumer];
        if (!find_run_watts(energy, consumer, loop, &watts, &why)) {
            add_reason(energy, consumer, "energy", &why);
            if (energy->meter.counters[consumer].is_present || is_needed(consumer, backend))
                metrics[METRIC_JOULES] = NAN;
            continue;
        }
        metrics[row->watts] = watts;
        metrics[row->joules] = watts * loop->runs.run_seconds / (double)loop->runs.count;
        metrics[METRIC_JOULES] += metrics[row->joules];
        if (isnan(metrics[row->idle_watts]))
            add_reason(energy, consumer, "idle power",
                       &(struct speedup_error){.message = "its counter gave none at rest"});
    }
}

void energy_close(struct energy *energy)
{
    meter_close(&energy->meter);
    buffer_free(&energy->reason);
}
