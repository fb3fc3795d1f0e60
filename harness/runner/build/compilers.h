/* Tells which compilers a build used. A zeroed struct knows of none. */
#ifndef RUNNER_BUILD_COMPILERS_H
#define RUNNER_BUILD_COMPILERS_H

#include "base/hash_table.h"

struct compilers {
    struct hash_table asked;
    struct hash_table versions; /* in their own words */
    struct hash_table marks;    /* that they left in the programs */
};

/* Also as in gcc-13, x86_64-linux-gnu-gcc and mpicc.mpich. */
bool compiler_is_known(const char *word);

/* Asks the compilers in an argument of a build, or in what it printed, for their versions. They are
 * started in `folder`. In output, only a line's first word counts. */
bool compilers_find_in_argument(struct compilers *compilers, const char *argument,
                                const char *folder, struct speedup_error *error);
bool compilers_find_in_output(struct compilers *compilers, const char *output, const char *folder,
                              struct speedup_error *error);

bool compilers_find_in_program(struct compilers *compilers, const char *bytes, size_t length,
                               struct speedup_error *error);

/* Marks count only if no compiler was named, since start-up files bring those of the system's. */
const char *compilers_describe(struct arena *arena, const struct compilers *compilers,
                               struct speedup_error *error);

void compilers_free(struct compilers *compilers);

#endif
