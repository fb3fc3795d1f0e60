#include "instrument/mpi/sample.h"

#include "instrument/instrument.h"
#include "instrument/mpi/table.h"

#include <inttypes.h>
#include <stdio.h>

enum { SAMPLE_SIZE = 4096 };

static struct mpi_operation heap[SAMPLE_SIZE]; /* the lowest priority is first */
static unsigned count;
static double threshold; /* the highest priority that was left out */

static double weight(const struct mpi_operation *operation)
{
    return (double)(operation->ended - operation->since + 1);
}

void sample_clear(void)
{
    count = 0;
    threshold = 0;
}

static void push(const struct mpi_operation *operation)
{
    unsigned at = count++;
    for (; at > 0 && heap[(at - 1) / 2].priority > operation->priority; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = *operation;
}

static void replace_lowest(const struct mpi_operation *operation)
{
    unsigned at = 0;
    for (unsigned child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].priority < heap[child].priority;
        if (heap[child].priority >= operation->priority)
            break;
        heap[at] = heap[child];
    }
    heap[at] = *operation;
}

/* The hash leaves the channel out, so that the messages of one halo exchange stay together. */
void sample_offer(struct mpi_operation *operation)
{
    const double random = 0x1p-53 * (double)(int64_t)((hash_pair(0, operation->number) >> 11) + 1);
    operation->priority = weight(operation) / random;
    if (count < SAMPLE_SIZE) {
        push(operation);
    } else if (operation->priority > heap->priority) {
        threshold = heap->priority;
        replace_lowest(operation);
    } else if (operation->priority > threshold) {
        threshold = operation->priority;
    }
}

void sample_write(const int *site_numbers)
{
    for (const struct mpi_operation *each = heap; each < heap + count; each++) {
        char name[17];
        (void)snprintf(name, sizeof name, "%" PRIx64, hash_pair(each->channel, each->number));
        instrument_write(
            RECORD_MPI_OPERATION, name, NULL,
            (struct record_numbers){{
                [OPERATION_RANKS] = each->ranks,
                [OPERATION_PROBABILITY] = weight(each) < threshold ? weight(each) / threshold : 1,
                [OPERATION_SITE] = site_numbers[each->site],
                [OPERATION_BEGAN] = 1e-9 * (double)each->began,
                [OPERATION_ENDED] = 1e-9 * (double)each->ended,
                [OPERATION_POSTED] = 1e-9 * (double)each->posted,
                [OPERATION_RESUMED] = 1e-9 * (double)each->resumed,
                [OPERATION_ARRIVED] = 1e-9 * (double)each->arrival.time,
                [OPERATION_HELD_BY] = site_numbers[each->held_by],
                [OPERATION_STAY_BEGAN] = 1e-9 * (double)each->arrival.stay_began,
                [OPERATION_STAY_ENDED] = 1e-9 * (double)each->arrival.stay_ended,
            }});
    }
}
