/* A temporary folder for the files that a test writes. */
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

#include "base/file.h"
#include "support/unit.h"

#include <ftw.h>
#include <unistd.h>

static char scratch[] = "/tmp/speedup-test-XXXXXX";

/* The set-up and tear-down of a test group: a temporary folder becomes the current one. */
static inline int enter_scratch_folder(void **state)
{
    (void)state;
    return mkdtemp(scratch) ? chdir(scratch) : -1;
}

static inline int remove_entry(const char *path, const struct stat *status, int kind,
                               struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static inline int leave_scratch_folder(void **state)
{
    (void)state;
    return nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static inline void write_file(const char *path, const void *bytes, size_t length)
{
    struct speedup_error error;
    struct buffer contents = {0};
    buffer_add_bytes(&contents, bytes, length);
    ASSERT_OK(file_write(path, &contents, &error), error);
    buffer_free(&contents);
}

#endif
