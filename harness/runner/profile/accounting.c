#include "runner/profile/accounting.h"

#include "runner/profile/late_ranks.h"

#include <math.h>
#include <string.h>

/* Of the processors' time: with more than this outside the lanes, they do not describe the run. */
static const double stray_share = 0.05;

/* What a thread may run while the clocks of a brief window are read. */
static const double stray_seconds = 100e-6;

struct account {
    struct arena *arena;
    struct speedup_error *error;
    const struct symbols *symbols;
    struct profile *profile;
    struct hash_table site_keys;

    struct profiled_run run; /* in MPI, with the ranks alone */
    bool has_ranks;
    double lanes, team; /* the second is the processors of each */
};

double accounting_sum(const struct profiled_run *run, enum record_kind kind, int number)
{
    double sum = 0;
    for (size_t p = 0; p < run->count; p++)
        for (size_t i = 0; i < run->processes[p].of[kind].count; i++)
            sum += run->processes[p].of[kind].items[i].at[number];
    return sum;
}

static double per_run(const struct account *account, enum record_kind kind, int number)
{
    return accounting_sum(&account->run, kind, number) / account->run.runs;
}

static const struct record *find_any(const struct profiled_run *run, enum record_kind kind)
{
    for (size_t p = 0; p < run->count; p++)
        if (records_first(&run->processes[p], kind))
            return records_first(&run->processes[p], kind);
    return NULL;
}

/* ---- Lanes ----------------------------------------------------------------------------------- */

/* Where there are ranks, the other processes only launch them. */
static bool find_lanes(struct account *account)
{
    const struct profiled_run all = account->run;
    struct process_records *ranks = NULL;
    size_t count = 0;
    account->lanes = 1;
    for (size_t p = 0; p < all.count; p++) {
        const struct record *rank = records_first(&all.processes[p], RECORD_RANK);
        if (rank && !ARENA_APPEND(account->arena, ranks, count, all.processes[p], account->error))
            return false;
        account->lanes = fmax(account->lanes, rank ? rank->at[RANK_COUNT] : 1);
    }
    account->has_ranks = count > 0;
    if (account->has_ranks) {
        account->run.processes = ranks;
        account->run.count = count;
    }
    account->team = all.processors / account->lanes;
    return true;
}

/* Each of a job's ranks adds its share to a whole number. */
static bool lacks_ranks(const struct account *account)
{
    double jobs = 0;
    for (size_t p = 0; account->has_ranks && p < account->run.count; p++)
        jobs += 1 / records_first(&account->run.processes[p], RECORD_RANK)->at[RANK_COUNT];
    return !(fabs(jobs - round(jobs)) < 1e-6);
}

/* Why the lanes do not tell where the processors' time went; NULL if they do. */
static const char *find_obstacle(const struct account *account)
{
    const struct profiled_run *run = &account->run;
    const struct record *unseen = find_any(run, RECORD_UNSEEN);
    const double stray =
        run->processors * (stray_share * account->profile->seconds + stray_seconds);
    const double in_regions = per_run(account, RECORD_REGION, REGION_SECONDS);
    double lives = 0;
    for (size_t p = 0; p < run->count; p++) {
        const double *at = records_process(&run->processes[p])->at;
        if (run->processes[p].of[RECORD_REGION].count > 0)
            lives += (at[PROCESS_ENDED] - at[PROCESS_BEGAN]) / run->runs;
    }
    if (unseen)
        return unseen->name;
    if (run->count == 0)
        return "the program wrote no profile, as when it is linked statically or ends with _exit";
    if (!account->has_ranks && !find_any(run, RECORD_REGION))
        return "no OpenMP region or MPI call was seen, as in a program that has other threads, "
               "links its runtime statically, or was built without OpenMP";
    if (lacks_ranks(account))
        return "some ranks wrote no profile, as when their nodes do not share the result folder";
    if (account->team < 1)
        return "it has more ranks than its `processors`";
    if (per_run(account, RECORD_PROCESS, PROCESS_CPU_SECONDS) >
        per_run(account, RECORD_PROCESS, PROCESS_OPENMP_CPU_SECONDS) + stray)
        return "threads other than OpenMP's do part of its work";
    if (lives * account->team > run->processors * account->profile->seconds + stray)
        return "several of its processes use OpenMP at the same time";
    if (per_run(account, RECORD_REGION, REGION_WORK) +
            per_run(account, RECORD_REGION, REGION_IMBALANCE) +
            per_run(account, RECORD_REGION, REGION_OVERHEAD) >
        in_regions * account->team + stray)
        return "it has more threads than its `processors`";
    return NULL;
}

