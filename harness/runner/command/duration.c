#include "runner/command/duration.h"

#include "runner/command/numeral.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { LONGEST_LEAD = 48 }; /* of the larger units before a match, as in "1 hour, 2 minutes and " */

struct time_unit {
    int seconds, power;   /* it is seconds * 10^power */
    const char *names;    /* in any case; a ~ stands for nothing, a space or a hyphen */
    const char *attached; /* only directly after the number, as they are also words and labels */
};

/* From the largest down. */
static const struct time_unit units[] = {
    {86400, 0, "day days", ""},
    {3600, 0, "hr hrs hour hours", "h"},
    {60, 0, "mins minute minutes", "m min Min MIN"},
    {1, 0, "s sec secs second seconds", ""},
    {1, -3, "ms msec msecs msecond mseconds millis milli~sec milli~secs milli~second milli~seconds",
     ""},
    {1, -6,
     "us usec usecs usecond useconds micros micro~sec micro~secs micro~second micro~seconds "
     "µs µsec µsecs μs μsec μsecs \xb5s \xb5sec",
     ""},
    {1, -9, "ns nsec nsecs nsecond nseconds nanos nano~sec nano~secs nano~second nano~seconds", ""},
    {1, -12, "ps psec psecs pico~second pico~seconds", ""},
};
static const struct time_unit *const minute = &units[2], *const second = &units[3];

/* Where `text` goes on after the name, which ends at a space; or NULL. */
static const char *skip_letters(const char *text, const char *name, bool ignores_case)
{
    for (; *name && *name != ' '; name++) {
        if (*name == '~')
            text += *text == ' ' || *text == '-';
        else if (*name == *text || (ignores_case && *name == tolower((unsigned char)*text)))
            text++;
        else
            return NULL;
    }
    return text;
}

/* The same for any of the names, as a whole word that is not the label of another value. */
static const char *skip_name(const char *text, const char *names, bool ignores_case)
{
    for (const char *name = names; *name; name += strspn(name, " ")) {
        const char *after = skip_letters(text, name, ignores_case);
        if (after && !isalpha((unsigned char)*after) && *after != '=' && *after != '_')
            return after;
        name += strcspn(name, " ");
    }
    return NULL;
}

static const char *skip_blanks(const char *text)
{
    static const char *const no_break_spaces[] = {"\xc2\xa0", "\xe2\x80\xaf"};
    for (size_t i = 0; i < SPEEDUP_COUNT(no_break_spaces); i++)
        if (strncmp(text, no_break_spaces[i], strlen(no_break_spaces[i])) == 0)
            return text + strlen(no_break_spaces[i]);
    return text + strspn(text, " \t");
}

/* The unit after a number that ends at *end, which is then moved past it; or NULL. */
static const struct time_unit *scan_unit(const char **end)
{
    const char *text = skip_blanks(*end);
    const bool is_bracketed = *text == '(' || *text == '[';
    for (const struct time_unit *unit = units; unit < units + SPEEDUP_COUNT(units); unit++) {
        const char *after = skip_name(text + is_bracketed, unit->names, true);
        if (!after && text == *end)
            after = skip_name(text, unit->attached, false);
        if (!after || (is_bracketed && *after != ')' && *after != ']'))
            continue;
        /* A detached word with a digit in it, as s1 is, names something else. */
        if (text != *end && isdigit((unsigned char)*after))
            continue;
        *end = after + is_bracketed;
        return unit;
    }
    return NULL;
}

size_t duration_unit_length(const char *text)
{
    const char *end = text;
    return scan_unit(&end) ? (size_t)(end - text) : 0;
}

/* A number with its unit. */
struct part {
    struct numeral numeral;
    const struct time_unit *unit; /* or NULL */
    const char *end;
};

/* In "12.3 ± 0.4 ms" the unit is that of both numbers. */
static const char *skip_uncertainty(const char *text)
{
    static const char *const signs[] = {"±", "+/-", "+-"};
    const char *sign = skip_blanks(text);
    struct numeral numeral;
    for (size_t i = 0; i < SPEEDUP_COUNT(signs); i++)
        if (strncmp(sign, signs[i], strlen(signs[i])) == 0 &&
            numeral_scan(skip_blanks(sign + strlen(signs[i])), &numeral))
            return numeral.end;
    return text;
}

static bool scan_part(const char *text, struct part *part)
{
    if (!numeral_scan(text, &part->numeral))
        return false;
    const char *end = skip_uncertainty(part->numeral.end);
    part->unit = scan_unit(&end);
    part->end = part->unit ? end : part->numeral.end;
    return true;
}

static double in_seconds(const struct time_unit *unit, int place)
{
    /* A power of ten is exact, and its reciprocal the nearest double. */
    const int power = unit->power + place;
    return power < 0 ? unit->seconds / pow(10, -power) : unit->seconds * pow(10, power);
}

static double seconds_of(const struct part *part)
{
    const struct time_unit *unit = part->unit ? part->unit : second;
    return unit->seconds * numeral_value(&part->numeral, unit->power);
}

static bool is_whole(const struct part *part)
{
    return strspn(part->numeral.start, "0123456789") ==
           (size_t)(part->numeral.end - part->numeral.start);
}

