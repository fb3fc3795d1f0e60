#include "machine/meter.h"

#include "base/clock.h"
#include "base/error.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>

/* A fifth of NVML's tick, which places each end of a period of 2 s within 0.5%. */
static const double reading_interval_seconds = 0.02;

static const double longest_tick_seconds = 1;

static bool read_joules(struct meter *meter, enum consumer consumer, double *joules,
                        struct speedup_error *error)
{
    return consumer == CONSUMER_GPU ? nvml_read_energy(&meter->nvml, joules, error)
                                    : rapl_read(&meter->rapl, joules, error);
}

static bool open_gpu(const struct gpu *gpu, struct nvml *nvml, struct speedup_error *error)
{
    if (!gpu->is_present)
        return SPEEDUP_FAIL(error, "%s", gpu->why_absent);
    double joules = 0;
    nvml_open(gpu->bus_id, nvml);
    return nvml_read_energy(nvml, &joules, error);
}

void meter_open(const struct gpu *gpu, struct meter *meter)
{
    const char *described = getenv("SPEEDUP_POWERCAP");
    *meter = (struct meter){0};
    struct energy_counter *counter = &meter->counters[CONSUMER_GPU];
    counter->is_present = open_gpu(gpu, &meter->nvml, &counter->fault);
    counter = &meter->counters[CONSUMER_CPU];
    counter->is_present =
        rapl_open(&meter->arena, described && *described ? described : RAPL_FOLDER, &meter->rapl,
                  &counter->fault);
}

static void take_readings(struct meter *meter)
{
    for (enum consumer consumer = 0; consumer < CONSUMER_COUNT; consumer++) {
        struct energy_counter *counter = &meter->counters[consumer];
        double joules = 0;
        counter->is_sound =
            counter->is_sound && read_joules(meter, consumer, &joules, &counter->fault) &&
            energy_trace_add(&counter->trace, clock_nanoseconds(), joules, &counter->fault);
    }
}

static bool is_complete(const struct meter *meter)
{
    const int64_t stopped_at = meter->stopped_at;
    bool has_all = true;
    for (enum consumer consumer = 0; consumer < CONSUMER_COUNT; consumer++) {
        const struct energy_counter *counter = &meter->counters[consumer];
        has_all &= !counter->is_sound || energy_trace_reaches(&counter->trace, stopped_at);
    }
    return stopped_at != 0 && (has_all || clock_seconds_since(stopped_at) > longest_tick_seconds);
}

static void *keep_reading(void *meter)
{
    do {
        clock_sleep(reading_interval_seconds);
        take_readings(meter);
    } while (!is_complete(meter));
    return NULL;
}

bool meter_start(struct meter *meter, struct speedup_error *error)
{
    for (enum consumer consumer = 0; consumer < CONSUMER_COUNT; consumer++) {
        struct energy_counter *counter = &meter->counters[consumer];
        energy_trace_free(&counter->trace);
        counter->is_sound = counter->is_present;
    }
    meter->stopped_at = 0;
    take_readings(meter);

    /* The thread inherits this mask, which leaves signals to the caller. */
    sigset_t all;
    sigset_t usual;
    (void)sigfillset(&all);
    (void)pthread_sigmask(SIG_SETMASK, &all, &usual); /* fails only for an unknown request */
    const int status = pthread_create(&meter->reader, NULL, keep_reading, meter);
    (void)pthread_sigmask(SIG_SETMASK, &usual, NULL);
    errno = status;
    return status == 0 || FAIL_ERRNO(error, "cannot start a thread to read the energy counters");
}

void meter_stop(struct meter *meter)
{
    meter->stopped_at = clock_nanoseconds();
    (void)pthread_join(meter->reader, NULL); /* fails only for a thread that is not ours to join */
}

bool meter_watts(const struct meter *meter, enum consumer consumer, struct period period,
                 double *watts, struct speedup_error *error)
{
    const struct energy_counter *counter = &meter->counters[consumer];
    if (!counter->is_sound)
        *error = counter->fault;
    return counter->is_sound && energy_trace_watts(&counter->trace, period, watts, error);
}

void meter_close(struct meter *meter)
{
    for (enum consumer consumer = 0; consumer < CONSUMER_COUNT; consumer++)
        energy_trace_free(&meter->counters[consumer].trace);
    arena_free(&meter->arena);
}
