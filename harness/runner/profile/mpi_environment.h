/* Gets settings to the ranks on other nodes. srun and MPICH's mpiexec pass the environment on by
 * themselves; Open MPI over ssh does not. */
#ifndef RUNNER_PROFILE_MPI_ENVIRONMENT_H
#define RUNNER_PROFILE_MPI_ENVIRONMENT_H

#include "base/arena.h"

/* The further settings with which Open MPI 4 and 5 give `settings` to every rank; NULL on failure.
 * Both lists hold NAME=VALUE and end in NULL. A file is written into `folder`, which the nodes must
 * share, and whose path must be absolute and plain to a shell.
 *
 * With `unbinds`, a launcher that is not told where to bind leaves the ranks where it is itself. */
const char *const *mpi_environment(struct arena *arena, const char *folder,
                                   const char *const *settings, bool unbinds,
                                   struct speedup_error *error);

#endif
