#include "runner/command/tally.h"

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/size.h"
#include "runner/command/check.h"
#include "runner/command/numeral.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_SHOWN = 4, LONGEST_SHOWN = 32, BYTES_AT_ONCE = 1 << 16 };

/* A sum has 15 digits, so from here on it may have lost whole ones. */
static const double least_long_number = 1e15;

/* One match, as it was read. */
struct value {
    double number;
    uint64_t digest; /* equal for equal values */
    struct duration duration;
    struct printed_quantity quantity;
    struct check check;
};

static void keep(struct excerpt *excerpt, const struct match *match, uint64_t number)
{
    const size_t offset = smaller((size_t)(match->text - match->line), EXCERPT_CONTEXT);
    const size_t length = strnlen(match->text - offset,
                                  offset + smaller(match->length, LONGEST_MATCH) + EXCERPT_CONTEXT);
    memcpy(excerpt->line, match->text - offset, length);
    excerpt->line[length] = '\0';
    excerpt->offset = offset;
    excerpt->match = *match;
    excerpt->number = number;
}

struct match excerpt_match(const struct excerpt *excerpt)
{
    struct match match = excerpt->match;
    match.line = excerpt->line;
    match.text = excerpt->line + excerpt->offset;
    return match;
}

static bool read_check(const struct match_tally *tally, const struct match *match,
                       struct arena *arena, struct value *value, struct speedup_error *error)
{
    const struct reading *reading = tally->reading;
    struct check *check = &value->check;
    bool is_equal = true;
    if (!(reading->is_numeric ? check_read_number : check_read_text)(match, reading->key, arena,
                                                                     check, error) ||
        !check->cell.is_set ||
        (reading->equals && reading->take == TAKE_ALL &&
         !check_equals(check, tally->expected, reading->tolerance, reading->absolute, arena,
                       &is_equal, error)))
        return false;
    value->number = check->part.value;
    value->digest = check->part.shape ^ check->part.digits;
    return is_equal;
}

static bool read_value(const struct match_tally *tally, const struct match *match,
                       struct arena *arena, struct value *value)
{
    const struct reading *reading = tally->reading;
    struct speedup_error repeated_later;
    if (match->length > LONGEST_MATCH)
        return false;
    if (reading->kind == READING_CHECK)
        return read_check(tally, match, arena, value, &repeated_later);
    const bool is_time = reading->kind == READING_TIME;
    const bool ok =
        is_time
            ? duration_read(match, reading->key, tally->unit, &value->duration, &repeated_later)
            : quantity_read(match, reading->key, tally->unit, &value->quantity, &repeated_later);
    value->number = (is_time ? value->duration.seconds : value->quantity.value) + 0.0; /* not -0 */
    value->digest = hash_bytes(&value->number, sizeof value->number);
    return ok && !(is_time && value->number < 0);
}

/* With the word after it, which may be the unit that makes the difference. */
static void show(struct match_tally *tally, const struct match *match)
{
    const char *end = match_end(match);
    if (tally->reading->kind != READING_CHECK) {
        end += *end == ' ';
        end += strcspn(end, " \t,;");
    }
    const size_t used = strlen(tally->shown);
    (void)snprintf(tally->shown + used, sizeof tally->shown - used, "%s'%.*s'",
                   used > 0 ? ", " : "", (int)smaller((size_t)(end - match->text), LONGEST_SHOWN),
                   match->text);
}

static void compare(struct match_tally *tally, const struct match *match, const struct value *value,
                    bool is_first)
{
    if (is_first)
        tally->first_digest = value->digest;
    if (is_first || (value->digest != tally->first_digest && ++tally->different < MOST_SHOWN))
        show(tally, match);
}

static void flush(struct match_tally *tally)
{
    struct buffer *text = &tally->unwritten;
    tally->has_failed =
        tally->has_failed || !buffer_check(text, &tally->failure) ||
        !(file_write_all(tally->list, text->data, text->length) ||
          FAIL_ERRNO(&tally->failure,
                     "cannot keep an answer in the folder for temporary files, TMPDIR"));
    buffer_truncate(text, 0);
}

static void add_to_list(struct match_tally *tally, const struct value *value)
{
    buffer_format(&tally->unwritten, "%s;\n", value->check.cell.text);
    if (tally->unwritten.length >= BYTES_AT_ONCE)
        flush(tally);
}

/* Each addend may be off by its last digit, and all in the same direction. */
static void add_to_sum(struct match_tally *tally, const struct value *value, bool is_first)
{
    if (is_first || value->duration.last_nonzero_digit < tally->total.last_nonzero_digit)
        tally->total = value->duration;
    tally->sum += value->number;
    tally->sum_of_last_digits += value->duration.last_digit;
    tally->has_long_number |= fmaxl(fabs(value->number), fabsl(tally->sum)) >= least_long_number;
}

