#include "runner/output/value.h"

#include "base/hash.h"
#include "base/number.h"

#include <ctype.h>
#include <string.h>

/* The UN of UNSUCCESSFUL belongs to its word, unless the regex spells it. */
static const char *start_of_word(const struct match *match)
{
    const char *start = match->text;
    while (!match->is_delimited_before && match->length > 0 && start > match->line &&
           isalpha((unsigned char)start[0]) && isalpha((unsigned char)start[-1]))
        start--;
    return start;
}

bool check_read_text(const struct match *match, const char *key, struct arena *arena,
                     struct check *check, struct speedup_error *error)
{
    if (match_fault(match) != FAULT_NONE)
        return check_read_number(match, key, arena, check, error);

    /* A sign and an exponent belong to their number, whether or not the regex takes them. */
    const struct leftovers left = match_leftovers(match);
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
    else if (match_holds_fault(match))
        check->doubt = "holds a number that is not finite or overflowed its field";
    return true;
}

static bool take_number(const struct decimal *decimal, const char *text, struct arena *arena,
                        struct check *check, struct speedup_error *error)
{
    const double value = decimal_value(decimal, 0);
    struct buffer exact = {0};
    if (!decimal_add_exact(decimal, value, &exact))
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
    if (match_fault(match) == FAULT_NOT_FINITE)
        return true;

    /* The number is read from a copy, which lacks any decimals that the match leaves out. */
    const char *text = arena_copy_part(arena, match->text, match->length, error);
    if (!text)
        return false;
    const struct match copy = match_of(text);
    struct decimal decimal;
    return match_require_complete(match, key, true, error) &&
           match_require_start(&copy, key, &decimal, error) &&
           match_require_end(&copy, key, decimal.end, error) &&
           take_number(&decimal, text, arena, check, error);
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static bool is_number(const char *text, struct decimal *decimal)
{
    return decimal_scan(skip_blanks(text), decimal) && !*skip_blanks(decimal->end) &&
           isfinite(decimal_value(decimal, 0));
}

bool check_equals(const struct check *check, const char *expected, double tolerance,
                  double absolute, struct arena *arena, bool *is_equal, struct speedup_error *error)
{
    const char *texts[] = {skip_blanks(check->cell.text), skip_blanks(expected)};
    const size_t length = strlen(texts[1]);
    *is_equal = strncmp(texts[0], texts[1], length) == 0 && !*skip_blanks(texts[0] + length);
    struct check numbers[2];
    for (size_t i = 0; i < 2; i++) {
        struct decimal decimal;
        if (*is_equal || !is_number(texts[i], &decimal))
            return true;
        if (!take_number(&decimal, texts[i], arena, &numbers[i], error))
            return false;
    }
    *is_equal =
        allowance_is_exact(tolerance, absolute)
            ? strcmp(numbers[0].exact, numbers[1].exact) == 0
            : allowance_admits(tolerance, absolute, numbers[0].part.value, numbers[1].part.value);
    return true;
}
