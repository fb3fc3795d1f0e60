/* What a workload asks of a file that a parameter names. */
#ifndef COMMON_INPUT_FILE_H
#define COMMON_INPUT_FILE_H

#include "base/error.h"

#include <sys/stat.h>

/* The file may be read several times, which a pipe would not allow. */
static inline bool input_file_check(const char *path, struct speedup_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return FAIL_ERRNO(error, "cannot read %s", path);
    return S_ISREG(status.st_mode) ||
           SPEEDUP_FAIL(error, "cannot read %s: it is not a regular file", path);
}

#endif
