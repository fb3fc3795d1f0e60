/* Asks a vendor's driver in a child process, which keeps it, and any crash or hang, out of this
 * one. */
#ifndef MACHINE_PROBE_H
#define MACHINE_PROBE_H

#include <speedup/workload.h>

/* Runs a hidden subcommand. The reply must fit in a pipe. */
bool probe_ask(const char *command, const char *const *environment, void *reply, size_t size,
               bool *has_replied, struct speedup_error *error);

/* The child's side. */
bool probe_reply(const void *reply, size_t size, struct speedup_error *error);

#endif
