/* This machine and this build, as results record them. */
#ifndef MACHINE_DESCRIBE_H
#define MACHINE_DESCRIBE_H

#include "machine/machine.h"
#include "results/provenance.h"

/* `label` may be NULL, for the host's name. */
bool machine_describe(const struct machine *machine, const char *label,
                      struct provenance *provenance, struct speedup_error *error);

/* Adds a command, quoted for the shell, to those in `command_line`. Results get published, so an
 * absolute path keeps only its last part. */
bool describe_command(const char *command, struct provenance *provenance,
                      struct speedup_error *error);

/* Sets a key to the present time, in UTC. */
bool describe_now(const char *key, struct provenance *provenance, struct speedup_error *error);

#endif
