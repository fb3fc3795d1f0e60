#include "runner/output/regex_text.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>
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

size_t regex_symbol_length(const char *pattern)
{
    const char *at = pattern + 1;
    if (*pattern == '[')
        skip_bracket(&at);
    else if (*pattern == '(')
        (void)size_of_group(&at, true);
    else
        at += *pattern == '\\' && *at;
    return (size_t)(at - pattern);
}

const char *regex_find_outer(const char *pattern, char symbol)
{
    while (*pattern && *pattern != symbol)
        pattern += regex_symbol_length(pattern);
    return *pattern ? pattern : NULL;
}

bool regex_spells(const char *part, size_t length, char character)
{
    static const char *const blanks[] = {"\\s", "[:space:]", "[:blank:]"};
    for (size_t i = 0; character == ' ' && i < SPEEDUP_COUNT(blanks); i++)
        if (memmem(part, length, blanks[i], strlen(blanks[i])))
            return true;
    for (size_t i = 0; i < length; i++) {
        const int before = i > 0 ? (unsigned char)part[i - 1] : '\0';
        const int after = (unsigned char)part[i + 1];
        const bool is_syntax =
            (character == '.' && before != '\\' && before != '[') ||
            (character == '-' && isalnum(before) && isalnum(after)) ||
            (character == ',' && isdigit(before) && (isdigit(after) || after == '}')) ||
            (character == ':' &&
             ((before == '[' && isalpha(after)) || (isalpha(before) && after == ']')));
        if (part[i] == character && !is_syntax)
            return true;
    }
    return false;
}

bool regex_spells_word(const char *pattern)
{
    for (const char *at = pattern; *at; at += *at == '(' ? 1 : regex_symbol_length(at))
        if (isalpha((unsigned char)at[0]) && isalpha((unsigned char)at[1]))
            return true;
    return false;
}

/* The one character that the symbol matches, or NUL. */
static char literal_of(const char *symbol)
{
    const bool is_escaped = *symbol == '\\';
    const char character = symbol[is_escaped];
    if (is_escaped ? !strchr("\\.[](){}*+?|^$/-", character)
                   : strchr(".[(){}*+?|^$", character) != NULL)
        return '\0';
    return character;
}

void regex_required_text(const char *pattern, char *text, size_t size)
{
    char run[64];
    size_t length = 0;
    *text = '\0';
    if (regex_find_outer(pattern, '|'))
        return;
    for (const char *at = pattern; *at;) {
        const char literal = literal_of(at);
        at += *at == '{' ? strcspn(at, "}") : regex_symbol_length(at);
        if (!literal || (*at && strchr("*+?{", *at)))
            length = 0;
        else if (length < sizeof run)
            run[length++] = literal;
        if (length > strlen(text))
            (void)snprintf(text, size, "%.*s", (int)length, run);
    }
}

const char *regex_find_second_group(const char *pattern)
{
    const char *first = regex_find_outer(pattern, '(');
    return first ? regex_find_outer(first + regex_symbol_length(first), '(') : NULL;
}

void regex_add_literal(struct buffer *regex, const char *text)
{
    for (; *text; text++) {
        if (strchr("\\.[(){*+?|^$", *text))
            buffer_add_char(regex, '\\');
        buffer_add_char(regex, *text);
    }
}

static const struct regex_escape *find_escape(char letter)
{
    static const struct regex_escape escapes[] = {
        {'d', "1", "[0-9]"},        {'D', "-", "[^0-9]"},
        {'s', " ", "[[:space:]]"},  {'S', "-", "[^[:space:]]"},
        {'w', "1", "[[:alnum:]_]"}, {'W', "-", "[^[:alnum:]_]"},
        {'t', "\t", "[[:blank:]]"}, {'h', " ", "[[:blank:]]"},
        {'n', "\n", "$"},           {0},
    };
    for (const struct regex_escape *escape = escapes; escape->letter; escape++)
        if (escape->letter == letter)
            return escape;
    return NULL;
}

/* C libraries add different ones to POSIX: glibc has \s and \w, but not \d. */
static bool library_knows(const struct regex_escape *escape)
{
    const char pattern[] = {'\\', escape->letter, '\0'};
    regex_t regex;
    if (regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    const bool matches = regexec(&regex, escape->sample, 0, NULL, 0) == 0;
    regfree(&regex);
    return matches;
}

const struct regex_escape *regex_find_foreign_escape(const char *pattern)
{
    const char *bracket_end = pattern; /* within brackets, a backslash is only itself */
    for (const char *at = pattern; *at; at++) {
        if (*at == '[' && at >= bracket_end) {
            bracket_end = at + 1;
            skip_bracket(&bracket_end);
        } else if (*at == '\\' && at[1]) {
            const struct regex_escape *escape = find_escape(*++at);
            if (escape && (at < bracket_end || !library_knows(escape)))
                return escape;
        }
    }
    return NULL;
}
