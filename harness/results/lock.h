/* Keeps two processes from writing one result folder at once. The system drops the lock when its
 * holder ends, however it ends. */
#ifndef RESULTS_LOCK_H
#define RESULTS_LOCK_H

#include <speedup/workload.h>

struct folder_lock {
    int descriptor; /* -1 if not held */
    bool is_taken;  /* after a failure: another process holds it */
};

/* Creates the folder if need be. */
bool folder_lock(const char *folder, struct folder_lock *lock, struct speedup_error *error);
void folder_unlock(struct folder_lock *lock);

#endif
