#include "results/legacy.h"

#include "base/encoding.h"
#include "base/error.h"
#include "base/number.h"
#include "base/size.h"

#include <iconv.h>
#include <math.h>
#include <string.h>

/* Without a mark, UTF-16 shows in the zero half of its first character. */
static const char *encoding_of(const struct buffer *text)
{
    const unsigned char *bytes = (const unsigned char *)text->data;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] != 0 && bytes[1] == 0))
        return "UTF-16LE";
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (bytes[0] == 0 && bytes[1] != 0))
        return "UTF-16BE";
    return "WINDOWS-1252";
}

/* Bytes that are no text in the encoding stay as they are, to be refused with their line. */
static bool convert(struct buffer *bytes, const char *encoding, const char *name,
                    struct speedup_error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return FAIL_ERRNO(error, "%s: cannot convert from %s", name, encoding);
    struct buffer utf8 = {0};
    size_t in_left = bytes->length;
    size_t out_left = 3 * in_left;
    const bool ok = buffer_reserve(&utf8, out_left) || FAIL_NO_MEMORY(error);
    char *in = bytes->data;
    char *out = utf8.data;
    if (ok && iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1) {
        buffer_truncate(bytes, 0);
        buffer_add_bytes(bytes, utf8.data, (size_t)(out - utf8.data));
    }
    (void)iconv_close(converter);
    buffer_free(&utf8);
    return ok && buffer_check(bytes, error);
}

bool legacy_decode_published(struct buffer *bytes, const char *name, struct speedup_error *error)
{
    return encoding_text_length(bytes) == bytes->length ||
           convert(bytes, encoding_of(bytes), name, error);
}

/* Those were written with bare line feeds, so a carriage return shows that someone saved it again.
 */
bool legacy_decode(struct buffer *bytes, const char *name, struct speedup_error *error)
{
    return encoding_text_length(bytes) == bytes->length ||
           memchr(bytes->data, '\r', bytes->length) || convert(bytes, "WINDOWS-1252", name, error);
}

static bool lacks_full_steps(const struct stored_case *stored)
{
    return stored->flags & FLAG_CUT && stored->full_steps < 0;
}

struct problem_steps {
    int64_t most; /* that any of its cases ran */
    bool is_full;
};

static void note_steps(const struct stored_case *stored, struct problem_steps *problem)
{
    if (stored->status != STATUS_OK || problem->is_full)
        return;
    problem->is_full = !(stored->flags & FLAG_CUT);
    if (problem->is_full || stored->samples->steps > problem->most)
        problem->most = stored->samples->steps;
}

static int64_t steps_asked(const struct schema *schema, const struct stored_case *stored,
                           int64_t ran)
{
    char name[128];
    (void)snprintf(name, sizeof name, "%ss", schema->step_name);
    const int parameter = column_find(name, schema->parameters, schema->parameter_count);
    double asked = 0;
    return parameter >= 0 && number_parse_real(stored->parameters[parameter], &asked) &&
                   asked > (double)ran && asked < 0x1p62
               ? (int64_t)asked
               : -1;
}

bool legacy_fill_full_steps(struct samples *samples, const struct config *config,
                            struct speedup_error *error)
{
    bool is_needed = false;
    for (size_t i = 0; i < samples->case_count; i++)
        is_needed |= lacks_full_steps(&samples->cases[i]);
    if (!is_needed)
        return true;

    const struct schema *schema = &samples->schema;
    const parameter_set parameters = problem_parameters_of(schema, config);
    struct hash_table keys = {0};
    size_t *numbers = arena_array(&keys.arena, samples->case_count, sizeof *numbers, error);
    struct problem_steps *problems =
        arena_array(&keys.arena, samples->case_count, sizeof *problems, error);
    bool ok = numbers && problems;
    for (size_t i = 0; ok && i < samples->case_count; i++) {
        const struct stored_case *stored = &samples->cases[i];
        const struct case_key key =
            case_key_of_cells(schema, parameters, "", stored->parameters, stored->seed);
        ok = hash_table_add(&keys, &key, sizeof key, &numbers[i], error);
        note_steps(stored, &problems[numbers[i]]);
    }
    for (size_t i = 0; ok && i < samples->case_count; i++) {
        struct stored_case *stored = &samples->cases[i];
        const struct problem_steps *problem = &problems[numbers[i]];
        if (lacks_full_steps(stored))
            stored->full_steps =
                problem->is_full ? problem->most : steps_asked(schema, stored, problem->most);
    }
    hash_table_free(&keys);
    return ok;
}

