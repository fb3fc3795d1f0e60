/* Fills a call's arrays. Each number follows from the seed, its array's name and its index alone,
 * so it is the same in every process and on any number of threads. */
#include "runner/kernel/session.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/random.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* What fills guards, and outputs that have no fill. As a real it is a signalling NaN, so that even
 * adding to it changes it, and reading it spoils a result. A byte is neither small nor large. */
static union element mark_of(enum element_type type, uint64_t bits)
{
    union element mark = {.bits = 0};
    if (element_rows[type].size == sizeof(uint64_t))
        mark.bits = 0x7ff4000000000000 | (bits & 0x3ffffffffffff);
    else if (element_rows[type].size == sizeof(uint32_t))
        mark.u32 = 0x7fa00000 | (uint32_t)(bits & 0x1fffff);
    else
        mark.u8 = 0x80 | (uint8_t)(bits & 0x3f);
    return mark;
}

/* The expected number with its top bit flipped, which is as far from it as can be. */
static union element opposite(enum element_type type, const void *expected, size_t index)
{
    const union element top =
        element_of_integer(type, (int64_t)(UINT64_C(1) << (8 * element_rows[type].size - 1)));
    return (union element){.bits = element_load(type, expected, index).bits ^ top.bits};
}

static union element draw(const struct call_argument *argument, uint64_t bits)
{
    if (argument->below > 0)
        return element_of_integer(argument->type, (int64_t)(bits % argument->below));
    return element_of_real(argument->type, argument->type == ELEMENT_FLOAT
                                               ? (double)(bits >> 40) * 0x1p-24
                                               : (double)(bits >> 11) * 0x1p-53);
}

/* `expected` is NULL unless the array has known outputs. */
static void generate(const struct call_argument *argument, uint64_t seed, const void *expected,
                     void *array)
{
    const enum element_type type = argument->type;
    const struct random random = {hash_wide(argument->name, strlen(argument->name), seed).low};
    const bool is_opposed =
        argument->fill_kind == FILL_NONE && expected && !element_rows[type].is_real;
    const union element constant = argument->fill_kind == FILL_NUMBER ? argument->value
                                   : argument->is_output ? mark_of(type, 0xa5a5a5a5a5a5)
                                                         : (union element){.bits = 0};
#pragma omp parallel for if (argument_bytes(argument) >= PARALLEL_BYTES)
    for (size_t i = 0; i < argument->count; i++) {
        union element element = constant;
        if (argument->fill_kind == FILL_RANDOM)
            element = draw(argument, random_at(random, i));
        else if (argument->fill_kind == FILL_INDEX)
            element = element_of_integer(type, (int64_t)i);
        else if (is_opposed)
            element = opposite(type, expected, i);
        element_store(type, array, i, element);
    }
}

static bool read_values(const struct call_argument *argument, void *array,
                        struct speedup_error *error)
{
    FILE *file = fopen(argument->file, "rbe");
    if (!file)
        return FAIL_ERRNO(error, "cannot read %s", argument->file);
    const bool is_whole =
        fread(array, 1, argument_bytes(argument), file) == argument_bytes(argument);
    return (fclose(file) == 0 && is_whole) ||
           SPEEDUP_FAIL(error, "cannot read all of %.900s", argument->file);
}

/* No two arrays have the same mark at the same distance, or a copy that runs on past both their
 * ends would change nothing. */
static void fill_guard(enum element_type type, size_t argument, char *start, const char *end)
{
    const uint64_t own = argument * 0x9e3779b97f4a7c15U;
    for (size_t i = 0; i < (size_t)(end - start) / element_rows[type].size; i++)
        element_store(type, start, i, mark_of(type, own + random_at((struct random){0}, i)));
}

static bool map_expected(const struct order *order, struct image *image,
                         struct speedup_error *error)
{
    const struct kernel_call *call = order->detail;
    const int file = open(order->cache, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return FAIL_ERRNO(error, "cannot read the expected answer");
    void *expected = mmap(NULL, call->expected_bytes, PROT_READ, MAP_SHARED | MAP_POPULATE, file,
                          (off_t)call->expected_start);
    const bool ok = expected != MAP_FAILED || FAIL_ERRNO(error, "cannot read the expected answer");
    (void)close(file);
    image->expected = ok ? expected : NULL;
    image->expected_size = call->expected_bytes;
    return ok;
}

bool image_make(const struct order *order, struct image *image, struct speedup_error *error)
{
    const struct kernel_call *call = order->detail;
    if (call->task == CALL_CHECKED && !map_expected(order, image, error))
        return false;
    char *bytes =
        mmap(NULL, call->image_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED)
        return FAIL_NO_MEMORY(error);
    image->initial = bytes;
    image->size = call->image_bytes;
    (void)madvise(bytes, image->size, MADV_HUGEPAGE); /* it only saves page faults */
    for (const struct call_argument *each = call->arguments;
         each < call->arguments + call->argument_count; each++) {
        if (!each->is_array)
            continue;
        char *array = bytes + each->offset;
        fill_guard(each->type, (size_t)(each - call->arguments), array - GUARD_BYTES, array);
        fill_guard(each->type, (size_t)(each - call->arguments), array + argument_bytes(each),
                   bytes + argument_end(each));
        if (each->fill_kind != FILL_FILE)
            generate(each, order->seed,
                     each->is_output && image->expected ? image->expected + each->expected_offset
                                                        : NULL,
                     array);
        else if (!read_values(each, array, error))
            return false;
    }
    return mprotect(bytes, image->size, PROT_READ) == 0 ||
           FAIL_ERRNO(error, "cannot protect the inputs");
}

void image_free(struct image *image)
{
    /* These fail only on bad arguments. */
    if (image->initial)
        (void)munmap((void *)image->initial, image->size);
    if (image->expected)
        (void)munmap((void *)image->expected, image->expected_size);
    *image = (struct image){0};
}
