/* regcomp writes each repetition out, so nested ones take exponential time and memory. */
#ifndef PLAN_REGEX_SIZE_H
#define PLAN_REGEX_SIZE_H

/* A bound on the symbols of a POSIX extended regex once that is done. It need not be valid. */
double regex_expanded_size(const char *pattern);

#endif
