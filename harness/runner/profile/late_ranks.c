/* Matches the ranks' samples of operations. A call waited until the last of its partners came; the
 * rest of it is communication. A partner that came after the call had ended was not needed, which
 * takes care of roots, neighbours and buffered sends. */
#include "runner/profile/late_ranks.h"

#include "base/hash.h"
#include "base/hash_table.h"
#include "runner/profile/clock_offset.h"

#include <math.h>
#include <string.h>

/* A wait is traced back through at least so many ranks that only pass it on. */
enum { PASSES = 32 };

/* Of a call's length: a partner on another host may seem to come so long after its end. */
static const double clock_tolerance = 0.25;

/* One rank's part in an operation. */
struct part {
    const double *at;
    size_t rank;
    const struct part *next;
};

struct matched_parts {
    const struct part *parts;
    size_t rank_count;
    double probability; /* that all of them are in the samples */
};

/* A call that completed operations of the sample. */
struct sampled_call {
    const struct part *own, *last; /* the partner that came last; NULL if none came during it */
    double probability;
    double wait;  /* until that partner came */
    double delay; /* of that, while the partner was itself in MPI */
};

struct matching {
    struct arena arena;
    struct speedup_error *error;
    const struct process_records *ranks;
    size_t rank_count;
    uint64_t *hosts;
    struct clock_offset *clocks;

    struct hash_table match_keys, call_keys;
    struct matched_parts *matches;
    struct sampled_call *calls;
    size_t match_count, call_count;
};

/* The index of the RECORD_MPI_CALL that a field names, if it names one. */
static bool find_site(const struct matching *matching, const struct part *part, int field,
                      size_t *site)
{
    const double number = part->at[field];
    if (number < 1 || number > (double)matching->ranks[part->rank].of[RECORD_MPI_CALL].count)
        return false;
    *site = (size_t)number - 1;
    return true;
}

/* ---- Matching -------------------------------------------------------------------------------- */

/* A command may start several jobs. Those of one size are told apart by their order. */
static uint64_t find_job(const struct matching *matching, const struct process_records *process)
{
    const double *own = process->of[RECORD_RANK].items->at;
    const double began = records_process(process)->at[PROCESS_BEGAN];
    double job[] = {own[RANK_COUNT], 0};
    for (size_t r = 0; r < matching->rank_count; r++) {
        const double *other = matching->ranks[r].of[RECORD_RANK].items->at;
        job[1] += other[RANK_COUNT] == own[RANK_COUNT] && other[RANK_NUMBER] == own[RANK_NUMBER] &&
                  records_process(&matching->ranks[r])->at[PROCESS_BEGAN] < began;
    }
    return hash_bytes(job, sizeof job);
}

static bool match_rank(struct matching *matching, size_t rank)
{
    const struct record_list *list = &matching->ranks[rank].of[RECORD_MPI_OPERATION];
    const char *host = records_process(&matching->ranks[rank])->name;
    const uint64_t job = find_job(matching, &matching->ranks[rank]);
    struct part *parts = arena_array(&matching->arena, list->count, sizeof *parts, matching->error);
    matching->hosts[rank] = hash_bytes(host, strlen(host));
    for (size_t i = 0; parts && i < list->count; i++) {
        const struct record *record = &list->items[i];
        const uint64_t key[] = {job, hash_bytes(record->name, strlen(record->name))};
        size_t number = 0;
        if (!hash_table_add(&matching->match_keys, key, sizeof key, &number, matching->error) ||
            (number == matching->match_count &&
             !ARENA_APPEND(&matching->arena, matching->matches, matching->match_count,
                           (struct matched_parts){.probability = 1}, matching->error)))
            return false;
        struct matched_parts *match = &matching->matches[number];
        parts[i] = (struct part){record->at, rank, match->parts};
        match->rank_count += !match->parts || match->parts->rank != rank; /* a probe adds a part */
        match->probability = fmin(match->probability, record->at[OPERATION_PROBABILITY]);
        match->parts = &parts[i];
    }
    return parts != NULL;
}