/* ---- Sites ----------------------------------------------------------------------------------- */

static bool name_site(struct account *account, enum record_kind kind, const struct record *record,
                      struct site *site)
{
    const struct symbol symbol = kind == RECORD_COPY ? (struct symbol){record->name, ""}
                                                     : symbols_find(account->symbols, kind, record);
    site->source = symbol.source;
    site->name = kind == RECORD_MPI_CALL
                     ? arena_format(account->arena, account->error, "%s in %s", record->name,
                                    symbol.function)
                     : arena_copy(account->arena, symbol.function, account->error);
    return site->name != NULL;
}

/* Adds what one record says, summed over the runs, to the site of that name and shape. */
static bool add_site(struct account *account, enum record_kind kind, const struct record *record,
                     struct site part)
{
    struct profile *profile = account->profile;
    const double runs = account->run.runs;
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        profile->spent[i] += i == ACTIVITY_SERIAL ? 0 : part.spent[i] / runs;
    if (!name_site(account, kind, record, &part))
        return false;
    struct buffer key = {0};
    size_t number = 0;
    buffer_format(&key, "%d %.0f %.0f %s\n%s", part.kind, part.blocks, part.threads, part.name,
                  part.source);
    const struct site empty = {part.kind,    part.name,     part.source, .blocks = part.blocks,
                               part.threads, part.registers};
    const bool ok =
        buffer_check(&key, account->error) &&
        hash_table_add(&account->site_keys, key.data, key.length, &number, account->error) &&
        (number < profile->site_count ||
         ARENA_APPEND(account->arena, profile->sites, profile->site_count, empty, account->error));
    buffer_free(&key);
    if (!ok)
        return false;
    struct site *site = &profile->sites[number];
    site->calls += part.calls / runs / account->lanes;
    site->seconds += part.seconds / runs / account->lanes;
    site->bytes += part.bytes / runs / account->lanes;
    site->runtime_calls += part.runtime_calls / runs;
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        site->spent[i] += part.spent[i] / runs;
    return true;
}

/* Processors that a region leaves out wait for its team, or are idle if that is one thread. */
static bool add_region(struct account *account, const struct record *record)
{
    const double *at = record->at;
    const double covered = at[REGION_WORK] + at[REGION_IMBALANCE] + at[REGION_OVERHEAD];
    const double left_out = fmax(0, account->team * at[REGION_SECONDS] - covered);
    const double idle = covered < 1.5 * at[REGION_SECONDS] ? left_out : 0;
    account->profile->spent[ACTIVITY_SERIAL] += idle / account->run.runs;
    const struct site site = {
        SITE_REGION,
        .calls = at[REGION_CALLS],
        .seconds = at[REGION_SECONDS],
        .spent = {[ACTIVITY_WORK] = at[REGION_WORK],
                  [ACTIVITY_SERIAL] =
                      account->has_ranks ? 0 : (account->team - 1) * at[REGION_SECONDS_BEFORE],
                  [ACTIVITY_IMBALANCE] = at[REGION_IMBALANCE] + left_out - idle,
                  [ACTIVITY_OVERHEAD] = at[REGION_OVERHEAD]},
        NAN,
        NAN,
        NAN,
        NAN,
        at[REGION_RUNTIME_CALLS],
    };
    return add_site(account, RECORD_REGION, record, site);
}

/* Outside regions, a call holds up all of the lane's processors. */
static bool add_call(struct account *account, const struct record *record, double waiting)
{
    const double *at = record->at;
    const double spent = account->team * at[MPI_CALL_SECONDS] + at[MPI_CALL_SECONDS_IN_REGIONS];
    account->profile->spent[ACTIVITY_WORK] -= at[MPI_CALL_SECONDS_IN_REGIONS] / account->run.runs;
    const struct site site = {
        SITE_MPI_CALL,
        .calls = at[MPI_CALL_CALLS],
        .seconds = at[MPI_CALL_SECONDS] + at[MPI_CALL_SECONDS_IN_REGIONS],
        .spent = {[ACTIVITY_IMBALANCE] = waiting * spent,
                  [ACTIVITY_COMMUNICATION] = (1 - waiting) * spent},
        NAN,
        NAN,
        NAN,
        NAN,
    };
    return add_site(account, RECORD_MPI_CALL, record, site);
}

