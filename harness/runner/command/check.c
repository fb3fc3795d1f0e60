#include "runner/command/check.h"

#include "base/hash.h"
#include "base/number.h"
#include "runner/command/numeral.h"

#include <ctype.h>
#include <string.h>

/* The UN of UNSUCCESSFUL belongs to its word, unless the regex spells it. */
static const char *start_of_word(const struct match *match)
{
    const char *start = match->text;
    while (!match->is_parted_before && match->length > 0 && start > match->line &&
           isalpha((unsigned char)start[0]) && isalpha((unsigned char)start[-1]))
        start--;
    return start;
}

bool check_read_text(const struct match *match, const char *key, struct arena *arena,
                     struct check *check, struct speedup_error *error)
{
    if (numeral_fault_of(match) != NUMERAL_SOUND)
        return check_read_number(match, key, arena, check, error);

    /* A sign and an exponent belong to their number, whether or not the regex takes them. */
    const struct leftovers left = numeral_leftovers(match);
    const char *start = start_of_word(match);
    const char *text = arena_format(arena, error, "%s%.*s%.*s", left.sign ? "-" : "",
                                    (int)(match_end(match) - start), start,
                                    (int)left.exponent_length, left.exponent ? left.exponent : "");
    if (!text)
        return false;
    *check = (struct check){
        .part.shape = hash_bytes(text, strlen(text)),
        .cell = speedup_text(text),
    };
    if (left.digits)
        check->doubt = "is only part of a number";
    else if (numeral_holds_fault(match))
        check->doubt = "holds a number that is not finite or overflowed its field";
    return true;
}

static bool take_number(const struct numeral *numeral, const char *text, struct arena *arena,
                        struct check *check, struct speedup_error *error)
{
    const double value = numeral_value(numeral, 0);
    struct buffer exact = {0};
    if (!numeral_add_exact(numeral, value, &exact))
        buffer_add(&exact, value == 0 ? "0" : number_exact(value).text);
    *check = (struct check){
        .part = {.values = hash_bytes(&value, sizeof value),
                 .digits = hash_bytes(buffer_text(&exact), exact.length),
                 .count = 1,
                 .value = value},
        .cell = speedup_real(value),
    };
    check->cell.text = text;
    check->exact = arena_take(arena, &exact, error);
    return check->exact != NULL;
}

bool check_read_number(const struct match *match, const char *key, struct arena *arena,
                       struct check *check, struct speedup_error *error)
{
    *check = (struct check){0};
    if (numeral_fault_of(match) == NUMERAL_NOT_FINITE)
        return true;

    /* A copy ends where the match does, without the decimals that it leaves out. */
    const char *text = arena_copy_part(arena, match->text, match->length, error);
    const struct match copy = {.line = text, .text = text, .length = match->length};
    struct numeral numeral;
    return text && numeral_require_whole(match, key, true, error) &&
           numeral_require_start(&copy, key, &numeral, error) &&
           numeral_require_end(&copy, key, numeral.end, error) &&
           take_number(&numeral, text, arena, check, error);
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static bool is_number(const char *text, struct numeral *numeral)
{
    return numeral_scan(skip_blanks(text), numeral) && !*skip_blanks(numeral->end) &&
           isfinite(numeral_value(numeral, 0));
}

bool check_equals(const struct check *check, const char *expected, double tolerance,
                  double absolute, struct arena *arena, bool *is_equal, struct speedup_error *error)
{
    const char *texts[] = {skip_blanks(check->cell.text), skip_blanks(expected)};
    const size_t length = strlen(texts[1]);
    *is_equal = strncmp(texts[0], texts[1], length) == 0 && !*skip_blanks(texts[0] + length);
    struct check numbers[2];
    for (size_t i = 0; i < 2; i++) {
        struct numeral numeral;
        if (*is_equal || !is_number(texts[i], &numeral))
            return true;
        if (!take_number(&numeral, texts[i], arena, &numbers[i], error))
            return false;
    }
    *is_equal =
        allowance_is_exact(tolerance, absolute)
            ? strcmp(numbers[0].exact, numbers[1].exact) == 0
            : allowance_admits(tolerance, absolute, numbers[0].part.value, numbers[1].part.value);
    return true;
}