const char *legacy_restore_zeros(const struct node *values, const char *cell)
{
    const char *padded = NULL;
    double wanted = 0;
    if (number_is_padded(cell) || !number_parse_real(cell, &wanted))
        return cell;
    for (size_t i = 0; i < node_length(values); i++) {
        const struct node *item = node_item(values, i);
        const char *text = item->kind == NODE_SCALAR ? item->text : "";
        double value = 0;
        const bool is_equal = number_parse_real(text, &value) && value == wanted;
        /* The config may list the number as it stands too, or hold it in a range. */
        if (strstr(text, "..") || (is_equal && !number_is_padded(text)))
            return cell;
        padded = is_equal ? text : padded;
    }
    return padded ? padded : cell;
}

/* Rounds came with the column `started`. */
bool legacy_lacks_rounds(const int positions[COLUMN_COUNT])
{
    return positions[COLUMN_STARTED] < 0;
}

enum cause legacy_cause(unsigned flags, double disturbance)
{
    return flags & FLAG_DISTURBED && isnan(disturbance) ? CAUSE_STEAL : CAUSE_NONE;
}

/* ---- Intervals ------------------------------------------------------------------------------- */

enum { BATCHES = 10, MOST_STRETCHES = 40 };

bool legacy_is_watched(const struct stored_case *stored)
{
    for (size_t i = 0; i < stored->sample_count; i++)
        if (!isnan(stored->samples[i].metrics[COLUMN_DISTURBANCE]))
            return true;
    return false;
}

/* The mean rank of a stretch's values, among at most MOST_PICKED values that are spread evenly over
 * the series. */
static double mean_rank(const double *values, size_t count, size_t stretch, size_t stretches)
{
    enum { MOST_PICKED = 100 };
    const size_t picked = smaller(count, MOST_PICKED);
    const size_t first = stretch * count / stretches;
    const size_t end = (stretch + 1) * count / stretches;
    size_t halves = 0;
    for (size_t i = 0; i < picked; i++) {
        const double other = values[i * count / picked];
        for (size_t j = first; j < end; j++)
            halves += (size_t)(values[j] > other) + (values[j] >= other);
    }
    return (double)halves / 2 / (double)(end - first);
}

/* The correlation between neighbouring stretches, by von Neumann's ratio. It is of ranks, or one
 * slow sample would hide any drift. It is 0 unless independent values would show as much in under
 * 5% of cases. */
static double persistence(const double *values, size_t count)
{
    const size_t stretches = smaller(count, MOST_STRETCHES);
    double means[MOST_STRETCHES] = {0};
    double sum = 0;
    for (size_t i = 0; i < stretches; i++) {
        means[i] = mean_rank(values, count, i, stretches);
        sum += means[i] - means[0];
    }
    const double n = (double)stretches;
    const double mean = means[0] + sum / n;
    double squares = 0;
    double steps = 0;
    for (size_t i = 0; i < stretches; i++) {
        squares += (means[i] - mean) * (means[i] - mean);
        steps += i > 0 ? (means[i] - means[i - 1]) * (means[i] - means[i - 1]) : 0;
    }
    const double correlation = squares > 0 ? 1 - steps / (2 * squares) : 0;
    return correlation > 1.645 * sqrt((n - 2) / (n * n - 1)) ? correlation : 0;
}

/* A shared machine's speed wanders on every scale of time, so what correlates short stretches is
 * taken to correlate batches, and whole runs, as in fractional Gaussian noise. Each doubling of the
 * span then keeps (1 + correlation) / 2 of a mean's variance. Towards a correlation of 1 the error
 * would grow without bound, on evidence that one run cannot give. */
double legacy_drift_factor(const double *values, size_t count)
{
    const double most_correlation = 0.7;
    const double correlation = count > BATCHES ? persistence(values, count) : 0;
    if (correlation == 0)
        return 1;
    /* Of a batch's variance, the run's mean keeps this, and the batches' spread shows the rest. */
    const double kept = pow((1 + fmin(correlation, most_correlation)) / 2, log2(BATCHES));
    return sqrt((BATCHES - 1) * kept / (1 - kept));
}

double legacy_drift_of_gaps(legacy_gap *gap, const void *context, size_t rounds)
{
    const size_t stretches = smaller(rounds, MOST_STRETCHES);
    double means[MOST_STRETCHES] = {0};
    for (size_t i = 0; i < stretches; i++) {
        const size_t first = i * rounds / stretches;
        const size_t end = (i + 1) * rounds / stretches;
        for (size_t round = first; round < end; round++)
            means[i] += gap(context, round);
        means[i] /= (double)(end - first);
    }
    return legacy_drift_factor(means, stretches);
}
