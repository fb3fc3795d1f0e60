/* Looks names up in lists, and suggests the one that a typo was meant to be. */
#ifndef BASE_NAME_H
#define BASE_NAME_H

#include <speedup/workload.h>

/* The position of `name` among `names`, or -1. */
int name_find(const char *name, const char *const *names, size_t count);

/* The length of a NULL-terminated list, which may itself be NULL. */
size_t name_count(const char *const *names);

/* The one that `name` is most likely a typo of, or NULL if none is close. */
const char *name_nearest(const char *name, const char *const *names, size_t count);

/* Whether they differ only in case, or by one slip of a finger. */
bool name_is_near(const char *a, const char *b);

/* Ends the message with "; did you mean 'x'?", or with all the names if none is close. */
void name_suggest(struct speedup_error *error, const char *name, const char *const *names,
                  size_t count);

/* name_find, failing with "unknown <kind> 'x'" and a suggestion. */
bool name_require(const char *kind, const char *name, const char *const *names, size_t count,
                  size_t *position, struct speedup_error *error);

/* An array of up to 64 structures, each of which starts with its name. */
struct name_table {
    const void *rows;
    size_t count, stride;
};

#define NAME_TABLE(rows) ((struct name_table){rows, SPEEDUP_COUNT(rows), sizeof((rows)[0])})

/* name_require for the first `length` bytes of `text`, among the names of a table. */
bool name_require_row(const char *kind, const char *text, size_t length, struct name_table table,
                      size_t *position, struct speedup_error *error);

#endif
