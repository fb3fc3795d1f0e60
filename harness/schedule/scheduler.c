#include "schedule/scheduler.h"

#include "base/clock.h"
#include "runner/signals.h"

const struct run_clock system_clock = {clock_nanoseconds, clock_sleep};

bool scheduler_open(struct scheduler *scheduler, struct run_side *sides, size_t count,
                    const struct run_clock *clock, struct speedup_error *error)
{
    *scheduler = (struct scheduler){clock, sides, count, .status = {.error = error}};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = forecast_open(&scheduler->forecasts[i], sides[i].plan, &scheduler->arena, error);
    return ok;
}

void scheduler_close(struct scheduler *scheduler)
{
    noise_close(&scheduler->noise);
    answer_store_free(&scheduler->answers);
    arena_free(&scheduler->arena);
}

struct measured_experiment scheduler_experiment(struct scheduler *scheduler, size_t side,
                                                size_t index)
{
    struct run_side *own = &scheduler->sides[side];
    return (struct measured_experiment){scheduler, own, &scheduler->forecasts[side], index,
                                        .design = own->plan->designs[index]};
}

static double lap_seconds(struct scheduler *scheduler)
{
    const int64_t before = scheduler->last_reading;
    scheduler->last_reading = scheduler->clock->nanoseconds();
    return before == 0 ? 0 : (double)(scheduler->last_reading - before) / 1e9;
}

double scheduler_seconds(struct scheduler *scheduler)
{
    const double lap = lap_seconds(scheduler);
    if (scheduler->resumptions == signals_resumptions())
        scheduler->seconds += lap;
    scheduler->resumptions = signals_resumptions();
    return scheduler->seconds;
}

void scheduler_end_build(struct scheduler *scheduler)
{
    scheduler->build_seconds += lap_seconds(scheduler);
}