static bool add_gpu_work(struct account *account, enum record_kind kind,
                         const struct record *record)
{
    const double *at = record->at;
    const bool is_copy = kind == RECORD_COPY;
    const struct site site = {
        is_copy ? SITE_COPY : SITE_KERNEL,  .calls = at[KERNEL_CALLS],
        .seconds = at[KERNEL_SECONDS],      .spent = {0},
        is_copy ? at[KERNEL_BYTES] : NAN,   is_copy ? NAN : at[KERNEL_BLOCKS],
        is_copy ? NAN : at[KERNEL_THREADS], is_copy ? NAN : at[KERNEL_REGISTERS],
    };
    return add_site(account, kind, record, site);
}

/* ---- The whole run --------------------------------------------------------------------------- */

static bool settle_cpus(struct account *account)
{
    const struct profiled_run *run = &account->run;
    double **waits = NULL;
    bool ok = !account->has_ranks ||
              late_ranks_find(account->arena, run->processes, run->count, &waits, account->error);
    for (size_t p = 0; ok && p < run->count; p++) {
        const struct record_list *of = run->processes[p].of;
        for (size_t i = 0; ok && i < of[RECORD_REGION].count; i++)
            ok = add_region(account, &of[RECORD_REGION].items[i]);
        for (size_t i = 0; ok && waits && i < of[RECORD_MPI_CALL].count; i++)
            ok = add_call(account, &of[RECORD_MPI_CALL].items[i], waits[p][i]);
    }
    const double seen = per_run(account, RECORD_REGION, REGION_SECONDS) +
                        per_run(account, RECORD_MPI_CALL, MPI_CALL_SECONDS);
    const double whole = account->lanes * account->profile->seconds;
    const double active =
        fmax(seen, account->has_ranks ? per_run(account, RECORD_RANK, RANK_SECONDS) : whole);
    double *spent = account->profile->spent;
    spent[ACTIVITY_WORK] += active - seen;
    spent[ACTIVITY_SERIAL] +=
        (account->team - 1) * (active - seen) + account->team * fmax(0, whole - active);
    return ok;
}

static bool settle_gpu(struct account *account)
{
    const struct profiled_run *run = &account->run;
    const bool is_seen = find_any(run, RECORD_GPU) != NULL;
    account->profile->kernel_seconds =
        is_seen ? per_run(account, RECORD_GPU, GPU_KERNEL_SECONDS) / account->lanes : NAN;
    account->profile->copy_seconds =
        is_seen ? per_run(account, RECORD_GPU, GPU_COPY_SECONDS) / account->lanes : NAN;
    bool ok = true;
    for (size_t p = 0; p < run->count; p++)
        for (enum record_kind kind = RECORD_KERNEL; kind <= RECORD_COPY; kind++)
            for (size_t i = 0; ok && i < run->processes[p].of[kind].count; i++)
                ok = add_gpu_work(account, kind, &run->processes[p].of[kind].items[i]);
    return ok;
}

static const char *why_no_gpu(const struct profiled_run *run)
{
    const struct record *unseen = find_any(run, RECORD_UNSEEN);
    return unseen ? unseen->name : !find_any(run, RECORD_GPU) ? "no use of CUDA was seen" : NULL;
}

bool accounting_settle(struct arena *arena, const struct profiled_run *run,
                       const struct symbols *symbols, struct profile *profile,
                       struct speedup_error *error)
{
    struct account account = {arena, error, symbols, profile, .run = *run};
    if (!find_lanes(&account))
        return false;
    const char *obstacle = run->processors > 0 ? find_obstacle(&account) : why_no_gpu(&account.run);
    const bool is_seen = run->processors > 0 && !obstacle;
    const bool ok = (!is_seen || settle_cpus(&account)) && settle_gpu(&account);
    hash_table_free(&account.site_keys);
    /* One processor that is not seen to lose any time is working. */
    if (!is_seen && run->processors == 1)
        profile->spent[ACTIVITY_WORK] = profile->seconds;
    for (int i = 0; !is_seen && run->processors != 1 && i < ACTIVITY_COUNT; i++)
        profile->spent[i] = NAN;
    profile->reason = arena_copy(arena, obstacle && run->processors != 1 ? obstacle : "", error);
    return ok && profile->reason;
}
