/* Jacobi relaxation on a grid whose rows are shared among MPI ranks, and each rank's among OpenMP
 * threads. An ordinary program: it knows nothing of speedup. */
#define _GNU_SOURCE /* NOLINT: the C library's own switch, for CPU sets */
#include <mpi.h>
#include <omp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { COLUMNS = 1024 };

/* A rank's rows, with one more above and below for its neighbours'. */
struct slab {
    long first, rows;
    int above, below;
    double (*now)[COLUMNS], (*next)[COLUMNS];
};

static int rank_on_node(void)
{
    MPI_Comm node = MPI_COMM_NULL;
    int rank = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank);
    MPI_Comm_free(&node);
    return rank;
}

/* The ranks of a node inherit one set of CPUs. Each thread takes its own, while there are enough.
 */
static void pin_threads(int rank)
{
    const int local_rank = rank_on_node();
    cpu_set_t given;
    if (sched_getaffinity(0, sizeof given, &given) != 0) {
        perror("sched_getaffinity");
        return;
    }
#pragma omp parallel
    {
        int place = (local_rank * omp_get_num_threads() + omp_get_thread_num()) % CPU_COUNT(&given);
        size_t cpu = 0;
        while (!CPU_ISSET(cpu, &given) || place-- > 0)
            cpu++;
        cpu_set_t own;
        CPU_ZERO(&own);
        CPU_SET(cpu, &own);
        if (sched_setaffinity(0, sizeof own, &own) != 0)
            perror("sched_setaffinity");
        printf("rank %d thread %d is on CPU %d\n", rank, omp_get_thread_num(), sched_getcpu());
    }
}

static struct slab create_slab(long rows, int rank, int ranks)
{
    struct slab slab = {
        .first = rows * rank / ranks,
        .rows = rows * (rank + 1) / ranks - rows * rank / ranks,
        .above = rank > 0 ? rank - 1 : MPI_PROC_NULL,
        .below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL,
    };
    slab.now = calloc((size_t)slab.rows + 2, sizeof *slab.now);
    slab.next = calloc((size_t)slab.rows + 2, sizeof *slab.next);
    if (!slab.now || !slab.next) {
        perror("calloc");
        MPI_Abort(MPI_COMM_WORLD, 1);
        abort();
    }
    /* Each thread is the first to touch its rows, so they lie in its own memory. */
#pragma omp parallel for
    for (long row = 1; row <= slab.rows; row++)
        for (long column = 1; column < COLUMNS - 1; column++)
            slab.now[row][column] = slab.next[row][column] =
                (double)((slab.first + row) * column % 17);
    return slab;
}

static void relax(struct slab *slab)
{
    double(*now)[COLUMNS] = slab->now;
    double(*next)[COLUMNS] = slab->next;
    MPI_Sendrecv(now[1], COLUMNS, MPI_DOUBLE, slab->above, 0, now[slab->rows + 1], COLUMNS,
                 MPI_DOUBLE, slab->below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(now[slab->rows], COLUMNS, MPI_DOUBLE, slab->below, 0, now[0], COLUMNS, MPI_DOUBLE,
                 slab->above, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma omp parallel for
    for (long row = 1; row <= slab->rows; row++)
        for (long column = 1; column < COLUMNS - 1; column++)
            next[row][column] = 0.25 * (now[row - 1][column] + now[row + 1][column] +
                                        now[row][column - 1] + now[row][column + 1]);
    slab->now = next;
    slab->next = now;
}

static double sum_of_squares(const struct slab *slab)
{
    double sum = 0;
    for (long row = 1; row <= slab->rows; row++)
        for (long column = 0; column < COLUMNS; column++)
            sum += slab->now[row][column] * slab->now[row][column];
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return sum;
}

/* An MPI call that fails ends the job, so none is checked here. */
int main(int count, char **arguments)
{
    int support = 0;
    int rank = 0;
    int ranks = 1;
    MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const long rows = count == 3 ? strtol(arguments[1], NULL, 10) : 0;
    const long iterations = count == 3 ? strtol(arguments[2], NULL, 10) : 0;
    if (rows < ranks || iterations < 1) {
        if (rank == 0)
            (void)fprintf(stderr, "usage: %s ROWS ITERATIONS, with a row or more for each rank\n",
                          arguments[0]);
        MPI_Finalize();
        return 2;
    }

    pin_threads(rank);
    struct slab slab = create_slab(rows, rank, ranks);
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (long i = 0; i < iterations; i++)
        relax(&slab);
    MPI_Barrier(MPI_COMM_WORLD);
    const double elapsed = MPI_Wtime() - start;

    const double energy = sum_of_squares(&slab);
    if (rank == 0)
        printf("energy %.15e\nelapsed %.9f\n", energy, elapsed);
    free(slab.now);
    free(slab.next);
    MPI_Finalize();
    return 0;
}
