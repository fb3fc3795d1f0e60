#include "plan/regex_size.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Each function moves *at past what it reads, and starts after the opening character. */
static void skip_bracket(const char **at)
{
    *at += **at == '^';
    *at += **at == ']';
    while (**at && **at != ']') {
        const char closing[] = {(*at)[1], ']', '\0'};
        const bool is_class = **at == '[' && closing[0] && strchr(":.=", closing[0]);
        const char *end = is_class ? strstr(*at + 2, closing) : NULL;
        *at = end ? end + 2 : *at + 1;
    }
    *at += **at != '\0';
}

static double copies_of_interval(const char **at)
{
    char *end = NULL;
    const double fewest = (double)strtoul(*at, &end, 10);
    const double most = *end == ',' ? (double)strtoul(end + 1, &end, 10) : 0;
    *at = end + (*end == '}');
    return fmax(fewest + 1, most);
}

static double size_of_group(const char **at, bool is_nested)
{
    double earlier = 0;
    double latest = 1; /* what a repetition would apply to */
    while (**at) {
        const char symbol = *(*at)++;
        if (symbol == ')' && is_nested)
            break;
        if (strchr("*+?{", symbol)) {
            latest *= symbol == '{' ? copies_of_interval(at) : 2;
            continue;
        }
        earlier += latest;
        latest = symbol == '(' ? size_of_group(at, true) : 1;
        if (symbol == '[')
            skip_bracket(at);
        *at += symbol == '\\' && **at;
    }
    return earlier + latest;
}

double regex_expanded_size(const char *pattern)
{
    return size_of_group(&pattern, false);
}
