/* What the instrument library, which is preloaded into a program, and the harness agree on.
 *
 * Each process writes one file of records into the folder that INSTRUMENT_FOLDER names. A record is
 * a line of fields between tabs: its kind, a name, the module and offset of a place in the code,
 * and then its kind's numbers. Times are in seconds.
 *
 *     region <tab> <tab> /home/me/solver <tab> 4752 <tab> 100 <tab> 0.52 ... */
#ifndef INSTRUMENT_RECORDS_H
#define INSTRUMENT_RECORDS_H

/* Environment variables. Without the first, the library only passes calls on. */
#define INSTRUMENT_FOLDER "SPEEDUP_PROFILE"

/* The CPU to keep to, wherever a launcher puts the process. */
#define INSTRUMENT_CPU "SPEEDUP_PROFILE_CPU"

/* A file that gets the absolute path of each file that is opened for writing, followed by a NUL. */
#define INSTRUMENT_WRITES "SPEEDUP_PROFILE_WRITES"

/* A process is profiled from its start to its exit, unless it calls these two, as a worker does
 * around a timed region. Then it writes a file for each such window. */
#define INSTRUMENT_BEGIN "speedup_profile_begin"
#define INSTRUMENT_END "speedup_profile_end"

enum record_kind {
    RECORD_PROCESS, /* the last of a file, which is incomplete without it; its name is the host's */
    RECORD_UNSEEN,  /* its name says what could not be measured, and why */

    RECORD_REGION, /* an outermost parallel region */

    RECORD_RANK,
    RECORD_MPI_CALL,      /* its name is the function's, and its place the caller's */
    RECORD_MPI_OPERATION, /* its name is the same on each rank that takes part in it */

    RECORD_GPU,
    RECORD_KERNEL, /* its name is mangled */
    RECORD_COPY,   /* its name is the direction, such as "host to device" */

    RECORD_KIND_COUNT,
};

#define RECORD_KIND_NAMES \
    "process", "unseen", "region", "rank", "mpi", "operation", "gpu", "kernel", "copy"

enum { MOST_RECORD_NUMBERS = 11 };

/* ---- The numbers of each kind ---------------------------------------------------------------- */

enum {
    PROCESS_BEGAN, /* by the host's CLOCK_MONOTONIC */
    PROCESS_ENDED,
    PROCESS_CPU_SECONDS,
    PROCESS_OPENMP_CPU_SECONDS, /* of those, by its first thread and by OpenMP's threads */
    PROCESS_PEAK_BYTES,
};

/* The last four are sums over the team. Its seconds add up to REGION_SECONDS times its size. */
enum {
    REGION_CALLS,
    REGION_SECONDS,        /* from fork to join, on the thread that forks */
    REGION_SECONDS_BEFORE, /* since the previous region ended, or else since the process began */
    REGION_WORK,           /* in the program's own code, and in MPI */
    REGION_IMBALANCE,      /* waiting until the last thread arrives, or for tasks */
    REGION_OVERHEAD,       /* in the runtime otherwise, and waiting for locks */
    REGION_RUNTIME_CALLS,  /* for chunks, locks and tasks; from a sample of them */
};

enum {
    RANK_NUMBER, /* in MPI_COMM_WORLD */
    RANK_COUNT,
    RANK_SECONDS, /* from the end of MPI_Init to the start of MPI_Finalize */
};

enum {
    MPI_CALL_CALLS,
    MPI_CALL_SECONDS,            /* outside parallel regions, so the whole rank stands still */
    MPI_CALL_SECONDS_IN_REGIONS, /* summed over threads */
};

/* One rank's part in a message or a collective, from a sample of them. A site is the number, from
 * 1, of a RECORD_MPI_CALL, or 0 for none. Times are by the host's CLOCK_MONOTONIC. */
enum {
    OPERATION_RANKS,       /* that take part */
    OPERATION_PROBABILITY, /* that it had of being in the sample */
    OPERATION_SITE,        /* of the call that completed it */
    OPERATION_BEGAN,       /* that call */
    OPERATION_ENDED,
    OPERATION_POSTED,
    OPERATION_RESUMED,    /* when it was posted, plus the time outside MPI until it was completed */
    OPERATION_ARRIVED,    /* when the rank last came from its own code, before it posted */
    OPERATION_HELD_BY,    /* the site that took longest, just before it posted */
    OPERATION_STAY_BEGAN, /* its previous stay in MPI, after which it computed until it arrived */
    OPERATION_STAY_ENDED,
};

/* Work that overlaps counts once, and as a kernel's if it is both. */
enum { GPU_KERNEL_SECONDS, GPU_COPY_SECONDS };

/* A kernel has a record for each launch shape. A copy has only the first three numbers, and so has
 * the one record for a kernel's further shapes once there are thousands. */
enum {
    KERNEL_CALLS,
    KERNEL_SECONDS,
    KERNEL_BYTES,
    KERNEL_BLOCKS,
    KERNEL_THREADS, /* of a block */
    KERNEL_REGISTERS,
};

#endif
