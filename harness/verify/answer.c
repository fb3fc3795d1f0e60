#include "verify/answer.h"

#include "base/error.h"
#include "base/number.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

struct distance answer_distance(const struct answer *given, const struct answer *expected)
{
    if (given->kind != expected->kind || given->count != expected->count ||
        given->digest != expected->digest)
        return (struct distance){INFINITY, INFINITY, 0};

    /* Scaled, so that the squares neither overflow nor vanish. */
    double scale = 0;
    for (size_t i = 0; i < given->count; i++) {
        if (!isfinite(given->numbers[i]) || !isfinite(expected->numbers[i]))
            return (struct distance){NAN, NAN, i};
        scale = fmax(scale, fmax(fabs(given->numbers[i]), fabs(expected->numbers[i])));
    }
    if (scale == 0)
        return (struct distance){0};
    double difference = 0;
    double size = 0;
    double peak = 0;
    struct distance distance = {0};
    for (size_t i = 0; i < given->count; i++) {
        const double wanted = expected->numbers[i] / scale;
        const double gap = given->numbers[i] / scale - wanted;
        difference += gap * gap;
        size += wanted * wanted;
        peak = fmax(peak, fabs(wanted));
        if (fabs(gap) > distance.largest)
            distance = (struct distance){0, fabs(gap), i};
    }
    distance.norm = size > 0 ? sqrt(difference / size) : INFINITY;
    distance.largest = peak > 0 ? distance.largest / peak : INFINITY;
    return distance;
}

void answer_refuse_nan(struct measurement *measurement)
{
    if (measurement->status == STATUS_OK &&
        isnan(answer_distance(&measurement->answer, &measurement->answer).norm)) {
        measurement->status = STATUS_MISMATCH;
        speedup_set_error(&measurement->cause, NULL, false, "its answer is NaN or infinite");
    }
}

/* Rounding errors spread over all numbers, and the largest stays within a few times their mean. */
static double largest_error_allowed(const struct speedup_workload *workload)
{
    return workload->largest_error > 0 ? workload->largest_error : 10 * workload->tolerance;
}

bool distance_is_allowed(struct distance distance, const struct speedup_workload *workload)
{
    /* NaN fails both. */
    return distance.norm <= workload->tolerance &&
           distance.largest <= largest_error_allowed(workload);
}

void distance_describe(struct distance distance, const struct speedup_workload *workload,
                       struct buffer *text)
{
    if (isnan(distance.norm))
        buffer_add(text, ": it is not a finite number");
    else if (isfinite(distance.norm) && distance.norm > workload->tolerance)
        buffer_format(text, " by %.3g, where %g is allowed", distance.norm, workload->tolerance);
    else if (isfinite(distance.norm))
        buffer_format(text, " by %.3g in the number at index %zu, where %g is allowed",
                      distance.largest, distance.largest_at, largest_error_allowed(workload));
}

size_t part_read(const struct answer_part *part, uint64_t first, double *numbers)
{
    if (!part->file) {
        numbers[0] = part->value;
        return 1;
    }
    const size_t count =
        part->count - first < NUMBERS_AT_ONCE ? part->count - first : NUMBERS_AT_ONCE;
    const size_t size = element_rows[part->type].size;
    union element stored[NUMBERS_AT_ONCE];
    errno = EIO;
    if (pread(part->file, stored, count * size, part->offset + (off_t)(first * size)) !=
        (ssize_t)(count * size))
        return 0;
    elements_widen(part->type, stored, count, numbers);
    return count;
}

static bool compare_numbers(const struct answer_part *given, const struct answer_part *expected,
                            struct discrepancy *found, struct speedup_error *error)
{
    double ours[NUMBERS_AT_ONCE];
    double theirs[NUMBERS_AT_ONCE];
    for (uint64_t first = 0, count = 0; first < given->count; first += count) {
        count = part_read(given, first, ours);
        if (count == 0 || part_read(expected, first, theirs) != count)
            return FAIL_ERRNO(error, "cannot read an answer back");
        for (size_t i = 0; i < count; i++) {
            if (!allowance_admits(given->tolerance, given->absolute, ours[i], theirs[i])) {
                *found = (struct discrepancy){given,     expected->count, true,
                                              first + i, ours[i],         theirs[i]};
                return true;
            }
        }
    }
    return true;
}

bool parts_compare(const struct answer *given, const struct answer *expected,
                   struct discrepancy *found, struct speedup_error *error)
{
    *found = (struct discrepancy){0};
    for (size_t i = 0; !found->part && i < given->part_count; i++) {
        const struct answer_part *ours = &given->parts[i];
        const struct answer_part *theirs = &expected->parts[i];
        const bool is_alike = ours->shape == theirs->shape && ours->count == theirs->count;
        if (is_alike && ours->values != theirs->values &&
            !compare_numbers(ours, theirs, found, error))
            return false;
        if (!found->part && (!is_alike || (allowance_is_exact(ours->tolerance, ours->absolute) &&
                                           ours->digits != theirs->digits)))
            *found = (struct discrepancy){.part = ours, .expected_count = theirs->count};
    }
    return true;
}

void discrepancy_describe(const struct discrepancy *found, struct buffer *text)
{
    const struct answer_part *part = found->part;
    const double gap = fabs(found->given - found->expected);
    if (found->is_in_number && part->absolute == 0 && found->expected != 0)
        buffer_format(text, " by %.3g, where %g is allowed", gap / fabs(found->expected),
                      part->tolerance);
    else if (found->is_in_number)
        buffer_format(text, " by an absolute %.3g, where %.3g is allowed", gap,
                      part->absolute + part->tolerance * fabs(found->expected));
    if (!part->file)
        return;
    if (found->is_in_number)
        buffer_format(text, ": number %" PRIu64 " of its %s is %s instead of %s", found->index + 1,
                      part->name, number_exact(found->given).text,
                      number_exact(found->expected).text);
    else if (part->count != found->expected_count)
        buffer_format(text, ": its %s has %" PRIu64 " numbers instead of %" PRIu64, part->name,
                      part->count, found->expected_count);
    else
        buffer_format(text, ": its %s has other text, or other digits beyond a double's",
                      part->name);
}
