#include "life/rule.h"

#include "base/error.h"
#include "life/usual_rules.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { DEAD, ALIVE, LARGEST_DIGIT = 9, LARGEST_NUMBER = 999999 };

struct larger_than_life {
    int radius, states;
    int middle; /* 1 if a cell counts itself */
    struct life_range survival, birth;
    char neighbourhood;
};

/* Each `take` moves past what it reads. Letters match in either case. */
static bool take(const char **at, const char *expected)
{
    const size_t length = strlen(expected);
    if (strncasecmp(*at, expected, length) != 0)
        return false;
    *at += length;
    return true;
}

static bool take_number(const char **at, const char *prefix, int *number)
{
    if (!take(at, prefix) || !isdigit((unsigned char)**at))
        return false;
    for (*number = 0; isdigit((unsigned char)**at); (*at)++) {
        *number = 10 * *number + (**at - '0');
        if (*number > LARGEST_NUMBER)
            return false;
    }
    return true;
}

static bool take_range(const char **at, const char *prefix, const char *dots,
                       struct life_range *range)
{
    return take_number(at, prefix, &range->low) && take_number(at, dots, &range->high);
}

static unsigned take_digit_set(const char **at)
{
    unsigned digits = 0;
    for (; isdigit((unsigned char)**at); (*at)++)
        digits |= 1U << (**at - '0');
    return digits;
}

/* R5,C0,M1,S34..58,B34..45,NM */
static bool read_lettered(const char *at, struct larger_than_life *fields)
{
    if (!take_number(&at, "R", &fields->radius) || !take_number(&at, ",C", &fields->states) ||
        !take_number(&at, ",M", &fields->middle) ||
        !take_range(&at, ",S", "..", &fields->survival) ||
        !take_range(&at, ",B", "..", &fields->birth) || !take(&at, ",N"))
        return false;
    fields->neighbourhood = (char)toupper((unsigned char)*at);
    return strlen(at) == 1;
}

/* 5,34,45,34,58: the radius, then the limits of birth and of survival. */
static bool read_five_numbers(const char *at, struct larger_than_life *fields)
{
    *fields = (struct larger_than_life){.middle = 1, .neighbourhood = 'M'};
    return take_number(&at, "", &fields->radius) && take_range(&at, ",", ",", &fields->birth) &&
           take_range(&at, ",", ",", &fields->survival) && *at == '\0';
}

static void set_next(struct life_rule *rule, int state, int sum)
{
    const bool can_occur = sum >= state && sum < life_cells_read(rule->radius) + state;
    if (can_occur)
        rule->next[state][sum] = 1;
}

static bool set_range(struct life_rule *rule, int state, struct life_range range, int middle,
                      struct speedup_error *error)
{
    const int counted = life_cells_read(rule->radius) - 1 + middle;
    if (range.low > range.high)
        return SPEEDUP_FAIL(error, "the range %d..%d runs backwards", range.low, range.high);
    if (range.high > counted)
        return SPEEDUP_FAIL(error, "it counts up to %d, but the neighbourhood has %d cells",
                            range.high, counted);
    for (int count = range.low; count <= range.high; count++)
        set_next(rule, state, middle ? count : count + state);
    return true;
}

static bool parse_larger_than_life(const char *text, int radius, struct life_rule *rule,
                                   struct speedup_error *error)
{
    struct larger_than_life fields;
    if (!read_lettered(text, &fields) && !read_five_numbers(text, &fields))
        return SPEEDUP_FAIL(error, "Larger than Life is written like R5,C0,M1,S34..58,B34..45,NM");
    if (fields.radius < 1 || fields.radius > LIFE_MAX_RADIUS)
        return SPEEDUP_FAIL(error, "the radius must be from 1 to %d", LIFE_MAX_RADIUS);
    if (radius != 0 && radius != fields.radius)
        return SPEEDUP_FAIL(error, "it has radius %d, but `radius` is %d", fields.radius, radius);
    if (fields.states > 2)
        return SPEEDUP_FAIL(error, "it has %d states; only two are supported", fields.states);
    if (fields.middle > 1)
        return SPEEDUP_FAIL(error, "M must be 0 or 1");
    if (fields.neighbourhood != 'M')
        return SPEEDUP_FAIL(error, "only the Moore neighbourhood (NM) is supported");
    rule->radius = fields.radius;
    return set_range(rule, DEAD, fields.birth, fields.middle, error) &&
           set_range(rule, ALIVE, fields.survival, fields.middle, error);
}

