/* How tiles renew each other's halos.
 *
 * They never meet at a barrier. A word travels with the number of its exchange, so one load both
 * tells that it has arrived and fetches it. Two mailboxes are enough: a block that needs a word is
 * itself needed by the word's owner, who thus cannot get two exchanges ahead. */
#ifndef LIFE_CUDA_EXCHANGE_CUH
#define LIFE_CUDA_EXCHANGE_CUH

#include "life/cuda/kernels.cuh"

/* The cells in its lower half, and the exchange in the upper. */
using message = uint64_t;
constexpr int MAILBOXES = 2, MESSAGE_WORDS = sizeof(message) / sizeof(uint32_t);

/* A message for each word of the grid. */
__host__ __device__ inline size_t mailbox_bytes(size_t pitch, int height)
{
    return MESSAGE_WORDS * pitch * height;
}

/* The messages of one exchange for one column of the grid. */
struct mail_column {
    const life_plan &plan;
    uint8_t *first;
    unsigned exchange;

    /* `offset` is that of the column in a row of cells. */
    static __device__ mail_column of(const life_job &job, unsigned exchange, unsigned offset)
    {
        const size_t bytes = mailbox_bytes(job.plan.pitch, job.plan.height);
        return {job.plan, job.meeting + exchange % MAILBOXES * bytes + MESSAGE_WORDS * offset,
                exchange};
    }

    /* Volatile accesses are relaxed atomics, which meet in the L2 cache. */
    __device__ volatile message &at(unsigned y) const
    {
        return *reinterpret_cast<volatile message *>(first +
                                                     size_t{y} * (MESSAGE_WORDS * plan.pitch));
    }

    __device__ void send(unsigned y, uint32_t word) const
    {
        at(y) = message{exchange} << 32 | word;
    }

    /* Calls take(index, word) for those of the BATCH rows from `first_y` that have a bit in `rows`,
     * and returns the next y. A word of a later exchange is one that this block does not need. */
    template <int BATCH, typename Take>
    __device__ int receive(int first_y, uint32_t rows, Take take) const
    {
        const auto lateness_of = [&](message word) { return int(unsigned(word >> 32) - exchange); };
        message batch[BATCH];
#pragma unroll
        for (int index = 0; index < BATCH; index++)
            batch[index] = message{exchange - (rows >> index & 1)} << 32;
        int lateness, y;
        do {
            y = first_y;
#pragma unroll
            for (int index = 0; index < BATCH; index++, y = next_row(plan.height, y))
                if (lateness_of(batch[index]) < 0)
                    batch[index] = at(y);
            lateness = 0;
#pragma unroll
            for (int index = 0; index < BATCH; index++)
                lateness |= lateness_of(batch[index]);
        } while (__any_sync(ALL_LANES, lateness < 0));
#pragma unroll
        for (int index = 0; index < BATCH; index++)
            if (rows >> index & 1)
                take(index, uint32_t(batch[index]));
        return y;
    }
};

/* Looking before a message can have arrived would only hold it up. */
__device__ inline void let_messages_travel()
{
    constexpr unsigned TRAVEL_CYCLES = 700;
    for (const unsigned start = clock(); unsigned(clock()) - start < TRAVEL_CYCLES;)
        continue;
}

#endif
