/* Tells whether a command starts its ranks through mpirun, srun or the like. What the system then
 * counts for its process is the launcher's CPU time and memory, and misses ranks on other nodes. */
#ifndef RUNNER_COMMAND_MPI_LAUNCHER_H
#define RUNNER_COMMAND_MPI_LAUNCHER_H

#include "base/process.h"

/* By the implementation's back end, the arguments, and the scripts that these name. */
bool mpi_launcher_is_used(const char *implementation, const struct process_options *options);

#endif
