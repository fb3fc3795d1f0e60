/* What can be told about a POSIX extended regex from its text, which need not be valid. */
#ifndef RUNNER_OUTPUT_REGEX_TEXT_H
#define RUNNER_OUTPUT_REGEX_TEXT_H

#include "base/buffer.h"

/* regcomp writes each repetition out, so nested ones take exponential time and memory. This bounds
 * the symbols once that is done. */
double regex_expanded_size(const char *pattern);

/* The length of the symbol that `pattern` starts with: a character, an escape, a bracket expression
 * or a whole group. */
size_t regex_symbol_length(const char *pattern);

/* The first `symbol` outside every group, such as '(' or '|', or NULL. */
const char *regex_find_outer(const char *pattern, char symbol);

/* Whether these bytes of a regex write out a character, instead of covering it by a dot, a range or
 * a class other than that of blanks. */
bool regex_spells(const char *part, size_t length, char character);

/* Whether two letters in a row stand for themselves. */
bool regex_spells_word(const char *pattern);

/* The longest text outside all groups that any match has, as far as it fits `size`. */
void regex_required_text(const char *pattern, char *text, size_t size);

/* The second group outside the first, or NULL. */
const char *regex_find_second_group(const char *pattern);

/* Adds a regex that matches this text alone. */
void regex_add_literal(struct buffer *regex, const char *text);

struct regex_escape {
    char letter;        /* after the backslash */
    const char *sample; /* something that it matches in Perl */
    const char *posix;  /* what to write instead */
};

/* The first escape that does not mean here what it means in Perl, or NULL. */
const struct regex_escape *regex_find_foreign_escape(const char *pattern);

#endif
