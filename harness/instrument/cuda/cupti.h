/* The part of CUPTI's activity API that is used, declared here so that no CUDA toolkit is needed to
 * build. Its records have only grown at their ends from CUDA 11 to 13, and these are their leading
 * fields. tests/instrument/cuda/ checks them against NVIDIA's headers. */
#ifndef INSTRUMENT_CUDA_CUPTI_H
#define INSTRUMENT_CUDA_CUPTI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RESULT_SUCCESS = 0, RESULT_MAX_LIMIT_REACHED = 12, RESULT_NOT_INITIALIZED = 15 };

enum { FLUSH_FORCED = 1 };

enum {
    KIND_MEMCPY = 1,
    KIND_MEMSET = 2,
    KIND_CONTEXT = 9,
    KIND_CONCURRENT_KERNEL = 10,
    KIND_MEMCPY2 = 22, /* between two GPUs */
};

enum {
    COPY_HTOD = 1,
    COPY_DTOH,
    COPY_HTOA,
    COPY_ATOH,
    COPY_ATOA,
    COPY_ATOD,
    COPY_DTOA,
    COPY_DTOD,
    COPY_HTOH,
    COPY_PTOP,
    COPY_KIND_COUNT
};

/* Times are in nanoseconds, on one clock for all GPUs, and 0 where unknown. */
struct cupti_kernel {
    uint32_t kind;
    uint16_t unused_1, registers;
    uint32_t unused_2[2];
    uint64_t start, end;
    uint32_t unused_3[5];
    int32_t grid[3], block[3];
    uint32_t unused_4[7];
    const char *name;
};

/* Also a memset's record, but for `copy_kind`. */
struct cupti_copy {
    uint32_t kind;
    uint8_t copy_kind, unused[3];
    uint64_t bytes, start, end;
};

union cupti_record {
    uint32_t kind;
    struct cupti_kernel kernel;
    struct cupti_copy copy;
};

typedef void cupti_request(uint8_t **buffer, size_t *size, size_t *most_records);
typedef void cupti_complete(void *context, uint32_t stream, uint8_t *buffer, size_t size,
                            size_t used);

struct cupti {
    int (*register_callbacks)(cupti_request *request, cupti_complete *complete);
    int (*enable)(uint32_t kind);
    int (*enable_context)(void *context, uint32_t kind);
    int (*disable)(uint32_t kind);
    int (*flush_all)(uint32_t flags);
    int (*next_record)(uint8_t *buffer, size_t used, union cupti_record **record);
    int (*count_dropped)(void *context, uint32_t stream, size_t *count);
};

/* Fills in the functions of the CUPTI that the program has loaded, if it has. */
bool cupti_find_loaded(struct cupti *cupti);

/* Loads one installed CUPTI after another, the likeliest first, until one `works`. */
bool cupti_find_installed(struct cupti *cupti, bool (*works)(void));

#endif
