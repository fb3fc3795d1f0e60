/* Tells which compilers a build used. A zeroed struct knows of none. */
#ifndef RUNNER_BUILD_COMPILERS_H
#define RUNNER_BUILD_COMPILERS_H

#include "base/hash_table.h"

struct compilers {
    struct hash_table asked;
    struct hash_table versions; /* as they print them */
    struct hash_table marks;    /* that they left in the programs */
};

/* By its name, also in forms such as gcc-13, x86_64-linux-gnu-gcc and mpicc.mpich. */
bool compiler_is_known(const char *word);

/* Runs each compiler that a step names with --version, in `folder`. It looks in the arguments, and
 * at the first word of each line of output, where make echoes its commands. */
bool compilers_find_in_step(struct compilers *compilers, const char *const *arguments,
                            const char *output, const char *folder, struct speedup_error *error);

/* Finds the marks in an ELF file's .comment section. */
bool compilers_find_in_program(struct compilers *compilers, const char *bytes, size_t length,
                               struct speedup_error *error);

/* Marks count only if no compiler was named: libc's start-up files bear the system compiler's. */
const char *compilers_describe(struct arena *arena, const struct compilers *compilers,
                               struct speedup_error *error);

void compilers_free(struct compilers *compilers);

#endif
