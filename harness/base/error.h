/* Ways to fill and extend a speedup_error. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <speedup/workload.h>

/* Puts context, such as "file:line: ", in front of the message. */
SPEEDUP_PRINTF(2) void error_prefix(struct speedup_error *error, const char *format, ...);

/* Adds to the end of the message. */
SPEEDUP_PRINTF(2) void error_append(struct speedup_error *error, const char *format, ...);

/* Sets the message, followed by what errno says. */
SPEEDUP_PRINTF(2) void error_from_errno(struct speedup_error *error, const char *format, ...);

/* Like SPEEDUP_FAIL, each of these is false. */
#define FAIL_WITHIN(error, ...) (error_prefix(error, __VA_ARGS__), false)
#define FAIL_ERRNO(error, ...) (error_from_errno(error, __VA_ARGS__), false)
#define FAIL_NO_MEMORY(error) SPEEDUP_FAIL(error, "out of memory")

#endif
