#include "results/lock.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

bool folder_lock(const char *folder, struct folder_lock *lock, struct speedup_error *error)
{
    *lock = (struct folder_lock){.descriptor = -1};
    if (!folder_create(folder, error))
        return false;
    /* A file, because NFS locks only what is open for writing. */
    lock->descriptor = open(path_in(folder, ".lock").text, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    bool ok = lock->descriptor >= 0 || FAIL_ERRNO(error, "cannot write in %s", folder);
    /* Some cluster file systems are mounted without locks, and a run must still work there. */
    if (ok && flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0 && errno != ENOSYS &&
        errno != ENOLCK && errno != EOPNOTSUPP) {
        lock->is_taken = errno == EWOULDBLOCK;
        ok = lock->is_taken ? SPEEDUP_FAIL(error, "another run is writing to %s", folder)
                            : FAIL_ERRNO(error, "cannot lock %s", folder);
        folder_unlock(lock);
    }
    return ok;
}

void folder_unlock(struct folder_lock *lock)
{
    if (lock->descriptor >= 0)
        (void)close(lock->descriptor);
    lock->descriptor = -1;
}
