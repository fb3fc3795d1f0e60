/* What can be told about a POSIX extended regex from its text, which need not be valid. */
#ifndef RUNNER_COMMAND_REGEX_TEXT_H
#define RUNNER_COMMAND_REGEX_TEXT_H

/* regcomp writes each repetition out, so nested ones take exponential time and memory. This bounds
 * the symbols once that is done. */
double regex_expanded_size(const char *pattern);

struct regex_escape {
    char letter;        /* after the backslash */
    const char *sample; /* something that it matches in Perl */
    const char *posix;  /* what to write instead */
};

/* The first escape that does not mean here what it means in Perl, or NULL. */
const struct regex_escape *regex_find_foreign_escape(const char *pattern);

#endif
