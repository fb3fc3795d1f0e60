#include "runner/command/check.h"

#include "base/hash.h"
#include "runner/command/numeral.h"

#include <float.h>
#include <string.h>

static bool answer_with(double value, struct arena *arena, struct check *check,
                        struct speedup_error *error)
{
    double *number = arena_array(arena, 1, sizeof *number, error);
    if (!number)
        return false;
    *number = value;
    *check = (struct check){.answer = {.kind = ANSWER_NUMBERS, .numbers = number, .count = 1}};
    return true;
}

bool check_read_text(const struct match *match, const char *key, struct arena *arena,
                     struct check *check, struct speedup_error *error)
{
    if (numeral_fault_of(match) != NUMERAL_SOUND)
        return check_read_number(match, key, 0, arena, check, error);

    /* A sign and an exponent belong to their number, whether or not the regex takes them. */
    const struct leftovers left = numeral_leftovers(match);
    const char *text =
        arena_format(arena, error, "%s%.*s%.*s", left.sign ? "-" : "", (int)match->length,
                     match->text, (int)left.exponent_length, left.exponent ? left.exponent : "");
    if (!text)
        return false;
    *check = (struct check){
        .answer = {.kind = ANSWER_DIGEST, .digest = hash_bytes(text, strlen(text))},
        .cell = speedup_text(text),
    };
    if (left.digits)
        check->doubt = "is only part of a number";
    else if (numeral_holds_fault(match))
        check->doubt = "holds a number that is not finite or overflowed its field";
    return true;
}

/* Numbers that share a double can still differ, as integers beyond 2^53 do. Their answers then
 * differ in the digest. */
static bool keep_lost_digits(const struct numeral *numeral, struct check *check,
                             struct speedup_error *error)
{
    struct buffer digits = {0};
    numeral_add_significant(numeral, &digits);
    if (fabs(check->cell.real) >= 0x1p53 || digits.length > DBL_DECIMAL_DIG)
        check->answer.digest = hash_bytes(buffer_text(&digits), digits.length);
    const bool ok = buffer_check(&digits, error);
    buffer_free(&digits);
    return ok;
}

bool check_read_number(const struct match *match, const char *key, double tolerance,
                       struct arena *arena, struct check *check, struct speedup_error *error)
{
    if (numeral_fault_of(match) == NUMERAL_NOT_FINITE)
        return answer_with(NAN, arena, check, error);

    /* A copy ends where the match does, without the decimals that it leaves out. */
    const char *text = arena_copy_part(arena, match->text, match->length, error);
    const struct match copy = {.line = text, .text = text, .length = match->length};
    struct numeral numeral;
    if (!text || !numeral_require_whole(match, key, true, error) ||
        !numeral_require_start(&copy, key, &numeral, error) ||
        !numeral_require_end(&copy, key, numeral.end, error) ||
        !answer_with(numeral_value(&numeral, 0), arena, check, error))
        return false;
    check->cell = speedup_real(check->answer.numbers[0]);
    check->cell.text = text;
    return tolerance >= DBL_EPSILON / 2 || keep_lost_digits(&numeral, check, error);
}