/* B3/S23, B3S23, B3_S23, S23/B3 or 23/3. Leaves `at` after what it understood. */
static bool read_digit_sets(const char **at, unsigned digits[2])
{
    const bool is_birth_first = take(at, "B");
    const bool has_letter = is_birth_first || take(at, "S");
    digits[is_birth_first ? DEAD : ALIVE] = take_digit_set(at);
    const bool has_separator = take(at, "/") || take(at, "_");
    const bool has_second_letter = take(at, is_birth_first ? "S" : "B");
    digits[is_birth_first ? ALIVE : DEAD] = take_digit_set(at);
    return (has_letter || has_separator || has_second_letter) && **at == '\0';
}

/* Names the family of rules that the unread rest belongs to. */
static const char *explain_rest(const char *text, const char *rest)
{
    if (rest > text && (strcasecmp(rest, "H") == 0 || strcasecmp(rest, "V") == 0))
        return "only the Moore neighbourhood is supported";
    if (rest > text && *rest == '/')
        return "only rules with two states are supported";
    if (rest > text && *rest && isdigit((unsigned char)rest[-1]) && strchr("-aceijknqrtwyz", *rest))
        return "only totalistic rules are supported";
    return "write a two-state totalistic rule, such as B36/S23 or R5,C0,M1,S34..58,B34..45,NM";
}

static bool parse_birth_survival(const char *text, int radius, struct life_rule *rule,
                                 struct speedup_error *error)
{
    unsigned digits[2];
    const char *rest = text;
    if (!read_digit_sets(&rest, digits))
        return SPEEDUP_FAIL(error, "%s", explain_rest(text, rest));
    rule->radius = radius == 0 ? 1 : radius;
    if (rule->radius == 1 && (digits[DEAD] | digits[ALIVE]) >> LARGEST_DIGIT)
        return SPEEDUP_FAIL(error, "it counts 9, but a cell has 8 neighbours");
    for (int state = DEAD; state <= ALIVE; state++)
        for (int count = 0; count <= LARGEST_DIGIT; count++)
            if (digits[state] >> count & 1)
                set_next(rule, state, count + state);
    return true;
}

static bool parse(const char *text, int radius, struct life_rule *rule, struct speedup_error *error)
{
    if (strchr(text, ':'))
        return SPEEDUP_FAIL(error, "leave out the suffix; set `boundary`, `width` and `height`");
    if (strchr(text, ','))
        return parse_larger_than_life(text, radius, rule, error);
    return parse_birth_survival(strcasecmp(text, "Life") == 0 ? "B3/S23" : text, radius, rule,
                                error);
}

bool life_rule_parse(const char *text, int radius, struct life_rule *rule,
                     struct speedup_error *error)
{
    *rule = (struct life_rule){0};
    if (parse(text, radius, rule, error))
        return true;
    error->parameter = "rule";
    return FAIL_WITHIN(error, "rule '%.80s': ", text);
}

const char *life_rule_for_radius(int radius)
{
    return radius >= 1 && radius <= LIFE_MAX_USUAL_RADIUS ? life_usual_rules[radius - 1].text
                                                          : NULL;
}

bool life_rule_is_usual(const struct life_rule *rule)
{
    const char *text = life_rule_for_radius(rule->radius);
    struct life_rule usual;
    struct speedup_error unused;
    return text && life_rule_parse(text, rule->radius, &usual, &unused) &&
           memcmp(rule->next, usual.next, sizeof usual.next) == 0;
}

/* True if the sums that give life form one unbroken range. "Never" is a sum that cannot occur. */
static bool find_only_range(const struct life_rule *rule, int state, struct life_range *range)
{
    const int full = life_cells_read(rule->radius);
    int count = 0;
    range->low = range->high = state == ALIVE ? 0 : full;
    for (int sum = 0; sum <= full; sum++) {
        if (!rule->next[state][sum])
            continue;
        if (count++ == 0)
            range->low = sum;
        range->high = sum;
    }
    return count == 0 || count == range->high - range->low + 1;
}

static struct life_rule_text format_birth_survival(const struct life_rule *rule)
{
    struct life_rule_text spelled = {"B"};
    char *end = spelled.text + 1;
    for (int state = DEAD; state <= ALIVE; state++) {
        if (state == ALIVE)
            end = stpcpy(end, "/S");
        for (int count = 0; count <= LARGEST_DIGIT; count++)
            if (rule->next[state][count + state])
                *end++ = (char)('0' + count);
    }
    return spelled;
}

struct life_rule_text life_rule_format(const struct life_rule *rule)
{
    struct life_range birth;
    struct life_range survival;
    if (rule->radius == 1 || !find_only_range(rule, DEAD, &birth) ||
        !find_only_range(rule, ALIVE, &survival))
        return format_birth_survival(rule);

    struct life_rule_text spelled;
    (void)snprintf(spelled.text, sizeof spelled.text, "R%d,C0,M1,S%d..%d,B%d..%d,NM", rule->radius,
                   survival.low, survival.high, birth.low, birth.high);
    return spelled;
}
