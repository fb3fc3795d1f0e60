#include "base/error.h"

#include <errno.h>
#include <string.h>

void error_prefix(struct speedup_error *error, const char *format, ...)
{
    char cause[sizeof error->message];
    memcpy(cause, error->message, sizeof cause);

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error_append(error, "%s", cause);
}

void error_append(struct speedup_error *error, const char *format, ...)
{
    const size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

void error_from_errno(struct speedup_error *error, const char *format, ...)
{
    const int code = errno;
    *error = (struct speedup_error){0};

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error_append(error, ": %s", strerror(code));
}