static void hold_to_first_unit(struct match_tally *tally, const struct value *value, bool is_first)
{
    if (is_first)
        memcpy(tally->first_unit, value->quantity.unit, sizeof tally->first_unit);
    else if (!tally->has_failed)
        tally->has_failed = !quantity_require_like(tally->reading->key, value->quantity.unit,
                                                   tally->first_unit, &tally->failure);
}

/* Returns whether it is now the one that counts. */
static bool add_value(struct match_tally *tally, const struct match *match,
                      const struct value *value)
{
    const struct reading *reading = tally->reading;
    const bool is_first = tally->chosen.number == 0;
    if (reading->kind == READING_METRIC && !tally->unit)
        hold_to_first_unit(tally, value, is_first);
    if (reading->take == TAKE_MIN || reading->take == TAKE_MAX) {
        const double number = reading->take == TAKE_MIN ? -value->number : value->number;
        const bool is_extreme = is_first || number > tally->extreme;
        tally->extreme = is_extreme ? number : tally->extreme;
        return is_extreme;
    }
    if (reading->take == TAKE_SAME)
        compare(tally, match, value, is_first);
    else if (reading_is_total(reading))
        add_to_sum(tally, value, is_first);
    else if (reading_is_whole(reading))
        add_to_list(tally, value);
    const bool is_first_doubt = value->check.doubt && !tally->has_doubt;
    tally->has_doubt |= is_first_doubt;
    return is_first || is_first_doubt;
}

bool tally_add(struct match_tally *tally, const struct match *match)
{
    const enum take take = tally->reading->take;
    tally->count++;
    if (match->is_stand_in) {
        if (take == TAKE_LAST || tally->stand_in.number == 0)
            keep(&tally->stand_in, match, tally->count);
    } else if (take == TAKE_FIRST || take == TAKE_LAST) {
        keep(&tally->chosen, match, tally->count);
        tally->stand_in.number = 0;
    } else if (!tally->is_spoilt) {
        struct arena arena = {0};
        struct value value = {0};
        tally->is_spoilt = !read_value(tally, match, &arena, &value);
        if (tally->is_spoilt || add_value(tally, match, &value))
            keep(&tally->chosen, match, tally->count);
        arena_free(&arena);
    }
    return take != TAKE_FIRST;
}

/* A group that takes words was not meant to take the number on another line. */
static bool takes_words(const struct match_tally *tally)
{
    const char *text = excerpt_match(&tally->chosen).text;
    struct numeral numeral;
    return tally->chosen.number > 0 && !numeral_scan(text + strspn(text, " \t"), &numeral);
}

static bool finish_total(struct match_tally *tally)
{
    const struct reading *reading = tally->reading;
    const long double divisor = reading->take == TAKE_MEAN ? (long double)tally->count : 1;
    tally->total.seconds = numeral_round((double)(tally->sum / divisor));
    tally->total.last_digit = numeral_round((double)(tally->sum_of_last_digits / divisor));
    if (!isfinite(tally->total.seconds))
        return SPEEDUP_FAIL(&tally->failure, "the sum of the %s is not a finite number",
                            reading->key);
    return reading->kind != READING_CHECK || !tally->has_long_number ||
           !allowance_is_exact(reading->tolerance, reading->absolute) ||
           SPEEDUP_FAIL(&tally->failure,
                        "the %s has too many digits to be added up exactly; give it a tolerance, "
                        "or 'take: all'",
                        reading->key);
}

static bool require_agreement(struct match_tally *tally)
{
    return tally->different == 0 ||
           SPEEDUP_FAIL(&tally->failure,
                        "the %s has %" PRIu64 " matches that differ: %s%s; say which counts with "
                        "'take': first, last, sum, mean, min%s",
                        tally->reading->key, tally->count, tally->shown,
                        tally->different < MOST_SHOWN ? "" : " and more",
                        tally->reading->kind == READING_CHECK ? ", max or all" : " or max");
}

void tally_finish(struct match_tally *tally)
{
    if (tally->list)
        flush(tally);
    buffer_free(&tally->unwritten);
    if (tally->stand_in.number > 0 && !tally->is_spoilt && !takes_words(tally)) {
        tally->chosen = tally->stand_in;
        tally->is_spoilt = true;
    }
    if (tally->count > 0 && !tally->is_spoilt && !tally->has_failed)
        tally->has_failed =
            !(reading_is_total(tally->reading) ? finish_total : require_agreement)(tally);
}