/* An operation that some sample lacks may lack its latest rank, so it is left out. */
static bool is_complete(const struct matched_parts *match)
{
    return (double)match->rank_count == match->parts->at[OPERATION_RANKS] && match->probability > 0;
}

/* ---- The clocks of other hosts --------------------------------------------------------------- */

/* Whether all ranks leave its call at about the same time. */
static bool synchronises(const struct matching *matching, const struct part *part)
{
    size_t site = 0;
    if (!find_site(matching, part, OPERATION_SITE, &site))
        return false;
    const char *name = matching->ranks[part->rank].of[RECORD_MPI_CALL].items[site].name;
    return strcmp(name, "MPI_Barrier") == 0 || strcmp(name, "MPI_Allreduce") == 0;
}

/* Against one rank of the job, the same each time. */
static bool find_clocks(struct matching *matching)
{
    for (size_t m = 0; m < matching->match_count; m++) {
        const struct part *first = matching->matches[m].parts;
        const double world = matching->ranks[first->rank].of[RECORD_RANK].items->at[RANK_COUNT];
        if (!is_complete(&matching->matches[m]) || first->at[OPERATION_RANKS] != world ||
            !synchronises(matching, first))
            continue;
        for (const struct part *part = first; part; part = part->next) {
            struct clock_offset *clock = &matching->clocks[part->rank];
            const double ended = part->at[OPERATION_ENDED];
            const struct clock_reading reading = {ended, ended - first->at[OPERATION_ENDED]};
            if (!ARENA_APPEND(&matching->arena, clock->readings, clock->count, reading,
                              matching->error))
                return false;
        }
    }
    for (size_t r = 0; r < matching->rank_count; r++)
        clock_offset_fit(&matching->clocks[r]);
    return true;
}

/* When a rank's call ended, by the clock of a partner on another host. Where no offset is known or
 * needed, the two calls are taken to have ended together. */
static double end_on_other_host(const struct matching *matching, const struct part *own,
                                const struct part *partner)
{
    const struct clock_offset *clocks = matching->clocks;
    if (clocks[own->rank].count == 0 || synchronises(matching, own))
        return partner->at[OPERATION_ENDED];
    return own->at[OPERATION_ENDED] -
           clock_offset_at(&clocks[own->rank], own->at[OPERATION_ENDED]) +
           clock_offset_at(&clocks[partner->rank], partner->at[OPERATION_POSTED]);
}

/* ---- The wait in one call -------------------------------------------------------------------- */

static double overlap(double began, double ended, double other_began, double other_ended)
{
    return fmax(0, fmin(ended, other_ended) - fmax(began, other_began));
}

/* A partner comes when it posts; and again when it returns from computing, since a large message
 * moves only while both ranks are in MPI. */
static void meet(const struct matching *matching, struct sampled_call *call,
                 const struct part *partner)
{
    const double *own = call->own->at;
    const double *other = partner->at;
    const bool shares_clock = matching->hosts[call->own->rank] == matching->hosts[partner->rank];
    const double seconds = own[OPERATION_ENDED] - own[OPERATION_BEGAN];
    const double ended =
        shares_clock ? own[OPERATION_ENDED] : end_on_other_host(matching, call->own, partner);
    const double began = ended - seconds;
    const double latest = ended + (shares_clock ? 0 : clock_tolerance * seconds);
    const double came =
        other[other[OPERATION_RESUMED] <= latest ? OPERATION_RESUMED : OPERATION_POSTED];
    const double wait = fmin(came - began, seconds);
    if (came <= latest && wait > call->wait) {
        call->last = partner;
        call->wait = wait;
        call->delay =
            overlap(began, ended, other[OPERATION_ARRIVED], other[OPERATION_POSTED]) +
            overlap(began, ended, other[OPERATION_STAY_BEGAN], other[OPERATION_STAY_ENDED]);
    }
}

