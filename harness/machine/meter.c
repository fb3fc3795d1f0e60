#include "machine/meter.h"

#include "base/clock.h"
#include "base/error.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* NVML's counter moves every 0.1 s. Five readings in that time place each end of a period of 2 s
 * within 0.5%. */
static const double reading_interval_seconds = 0.02;

/* How long meter_stop waits for a counter to move once more. */
static const double longest_tick_seconds = 1;

void meter_open(struct meter *meter)
{
    const char *described = getenv("SPEEDUP_POWERCAP");
    *meter = (struct meter){.cpu.idle_watts = NAN};
    meter->cpu.is_present =
        rapl_open(&meter->arena, described && *described ? described : RAPL_FOLDER, &meter->rapl,
                  &meter->cpu.fault);
}

static bool read_joules(struct meter *meter, struct energy_counter *counter, double *joules)
{
    return counter == &meter->cpu
               ? rapl_read(&meter->rapl, joules, &counter->fault)
               : counter->monitor.sensors->read_energy(&counter->monitor, joules, &counter->fault);
}

static bool find_counter(struct meter *meter, const struct device *device,
                         struct energy_counter **found, struct speedup_error *error)
{
    struct counter_set *known = &meter->devices;
    for (size_t i = 0; i < known->count; i++) {
        *found = known->items[i];
        if (strcmp((*found)->device.bus_id, device->bus_id) == 0)
            return true;
    }
    if (known->count == MAX_DEVICES)
        return SPEEDUP_FAIL(error, "cannot count the energy of over %d GPUs", MAX_DEVICES);
    struct energy_counter *added = arena_array(&meter->arena, 1, sizeof *added, error);
    if (!added)
        return false;
    double joules = 0;
    *added = (struct energy_counter){.device = *device, .idle_watts = NAN};
    device_monitor_open(device, &added->monitor);
    added->is_present = read_joules(meter, added, &joules);
    *found = known->items[known->count++] = added;
    return true;
}

bool meter_find(struct meter *meter, const struct device_list *devices, struct counter_set *found,
                struct speedup_error *error)
{
    found->count = 0;
    for (size_t i = 0; i < devices->count; i++)
        if (!find_counter(meter, &devices->items[i], &found->items[i], error))
            return false;
    found->count = devices->count;
    return true;
}

static void take_reading(struct meter *meter, struct energy_counter *counter)
{
    double joules = 0;
    counter->is_valid =
        counter->is_valid && read_joules(meter, counter, &joules) &&
        energy_trace_add(&counter->trace, clock_nanoseconds(), joules, &counter->fault);
}

static void take_readings(struct meter *meter)
{
    take_reading(meter, &meter->cpu);
    /* At first, a device's utilisation may still be that of earlier work. */
    const bool is_fresh = clock_seconds_since(meter->started_at) > UTILISATION_SECONDS;
    meter->utilisation_readings += is_fresh;
    for (size_t i = 0; i < meter->reading.count; i++) {
        struct energy_counter *counter = meter->reading.items[i];
        take_reading(meter, counter);
        if (is_fresh)
            counter->utilisation +=
                (counter->monitor.sensors->utilisation(&counter->monitor) - counter->utilisation) /
                meter->utilisation_readings;
    }
}

static bool has_all_until(const struct energy_counter *counter, int64_t time)
{
    return !counter->is_valid || energy_trace_reaches(&counter->trace, time);
}

static bool is_complete(const struct meter *meter)
{
    const int64_t stopped_at = meter->stopped_at;
    bool has_all = has_all_until(&meter->cpu, stopped_at);
    for (size_t i = 0; i < meter->reading.count; i++)
        has_all &= has_all_until(meter->reading.items[i], stopped_at);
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

static void restart(struct energy_counter *counter)
{
    energy_trace_free(&counter->trace);
    counter->is_valid = counter->is_present;
    counter->utilisation = 0;
}

bool meter_start(struct meter *meter, const struct counter_set *devices,
                 struct speedup_error *error)
{
    restart(&meter->cpu);
    for (size_t i = 0; i < devices->count; i++)
        restart(devices->items[i]);
    meter->reading = *devices;
    meter->utilisation_readings = 0;
    meter->started_at = clock_nanoseconds();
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

bool meter_watts(const struct energy_counter *counter, struct period period, double *watts,
                 struct speedup_error *error)
{
    if (!counter->is_valid)
        *error = counter->fault;
    return counter->is_valid && energy_trace_watts(&counter->trace, period, watts, error);
}

void meter_close(struct meter *meter)
{
    energy_trace_free(&meter->cpu.trace);
    for (size_t i = 0; i < meter->devices.count; i++)
        energy_trace_free(&meter->devices.items[i]->trace);
    arena_free(&meter->arena);
}
