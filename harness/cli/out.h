/* The --out of subcommands that fill a result folder all at once. */
#ifndef CLI_OUT_H
#define CLI_OUT_H

#include "cli/subcommand.h"

/* EXIT_OK if the folder holds no samples, or does not exist. */
enum exit_status out_require_unused(struct arena *arena, const char *out,
                                    struct speedup_error *error);

#endif
