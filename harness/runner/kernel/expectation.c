/* The outputs that each input must give. The first case to run writes them to a file, and every
 * worker compares its own with those, so no array is ever sent to the driver. */
#include "runner/kernel/kernel.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/size.h"

#include <sys/mman.h>

/* A multiple of any page size, so that each input's part can be mapped. */
enum { PART_ALIGNMENT = 1 << 16 };

enum { SAMPLED_NUMBERS = 1021 };

/* "cuda tile=16", or NULL. */
static const char *name_case(const struct runner *runner, const struct repetition *repetition,
                             struct arena *arena, struct speedup_error *error)
{
    const struct kernels *kernels = runner->state;
    struct buffer name = {0};
    buffer_add(&name, kernels->items[repetition->implementation].config->name);
    for (size_t p = 0; p < runner->workload->parameter_count; p++)
        if (parameter_set_has(kernels->tuning, p) && repetition->values[p].text)
            buffer_format(&name, " %s=%s", kernels->names.names[p], repetition->values[p].text);
    if (runner->backend->has_team)
        buffer_format(&name, " %s=%d", threads_parameter.name, repetition->threads);
    return arena_take(arena, &name, error);
}

static struct expectation *find(struct runner *runner, const struct repetition *repetition,
                                struct speedup_error *error)
{
    struct kernels *kernels = runner->state;
    struct arena *arena = &runner->config->arena;
    const size_t key[] = {repetition->problem, repetition->input};
    size_t count = kernels->inputs.count;
    size_t number = 0;
    if (hash_table_find(&kernels->inputs, key, sizeof key, &number))
        return kernels->expectations[number];
    struct expectation *added = arena_array(arena, 1, sizeof *added, error);
    if (!added || !ARENA_APPEND(arena, kernels->expectations, count, added, error) ||
        !hash_table_add(&kernels->inputs, key, sizeof key, &number, error))
        return NULL;
    added->start = kernels->expected_length;
    kernels->expected_length +=
        (kernels->call->expected_bytes / PART_ALIGNMENT + 1) * PART_ALIGNMENT;
    return added;
}

struct expectation *expectation_apply(struct runner *runner, const struct repetition *repetition,
                                      struct speedup_error *error)
{
    struct kernels *kernels = runner->state;
    struct kernel_call *call = kernels->call;
    if (!cache_open(&kernels->expected)) {
        error_from_errno(error, "cannot keep answers in the folder for temporary files, TMPDIR");
        return NULL;
    }
    struct expectation *expectation = find(runner, repetition, error);
    if (!expectation)
        return NULL;
    call->expected_start = expectation->start;
    call->task = expectation->source ? CALL_CHECKED : CALL_DEFINING;
    if (!expectation->source)
        return expectation;
    const char *name = name_case(runner, repetition, &runner->scratch, error);
    if (!name)
        return NULL;
    (void)snprintf(call->expected_of, sizeof call->expected_of, "%s",
                   strcmp(name, expectation->source) == 0 ? ITS_OWN "earlier run"
                                                          : expectation->source);
    const struct answer_part *part = expectation->parts;
    for (struct call_argument *each = call->arguments;
         each < call->arguments + call->argument_count; each++) {
        if (!each->is_output)
            continue;
        each->tolerance = part->tolerance;
        each->absolute = part++->absolute;
    }
    return expectation;
}

/* Unlike the largest or the mean, it is not raised by a few huge numbers, beside which the errors
 * of all the others would pass. */
static double median_magnitude(const struct call_argument *argument, const void *numbers)
{
    double sample[SAMPLED_NUMBERS];
    const size_t count = smaller(argument->count, SAMPLED_NUMBERS);
    for (size_t i = 0; i < count; i++) {
        const union element element =
            element_load(argument->type, numbers, i * argument->count / count);
        elements_widen(argument->type, &element, 1, &sample[i]);
        sample[i] = isfinite(sample[i]) ? fabs(sample[i]) : 0;
    }
    number_sort(sample, count);
    return sample[(count - 1) / 2];
}

/* A sum that nearly cancels keeps the rounding errors of its terms, so the default has an absolute
 * part too. */
static struct answer_part describe(const struct argument_config *config,
                                   const struct call_argument *argument, const void *numbers)
{
    const double usual = element_rows[argument->type].tolerance;
    struct answer_part part = {
        .name = config->node->key,
        .tolerance = isnan(config->tolerance) ? usual : config->tolerance,
        .absolute = isnan(config->absolute) ? 0 : config->absolute,
        .values = hash_bytes(numbers, argument_bytes(argument)),
        .count = argument->count,
        .type = argument->type,
        .is_lasting = true,
    };
    if (isnan(config->tolerance) && isnan(config->absolute))
        part.absolute = usual * median_magnitude(argument, numbers);
    part.digits = argument->type == ELEMENT_INT64 ? part.values : 0;
    return part;
}

bool expectation_define(struct runner *runner, const struct repetition *repetition,
                        struct expectation *expectation, struct speedup_error *error)
{
    const struct kernels *kernels = runner->state;
    const struct kernel_call *call = kernels->call;
    struct answer_part *parts =
        arena_array(&runner->config->arena, call->argument_count, sizeof *parts, error);
    const char *name = name_case(runner, repetition, &runner->config->arena, error);
    if (!parts || !name)
        return false;
    char *outputs = mmap(NULL, call->expected_bytes, PROT_READ, MAP_SHARED,
                         kernels->expected.descriptor, (off_t)call->expected_start);
    if (outputs == MAP_FAILED)
        return FAIL_ERRNO(error, "cannot read an answer back");
    expectation->source = name;
    expectation->parts = parts;
    expectation->part_count = 0;
    for (size_t i = 0; i < call->argument_count; i++) {
        const struct call_argument *argument = &call->arguments[i];
        if (!argument->is_output)
            continue;
        struct answer_part *part = &parts[expectation->part_count++];
        *part =
            describe(&runner->config->arguments[i], argument, outputs + argument->expected_offset);
        part->file = kernels->expected.descriptor;
        part->offset = (off_t)(call->expected_start + argument->expected_offset);
    }
    return munmap(outputs, call->expected_bytes) == 0 ||
           FAIL_ERRNO(error, "cannot read an answer back");
}
