/* Logs the files that a program opens for writing, since copies of such a program must not run side
 * by side. Each is logged at once: a shell may exec or _exit, and then writes no records. */
#undef _FILE_OFFSET_BITS /* it and the next would rename the functions below */
#undef _FORTIFY_SOURCE
#include "instrument/instrument.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static char log_path[PATH_MAX]; /* a copy, since a program may clear its environment */

__attribute__((constructor)) static void find_log(void)
{
    const char *path = getenv(INSTRUMENT_WRITES);
    (void)snprintf(log_path, sizeof log_path, "%s", path ? path : "");
}

/* A system call, so that the wrappers below do not see it. */
static int open_unseen(int folder, const char *path, int flags)
{
    return (int)syscall(SYS_openat, folder, path, flags | O_CLOEXEC);
}

/* Pipes, devices and files without a name are nobody else's. */
static void log_descriptor(int descriptor)
{
    const int saved = errno;
    struct stat status;
    if (*log_path && descriptor >= 0 && fstat(descriptor, &status) == 0 &&
        S_ISREG(status.st_mode) && status.st_nlink > 0) {
        char link[32];
        char path[PATH_MAX];
        (void)snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
        const ssize_t length = readlink(link, path, sizeof path - 1);
        const int log = length > 0 ? open_unseen(AT_FDCWD, log_path, O_WRONLY | O_APPEND) : -1;
        if (log >= 0) {
            path[length] = '\0';
            if (write(log, path, (size_t)length + 1) != length + 1)
                (void)unlink(log_path); /* so that it does not pass for complete */
            (void)close(log);
        }
    }
    errno = saved;
}

static int log_opened(int descriptor, int flags)
{
    if ((flags & O_ACCMODE) != O_RDONLY)
        log_descriptor(descriptor);
    return descriptor;
}

static FILE *log_stream(FILE *stream, const char *mode)
{
    if (stream && strpbrk(mode, "wa+"))
        log_descriptor(fileno(stream));
    return stream;
}

static int log_renamed(int result, int folder, const char *path)
{
    const int descriptor = *log_path && result == 0 ? open_unseen(folder, path, O_PATH) : -1;
    log_descriptor(descriptor);
    if (descriptor >= 0)
        (void)close(descriptor);
    return result;
}

/* Declares `next`, the function that a wrapper stands in front of. */
#define FIND_NEXT(name)                       \
    static any_function *_Atomic found;       \
    if (!found)                               \
        found = instrument_next(#name, NULL); \
    __typeof__(name) *const next = (__typeof__(name) *)found

#define WRAP(type, name, parameters, result) \
    EXPORTED type name parameters            \
    {                                        \
        FIND_NEXT(name);                     \
        return result;                       \
    }

#define WRAP_OPEN(name, parameters, ...)                                           \
    EXPORTED int name parameters                                                   \
    {                                                                              \
        FIND_NEXT(name);                                                           \
        va_list rest;                                                              \
        va_start(rest, flags);                                                     \
        const bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE; \
        const mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;                   \
        va_end(rest);                                                              \
        return log_opened(next(__VA_ARGS__, flags, mode), flags);                  \
    }

#define WRAP_OPENERS(suffix)                                                                \
    WRAP_OPEN(open##suffix, (const char *path, int flags, ...), path)                       \
    WRAP_OPEN(openat##suffix, (int folder, const char *path, int flags, ...), folder, path) \
    WRAP(int, creat##suffix, (const char *path, mode_t mode),                               \
         log_opened(next(path, mode), O_WRONLY))                                            \
    WRAP(FILE *, fopen##suffix, (const char *path, const char *mode),                       \
         log_stream(next(path, mode), mode))                                                \
    WRAP(FILE *, freopen##suffix, (const char *path, const char *mode, FILE *stream),       \
         log_stream(next(path, mode, stream), mode))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
WRAP_OPENERS()
WRAP_OPENERS(64)

/* mkstemp opens its file inside libc, so that is seen only when it gets its real name. */
WRAP(int, rename, (const char *from, const char *to), log_renamed(next(from, to), AT_FDCWD, to))
WRAP(int, renameat, (int from_folder, const char *from, int folder, const char *to),
     log_renamed(next(from_folder, from, folder, to), folder, to))
WRAP(int, renameat2,
     (int from_folder, const char *from, int folder, const char *to, unsigned flags),
     log_renamed(next(from_folder, from, folder, to, flags), folder, to))
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
