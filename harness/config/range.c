#include "config/range.h"

#include <math.h>
#include <string.h>

static char *trim(char *text)
{
    text += strspn(text, " ");
    for (size_t end = strlen(text); end > 0 && text[end - 1] == ' '; end--)
        text[end - 1] = '\0';
    return text;
}

/* The x, * or + before the step; a + after an exponent's e belongs to the number. */
static char *find_step_sign(char *last)
{
    for (char *next = last + (*last != '\0'); *next; next++)
        if (strchr("x*", *next) || (strchr("+-", *next) && !strchr("eE", next[-1])))
            return next;
    return NULL;
}

bool range_parse(const char *text, struct range *range)
{
    char copy[128];
    if (!strstr(text, "..") || snprintf(copy, sizeof copy, "%s", text) >= (int)sizeof copy)
        return false;
    char *dots = strstr(copy, "..");
    if (!dots || dots[2] == '.')
        return false;
    *dots = '\0';
    char *last = trim(dots + 2);

    *range = (struct range){.step = 1};
    char *sign = find_step_sign(last);
    if (sign) {
        range->multiplies = *sign == 'x' || *sign == '*';
        if (!number_parse_real(trim(sign + 1), &range->step))
            return false;
        range->step *= *sign == '-' ? -1 : 1;
        *sign = '\0';
    }
    return number_parse_real(trim(copy), &range->first) &&
           number_parse_real(trim(last), &range->last);
}

bool range_count(const struct range *range, double *count, struct speedup_error *error)
{
    if (range->last < range->first)
        return SPEEDUP_FAIL(error, "never ends: its last value is below its first");
    if (range->multiplies && range->step <= 1)
        return SPEEDUP_FAIL(error, "never ends: the factor must be above 1");
    if (range->multiplies && range->first <= 0)
        return SPEEDUP_FAIL(error, "never ends: with a factor it must start above 0");
    if (range->step <= 0)
        return SPEEDUP_FAIL(error, "never ends: the step must be above 0");

    const double steps = range->multiplies ? log(range->last / range->first) / log(range->step)
                                           : (range->last - range->first) / range->step;
    /* The slack makes up for rounding: of the division, and of the ends, which grows as they near
     * each other. It stays far below a step. */
    const double rounding = range->multiplies ? 0 : 1e-15 * fabs(range->last) / range->step;
    *count = floor(steps * (1 + 1e-12) + fmin(rounding, 1e-3)) + 1;
    return true;
}

struct number_text range_item(const struct range *range, size_t index)
{
    double value = range->multiplies ? range->first * pow(range->step, (double)index)
                                     : range->first + range->step * (double)index;
    if (!range->multiplies && index > 0 && fabs(value) < range->step * 1e-9)
        value = 0;
    struct number_text item;
    const bool is_whole = value == floor(value) && fabs(value) < 0x1p63;
    (void)snprintf(item.text, sizeof item.text, is_whole ? "%.0f" : "%.12g", value);
    return item;
}