static bool add_to_call(struct matching *matching, const struct matched_parts *match,
                        const struct part *own)
{
    const double key[] = {(double)own->rank, own->at[OPERATION_SITE], own->at[OPERATION_BEGAN]};
    size_t number = 0;
    if (!hash_table_add(&matching->call_keys, key, sizeof key, &number, matching->error) ||
        (number == matching->call_count &&
         !ARENA_APPEND(&matching->arena, matching->calls, matching->call_count,
                       (struct sampled_call){.own = own}, matching->error)))
        return false;
    struct sampled_call *call = &matching->calls[number];
    call->probability = fmax(call->probability, match->probability);
    for (const struct part *partner = match->parts; partner; partner = partner->next)
        if (partner->rank != own->rank)
            meet(matching, call, partner);
    return true;
}

static bool find_calls(struct matching *matching)
{
    for (size_t m = 0; m < matching->match_count; m++) {
        const struct matched_parts *match = &matching->matches[m];
        for (const struct part *part = match->parts; part && is_complete(match); part = part->next)
            if (!add_to_call(matching, match, part))
                return false;
    }
    return true;
}

/* ---- The share at each site ------------------------------------------------------------------ */

struct sum {
    double wait, seconds;
};

/* A partner that was held up in MPI is late only so far as it was waiting there itself: in a
 * pipeline it was, and in a ping-pong it was not. */
static void add_calls(const struct matching *matching, double *const *shares,
                      struct sum *const *sums)
{
    for (size_t c = 0; c < matching->call_count; c++) {
        const struct sampled_call *call = &matching->calls[c];
        const double *own = call->own->at;
        size_t site = 0;
        const double passed_on =
            call->last && find_site(matching, call->last, OPERATION_HELD_BY, &site)
                ? shares[call->last->rank][site]
                : 0;
        if (find_site(matching, call->own, OPERATION_SITE, &site)) {
            struct sum *sum = &sums[call->own->rank][site];
            sum->wait += (call->wait - (1 - passed_on) * call->delay) / call->probability;
            sum->seconds += (own[OPERATION_ENDED] - own[OPERATION_BEGAN]) / call->probability;
        }
    }
}

static bool find_shares(struct matching *matching, struct arena *arena, double **shares)
{
    struct sum **sums =
        arena_array(&matching->arena, matching->rank_count, sizeof *sums, matching->error);
    for (size_t r = 0; sums && r < matching->rank_count; r++) {
        const size_t count = matching->ranks[r].of[RECORD_MPI_CALL].count;
        if (!(sums[r] = arena_array(&matching->arena, count, sizeof **sums, matching->error)) ||
            !(shares[r] = arena_array(arena, count, sizeof **shares, matching->error)))
            return false;
    }
    for (int pass = 0; sums && pass < PASSES; pass++) {
        add_calls(matching, shares, sums);
        for (size_t r = 0; r < matching->rank_count; r++)
            for (size_t i = 0; i < matching->ranks[r].of[RECORD_MPI_CALL].count; i++) {
                const struct sum sum = sums[r][i];
                shares[r][i] = sum.seconds > 0 ? fmin(fmax(sum.wait / sum.seconds, 0), 1) : 0;
                sums[r][i] = (struct sum){0};
            }
    }
    return sums != NULL;
}

bool late_ranks_find(struct arena *arena, const struct process_records *ranks, size_t count,
                     double ***waits, struct speedup_error *error)
{
    struct matching matching = {.error = error, .ranks = ranks, .rank_count = count};
    bool ok =
        (*waits = arena_array(arena, count, sizeof **waits, error)) &&
        (matching.hosts = arena_array(&matching.arena, count, sizeof *matching.hosts, error)) &&
        (matching.clocks = arena_array(&matching.arena, count, sizeof *matching.clocks, error));
    for (size_t r = 0; ok && r < count; r++)
        ok = match_rank(&matching, r);
    ok = ok && find_clocks(&matching) && find_calls(&matching) &&
         find_shares(&matching, arena, *waits);
    hash_table_free(&matching.match_keys);
    hash_table_free(&matching.call_keys);
    arena_free(&matching.arena);
    return ok;
}
