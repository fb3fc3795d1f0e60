#include "instrument/cuda/totals.h"

#include "instrument/cuda/intervals.h"
#include "instrument/instrument.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Past the first number of totals, a kernel's further shapes share one. Past the second, all
 * further kernels do. */
enum { MOST_SHAPES = 4096, MOST_NAMES = 2 * MOST_SHAPES };

static const double MOST_GUESSED = 0.01; /* of the busy time, without a remark */

/* A is a CUDA array, which lies on the device. */
static const char *const directions[COPY_KIND_COUNT] = {
    [0] = "other copies",
    [COPY_HTOD] = "host to device",
    [COPY_HTOA] = "host to device",
    [COPY_DTOH] = "device to host",
    [COPY_ATOH] = "device to host",
    [COPY_DTOD] = "device to device",
    [COPY_ATOA] = "device to device",
    [COPY_ATOD] = "device to device",
    [COPY_DTOA] = "device to device",
    [COPY_HTOH] = "host to host",
    [COPY_PTOP] = "peer to peer",
};

/* All 0 for a copy, and for several shapes together. */
struct shape {
    int64_t blocks, threads, registers;
};

struct total {
    enum record_kind kind;
    const char *name;
    struct shape shape;
    uint64_t calls, nanoseconds, bytes;
};

static void *tree;
static size_t total_count;
static struct interval_union kernels, kernels_and_copies;

void totals_clear(void)
{
    tdestroy(tree, free);
    tree = NULL;
    total_count = 0;
    union_clear(&kernels);
    union_clear(&kernels_and_copies);
}

static int compare_totals(const void *left, const void *right)
{
    const struct total *a = left;
    const struct total *b = right;
    const int order = a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
    return order ? order : memcmp(&a->shape, &b->shape, sizeof a->shape);
}

/* NULL without memory. */
static struct total *find_total(struct total key)
{
    struct total **found = tfind(&key, &tree, compare_totals);
    if (!found && total_count >= MOST_SHAPES) {
        key.shape = (struct shape){0};
        found = tfind(&key, &tree, compare_totals);
    }
    if (!found && total_count >= MOST_NAMES && key.kind == RECORD_KERNEL) {
        key.name = "other kernels";
        found = tfind(&key, &tree, compare_totals);
    }
    if (found)
        return *found;
    const size_t size = strlen(key.name) + 1;
    struct total *total = malloc(sizeof *total + size);
    if (!total)
        return NULL;
    *total = key;
    total->name = memcpy(total + 1, key.name, size);
    if (!tsearch(total, &tree, compare_totals)) {
        free(total);
        return NULL;
    }
    total_count++;
    return total;
}

static bool add(struct total key, struct interval interval, uint64_t bytes)
{
    struct total *total = interval.start && interval.end >= interval.start ? find_total(key) : NULL;
    if (!total)
        return false;
    total->calls++;
    total->nanoseconds += interval.end - interval.start;
    total->bytes += bytes;
    union_add(&kernels_and_copies, interval);
    if (key.kind == RECORD_KERNEL)
        union_add(&kernels, interval);
    return true;
}

static bool add_kernel(const struct cupti_kernel *kernel)
{
    const struct total key = {
        .kind = RECORD_KERNEL,
        .name = kernel->name ? kernel->name : "other kernels",
        .shape = {(int64_t)kernel->grid[0] * kernel->grid[1] * kernel->grid[2],
                  (int64_t)kernel->block[0] * kernel->block[1] * kernel->block[2],
                  kernel->registers},
    };
    return add(key, (struct interval){kernel->start, kernel->end}, 0);
}

static bool add_copy(const struct cupti_copy *copy, const char *name)
{
    return add((struct total){.kind = RECORD_COPY, .name = name},
               (struct interval){copy->start, copy->end}, copy->bytes);
}

bool totals_add(const union cupti_record *record)
{
    const struct cupti_copy *copy = &record->copy;
    switch (record->kind) {
    case KIND_CONCURRENT_KERNEL:
        return add_kernel(&record->kernel);
    case KIND_MEMCPY:
    case KIND_MEMCPY2:
        return add_copy(copy, directions[copy->copy_kind < COPY_KIND_COUNT ? copy->copy_kind : 0]);
    case KIND_MEMSET:
        return add_copy(copy, "memset");
    default:
        return true;
    }
}

static void write_total(const void *node, VISIT visit, int depth)
{
    (void)depth;
    if (visit != postorder && visit != leaf)
        return;
    const struct total *total = *(const struct total *const *)node;
    instrument_write(total->kind, total->name, NULL,
                     (struct record_numbers){{
                         [KERNEL_CALLS] = (double)total->calls,
                         [KERNEL_SECONDS] = (double)total->nanoseconds / 1e9,
                         [KERNEL_BYTES] = (double)total->bytes,
                         [KERNEL_BLOCKS] = (double)total->shape.blocks,
                         [KERNEL_THREADS] = (double)total->shape.threads,
                         [KERNEL_REGISTERS] = (double)total->shape.registers,
                     }});
}

void totals_write(void)
{
    const double in_kernels = union_length(&kernels);
    const double busy = fmax(union_length(&kernels_and_copies), in_kernels);
    instrument_write(RECORD_GPU, NULL, NULL,
                     (struct record_numbers){{[GPU_KERNEL_SECONDS] = in_kernels / 1e9,
                                              [GPU_COPY_SECONDS] = (busy - in_kernels) / 1e9}});
    twalk(tree, write_total);
    if (kernels_and_copies.guessed_length > MOST_GUESSED * busy)
        instrument_write(RECORD_UNSEEN,
                         "some GPU work was reported so late that its overlap is estimated", NULL,
                         (struct record_numbers){{0}});
}
