#include "machine/meter.h"

#include "base/clock.h"
#include "base/error.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

/* A fifth of NVML's tick, which places each end of a period of 2 s within 0.5%. */
static const double reading_interval_seconds = 0.02;

static const double longest_tick_seconds = 1;

void meter_open(struct meter *meter)
{
    const char *described = getenv("SPEEDUP_POWERCAP");
    *meter = (struct meter){.cpu.idle_watts = NAN};
    meter->cpu.is_present =
        rapl_open(&meter->arena, described && *described ? described : RAPL_FOLDER, &meter->rapl,
                  &meter->cpu.fault);
}

static struct metered_gpu *find_or_add(struct meter *meter, const struct gpu_board *board)
{
    for (size_t i = 0; i < meter->gpu_count; i++)
        if (strcmp(meter->gpus[i].board.bus_id, board->bus_id) == 0)
            return &meter->gpus[i];
    if (meter->gpu_count == GPU_MOST_BOARDS)
        return NULL;
    struct metered_gpu *gpu = &meter->gpus[meter->gpu_count++];
    double joules = 0;
    *gpu = (struct metered_gpu){.board = *board, .counter.idle_watts = NAN};
    nvml_open(board->bus_id, &gpu->nvml);
    gpu->counter.is_present = nvml_read_energy(&gpu->nvml, &joules, &gpu->counter.fault);
    return gpu;
}

bool meter_select(struct meter *meter, const struct gpu_board *boards, size_t count,
                  struct metered_gpu **selected, struct speedup_error *error)
{
    for (size_t i = 0; i < meter->gpu_count; i++)
        meter->gpus[i].is_selected = false;
    for (size_t i = 0; i < count; i++) {
        selected[i] = find_or_add(meter, &boards[i]);
        if (!selected[i])
            return SPEEDUP_FAIL(error, "cannot count the energy of over %d GPUs", GPU_MOST_BOARDS);
        selected[i]->is_selected = true;
    }
    return true;
}

static bool add_reading(struct energy_counter *counter, double joules)
{
    return energy_trace_add(&counter->trace, clock_nanoseconds(), joules, &counter->fault);
}

static void take_readings(struct meter *meter)
{
    struct energy_counter *cpu = &meter->cpu;
    double joules = 0;
    cpu->is_sound =
        cpu->is_sound && rapl_read(&meter->rapl, &joules, &cpu->fault) && add_reading(cpu, joules);
    /* Until then, a GPU's utilisation may be that of the work before. */
    const bool is_fresh = clock_seconds_since(meter->started_at) > NVML_UTILISATION_SECONDS;
    for (struct metered_gpu *gpu = meter->gpus; gpu < meter->gpus + meter->gpu_count; gpu++) {
        struct energy_counter *counter = &gpu->counter;
        counter->is_sound = counter->is_sound &&
                            nvml_read_energy(&gpu->nvml, &joules, &counter->fault) &&
                            add_reading(counter, joules);
        if (gpu->is_selected && is_fresh) {
            gpu->utilisation_sum += nvml_utilisation(&gpu->nvml);
            gpu->utilisation_count++;
        }
    }
}

static bool has_all_until(const struct energy_counter *counter, int64_t time)
{
    return !counter->is_sound || energy_trace_reaches(&counter->trace, time);
}

static bool is_complete(const struct meter *meter)
{
    const int64_t stopped_at = meter->stopped_at;
    bool has_all = has_all_until(&meter->cpu, stopped_at);
    for (size_t i = 0; i < meter->gpu_count; i++)
        has_all &= has_all_until(&meter->gpus[i].counter, stopped_at);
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

static void restart(struct energy_counter *counter, bool is_selected)
{
    energy_trace_free(&counter->trace);
    counter->is_sound = counter->is_present && is_selected;
}

bool meter_start(struct meter *meter, struct speedup_error *error)
{
    restart(&meter->cpu, true);
    for (struct metered_gpu *gpu = meter->gpus; gpu < meter->gpus + meter->gpu_count; gpu++) {
        restart(&gpu->counter, gpu->is_selected);
        gpu->utilisation_sum = 0;
        gpu->utilisation_count = 0;
    }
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
    if (!counter->is_sound)
        *error = counter->fault;
    return counter->is_sound && energy_trace_watts(&counter->trace, period, watts, error);
}

double meter_utilisation(const struct metered_gpu *gpu)
{
    return gpu->utilisation_count > 0 ? gpu->utilisation_sum / gpu->utilisation_count : 0;
}

void meter_close(struct meter *meter)
{
    energy_trace_free(&meter->cpu.trace);
    for (size_t i = 0; i < meter->gpu_count; i++)
        energy_trace_free(&meter->gpus[i].counter.trace);
    arena_free(&meter->arena);
}