/* Whether a smaller part of the same time follows, as the 2.5s does in 1m2.5s. */
static bool scan_next(const struct part *part, struct part *next)
{
    if (!part->unit || !is_whole(part))
        return false;
    const bool is_large = part->unit <= minute;
    const char *text = part->end + (is_large && (*part->end == ',' || *part->end == ':'));
    text += *text == ' ';
    if (is_large && strncmp(text, "and ", 4) == 0)
        text += 4;
    return isdigit((unsigned char)*text) && scan_part(text, next) && next->unit &&
           (is_large ? next->unit > part->unit : next->unit == part->unit + 1) &&
           seconds_of(next) <= in_seconds(part->unit, 0) && *next->end != '/';
}

/* Sums the parts from *part on, and leaves it at the last. */
static double add_parts(struct part *part)
{
    double seconds = seconds_of(part);
    for (struct part next; scan_next(part, &next); *part = next)
        seconds += seconds_of(&next);
    return seconds;
}

/* Whether it is the 1 of "1 min 2.5 s", which may as well be a time of 1 and a minimum. */
static bool is_ambiguous(const struct part *part)
{
    struct part guess = *part;
    struct part next;
    for (guess.unit = units; !part->unit && guess.unit <= minute; guess.unit++) {
        guess.end = skip_name(skip_blanks(part->end), guess.unit->attached, false);
        if (guess.end && scan_next(&guess, &next))
            return true;
    }
    return false;
}

/* Moves *first back to the start of the time that it is a later part of, if it is one. False if
 * that cannot be told. */
static bool find_first_part(const struct match *match, struct part *first)
{
    const char *const own = first->numeral.start;
    const char *text = own - match->line > LONGEST_LEAD ? own - LONGEST_LEAD : match->line;
    for (; text < own; text++) {
        struct part lead;
        const bool starts_word =
            text == match->line || !(isalnum((unsigned char)text[-1]) || text[-1] == '.');
        if (!starts_word || !isdigit((unsigned char)*text) || !scan_part(text, &lead))
            continue;
        if (!match->is_opened && is_ambiguous(&lead) && seconds_of(&lead) > 0 &&
            lead.end + strcspn(lead.end, "0123456789") == own)
            return false;
        /* "2 s 100 ms" may be two columns, of which the regex chose the second. */
        if (!lead.unit || (lead.unit > minute && !isdigit((unsigned char)*lead.end)))
            continue;
        for (struct part part = lead, next; scan_next(&part, &next); part = next) {
            if (next.numeral.start == own) {
                *first = lead;
                return true;
            }
        }
    }
    return true;
}

static bool ends_in_min(const struct part *part)
{
    const char *after = part->unit ? NULL : skip_name(skip_blanks(part->end), "min", true);
    return after && !strpbrk(after, "0123456789");
}

/* Whether digits follow that make no part of their own, as in 1m30 and 1m2,5s. */
static bool is_unfinished(const struct part *last)
{
    return last->unit &&
           (isdigit((unsigned char)last->end[0]) ||
            (last->unit <= minute && last->end[0] == ':' && isdigit((unsigned char)last->end[1])));
}

bool duration_read(const struct match *match, const char *key, struct duration *duration,
                   struct speedup_error *error)
{
    struct part part;
    if (!numeral_require_whole(match, key, false, error) ||
        !numeral_require_start(match, key, &part.numeral, error) ||
        !scan_part(part.numeral.start, &part))
        return false;
    if (is_ambiguous(&part) || !find_first_part(match, &part))
        return SPEEDUP_FAIL(error,
                            "cannot tell whether the %s in '%.80s' has minutes or hours; min, m "
                            "and h are units only when attached to their number",
                            key, match->line);
    const double seconds = add_parts(&part);
    if (is_unfinished(&part))
        return SPEEDUP_FAIL(error, "the %s in '%.80s' goes on after its last unit", key,
                            match->text);

    const struct time_unit *unit = part.unit ? part.unit : second;
    *duration = (struct duration){
        .seconds = seconds,
        .last_digit = in_seconds(unit, part.numeral.last_place),
        .last_nonzero_digit = in_seconds(unit, part.numeral.last_nonzero_place),
        .has_unit = part.unit != NULL,
        .may_be_minutes = ends_in_min(&part),
    };
    return numeral_require_end(match, key, part.end, error);
}

static const struct time_unit *unit_named(const char *name)
{
    const struct time_unit *unit = scan_unit(&name);
    return *name ? NULL : unit;
}

bool duration_require_unit(const char *name, struct speedup_error *error)
{
    return unit_named(name) ||
           SPEEDUP_FAIL(error, "the unit of a time must be s, ms, us, ns or min, not '%.40s'",
                        name);
}

bool duration_read_in(const struct match *match, const char *key, const char *unit_name,
                      struct duration *duration, struct speedup_error *error)
{
    const struct time_unit *unit = unit_named(unit_name);
    struct part part;
    struct part next;
    if (!unit)
        return duration_require_unit(unit_name, error);
    if (!numeral_require_whole(match, key, false, error) ||
        !numeral_require_start(match, key, &part.numeral, error) ||
        !scan_part(part.numeral.start, &part))
        return false;
    struct part first = part;
    if (scan_next(&part, &next) || is_unfinished(&part) ||
        (find_first_part(match, &first) && first.numeral.start != part.numeral.start))
        return SPEEDUP_FAIL(error, "the %s in '%.80s' has several units; leave out 'unit'", key,
                            match->line);
    *duration = (struct duration){
        .seconds = unit->seconds * numeral_value(&part.numeral, unit->power),
        .last_digit = in_seconds(unit, part.numeral.last_place),
        .last_nonzero_digit = in_seconds(unit, part.numeral.last_nonzero_place),
        .has_unit = true,
        .has_other_unit = part.unit && part.unit != unit,
    };
    return numeral_require_end(match, key, part.end, error);
}
