/* Times the calls to MPI, by function and by the place that calls it. */
#include "instrument/mpi/library.h"
#include "instrument/mpi/operations.h"
#include "instrument/mpi/sample.h"
#include "instrument/mpi/table.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>

enum {
    SITES = 4096,
    SPIN_NANOSECONDS = 200,     /* so soon after a poll that failed, a thread is still waiting */
    COMPUTE_NANOSECONDS = 1000, /* with less between two calls, a thread has stayed in MPI */
};

static uint64_t site_keys[SITES];
static struct site {
    const char *name, *caller;
    int64_t calls, alone, in_regions;
    int64_t polled; /* in vain, since a poll last found something */
} sites[SITES + 1]; /* the last is for those that find no room */

static struct {
    atomic_bool is_running;
    pthread_t thread;
    struct mpi_group world;
    int64_t began, ended;
    const char *unseen;
} rank;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local struct {
    int64_t left; /* its last call */
    struct mpi_arrival arrival;
    int64_t computed;
    bool is_polling;
    int held_by;
    int64_t held_for, computed_for; /* the longest recent call and gap; they fade with each call */
} thread;

/* ---- Calls ----------------------------------------------------------------------------------- */

static void start_rank(const char *caller)
{
    const int saved = errno;
    if (library_open(caller, &rank.world)) {
        rank.thread = pthread_self();
        thread.arrival.time = thread.left = rank.began = instrument_nanoseconds();
        operations_begin(rank.began, rank.world.size);
        rank.is_running = true;
    } else {
        rank.unseen = "its MPI library has the binary interface of neither Open MPI nor MPICH";
    }
    errno = saved;
}

static struct site *find_site(const char *name, const char *caller)
{
    const unsigned slot =
        table_slot(site_keys, SITES, hash_pair((uintptr_t)caller, (uintptr_t)name));
    struct site *site = &sites[slot];
    site->name = slot < SITES ? name : "MPI";
    site->caller = slot < SITES ? caller - 1 : NULL; /* within the call's own line */
    return site;
}

/* The polls at a site, up to one that finds something, are followed as one call of their length. */
static void follow_call(struct mpi_call *call, struct site *site)
{
    call->site = (int)(site - sites) + 1;
    call->began -= site->polled;
    call->arrival = thread.arrival;
    call->computed = thread.computed;
    call->detained = thread.held_for + thread.computed_for;
    call->held_by = thread.held_by;
    operations_follow(call);
    site->polled = 0;
    thread.computed_for -= thread.computed_for / 4;
    thread.held_for -= thread.held_for / 4;
    if (call->ended - call->began > thread.held_for) {
        thread.held_for = call->ended - call->began;
        thread.held_by = call->site;
    }
}

/* The time that following takes counts as the call's, or it would pass for the program's work. */
static void count_call(struct mpi_call *call, struct site *site, bool succeeded)
{
    const int64_t began = call->began;
    if (thread.is_polling) {
        site->polled += call->ended - began;
    } else if (succeeded) {
        follow_call(call, site);
        thread.left = instrument_nanoseconds();
    }
    const bool is_alone = pthread_equal(pthread_self(), rank.thread) && !openmp_is_in_region();
    *(is_alone ? &site->alone : &site->in_regions) += thread.left - began;
    site->calls++;
}

void collector_enter(struct mpi_call *call)
{
    call->began = instrument_nanoseconds();
    if (call->function->role == ROLE_FINALIZE && atomic_exchange(&rank.is_running, false))
        rank.ended = call->began;
    call->request_count = 0;
    if (rank.is_running)
        operations_prepare(call);
    const int64_t gap = call->began - thread.left;
    if (thread.is_polling && gap < SPIN_NANOSECONDS) {
        call->began = thread.left;
    } else if (gap >= COMPUTE_NANOSECONDS) {
        thread.computed += gap;
        thread.computed_for = gap > thread.computed_for ? gap : thread.computed_for;
        thread.arrival = (struct mpi_arrival){call->began, thread.arrival.time, thread.left};
    }
}

void collector_leave(struct mpi_call *call, const char *caller, bool succeeded)
{
    const struct mpi_function *function = call->function;
    thread.left = call->ended = instrument_nanoseconds();
    thread.is_polling =
        succeeded && function->flag && *(const int *)call->arguments[function->flag] == 0;
    if (function->role == ROLE_INIT && succeeded) {
        start_rank(caller);
    } else if (rank.is_running && pthread_mutex_lock(&lock) == 0) {
        count_call(call, find_site(function->name, caller), succeeded);
        (void)pthread_mutex_unlock(&lock);
    }
}

/* ---- The window ------------------------------------------------------------------------------ */

static void begin(void)
{
    if (rank.world.size == 0)
        return; /* and leave the tables' pages untouched */
    memset(sites, 0, sizeof sites);
    sample_clear();
    rank.began = instrument_nanoseconds();
}

static void write_rank(void)
{
    static int site_numbers[SITES + 2];
    const int64_t ended = rank.is_running ? instrument_nanoseconds() : rank.ended;
    instrument_write(RECORD_RANK, NULL, NULL,
                     (struct record_numbers){{
                         [RANK_NUMBER] = rank.world.rank,
                         [RANK_COUNT] = rank.world.size,
                         [RANK_SECONDS] = 1e-9 * (double)(ended - rank.began),
                     }});
    for (int slot = 0, count = 0; slot <= SITES; slot++) {
        const struct site *site = &sites[slot];
        site_numbers[slot + 1] = site->calls > 0 ? ++count : 0;
        if (site->calls > 0)
            instrument_write(RECORD_MPI_CALL, site->name, site->caller,
                             (struct record_numbers){{
                                 [MPI_CALL_CALLS] = (double)site->calls,
                                 [MPI_CALL_SECONDS] = 1e-9 * (double)site->alone,
                                 [MPI_CALL_SECONDS_IN_REGIONS] = 1e-9 * (double)site->in_regions,
                             }});
    }
    sample_write(site_numbers);
}

/* It takes no lock, since a signal handler may exit while its thread holds it. */
static void end(void)
{
    if (operations_were_lost())
        rank.unseen = "a rank has too many peers or pending requests to follow its messages";
    if (rank.unseen)
        instrument_write(RECORD_UNSEEN, rank.unseen, NULL, (struct record_numbers){{0}});
    if (rank.world.size > 0 && (rank.is_running || rank.ended > rank.began))
        write_rank();
}

const struct collector mpi_collector = {begin, end};
