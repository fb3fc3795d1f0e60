#include "instrument/openmp/team.h"

#include <stddef.h>
#include <string.h>

/* ---- Reading the logs ------------------------------------------------------------------------ */

static const struct phase *next_phase(const struct team *team, int number)
{
    return &team->timelines[number].log[team->read[number] % LOG_LENGTH];
}

static bool is_first(const struct phase *phase)
{
    return phase->arrival & 1;
}

/* In a cancelled region threads skip barriers, or log their phase after it was looked for. So the
 * logs are aligned again at each region's start. */
static const struct phase *take_phase(struct team *team, int number, const struct barrier *barrier)
{
    while (team->read[number] !=
           atomic_load_explicit(&team->timelines[number].logged, memory_order_relaxed)) {
        const struct phase *phase = next_phase(team, number);
        const bool is_stale = (phase->arrival | 1) < barrier->forked_at;
        if (!is_stale && is_first(phase) && !barrier->is_first)
            break;
        team->read[number]++;
        if (!is_stale && is_first(phase) == barrier->is_first)
            return phase;
    }
    return NULL;
}

static double waited(const struct phase *phase, int64_t last_arrival)
{
    return phase->idle + (double)(last_arrival - phase->arrival);
}

/* The thread that waited least held up the others. As far as the runtime had delayed it more than
 * them, with a late start or an unfair lock, their wait is overhead and not imbalance. */
static void add_barrier(struct region *region, const struct phase *const *phases, int count)
{
    const struct phase *slowest = phases[0];
    int64_t last = slowest->arrival;
    for (int i = 1; i < count; i++) {
        if (phases[i]->arrival > last)
            last = phases[i]->arrival;
        if (waited(phases[i], last) < waited(slowest, last))
            slowest = phases[i];
    }
    const double length = slowest->work + waited(slowest, last);
    for (int i = 0; i < count; i++) {
        region->work += phases[i]->work;
        region->runtime_calls += phases[i]->runtime_calls;
        region->imbalance += clamp(length - phases[i]->work, waited(phases[i], last));
    }
}

void team_read_logs(struct team *team)
{
    static const struct phase *phases[MOST_THREADS]; /* too large for some threads' stacks */
    for (int number = 1; number < team->size; number++)
        for (unsigned i = 0; i < BATCH; i += 64 / sizeof(struct phase))
            __builtin_prefetch(&team->timelines[number].log[(team->read[number] + i) % LOG_LENGTH]);
    for (int i = 0; i < team->batch_length; i++) {
        int count = 0;
        for (int number = 0; number < team->batch[i].team_size; number++)
            if ((phases[count] = take_phase(team, number, &team->batch[i])))
                count++;
        if (count > 0)
            add_barrier(team->batch[i].region, phases, count);
    }
    team->batch_length = 0;
}

static void count_barrier(struct team *team)
{
    team->batch[team->batch_length++] = (struct barrier){
        .region = team->region,
        .team_size = team->size,
        .is_first = team->timelines->is_first_phase,
        .forked_at = team->forked_at,
    };
    if (team->batch_length == BATCH)
        team_read_logs(team);
}

/* ---- Regions --------------------------------------------------------------------------------- */

static struct region *find_region(struct team *team, const void *place)
{
    unsigned slot = hash_address((uintptr_t)place, REGION_BITS + 1);
    for (; team->region_numbers[slot]; slot = (slot + 1) % (2 * MOST_REGIONS))
        if (team->regions[team->region_numbers[slot] - 1].place == place)
            return &team->regions[team->region_numbers[slot] - 1];
    if (team->region_count >= MOST_REGIONS - 1) {
        team->region_count = MOST_REGIONS;
        return &team->regions[MOST_REGIONS - 1];
    }
    team->regions[team->region_count].place = place;
    team->region_numbers[slot] = (uint16_t)(team->region_count + 1);
    return &team->regions[team->region_count++];
}

void team_reset(struct team *team, int64_t (*read_clock)(void))
{
    if (team->region_count > 0) {
        memset(team->regions, 0, (size_t)team->region_count * sizeof *team->regions);
        memset(team->region_numbers, 0, sizeof team->region_numbers);
    }
    for (int number = 0; number < team->largest_size; number++)
        team->read[number] = atomic_load(&team->timelines[number].logged);
    team->region_count = team->batch_length = 0;
    team->clock.read = read_clock;
    team->joined_at = read_clock();
}

void team_fork(struct team *team, const void *place)
{
    team->forked_at = team->clock.read();
    team->region = find_region(team, place);
    team->size = 0;
}

struct timeline *team_enter(struct team *team, int number, int size)
{
    if (number == 0) {
        team->size = size;
        if (size > team->largest_size)
            team->largest_size = size;
    }
    timeline_start(&team->timelines[number], &team->clock, size);
    return &team->timelines[number];
}

void team_pass_barrier(struct team *team, struct timeline *timeline)
{
    if (timeline == team->timelines)
        count_barrier(team);
    timeline_depart(timeline);
}

void team_join(struct team *team)
{
    if (team->size == 1 && team->timelines->state != STATE_BARRIER)
        timeline_arrive(team->timelines); /* a runtime may spare a lone thread the last barrier */
    if (team->size > 0 && team->timelines->state == STATE_BARRIER)
        count_barrier(team);
    const int64_t now = team->clock.read();
    team->region->calls++;
    team->region->before += team->forked_at - team->joined_at;
    team->region->duration += now - team->forked_at;
    team->region->capacity += (double)(now - team->forked_at) * team->size;
    team->joined_at = now;
}
