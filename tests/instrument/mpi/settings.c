/* settings FOLDER NAME=VALUE...: prints the further settings for Open MPI, a line each. */
#include "runner/profile/mpi_environment.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    struct arena arena = {0};
    struct speedup_error error;
    const char *const *further =
        argc > 1 ? mpi_environment(&arena, argv[1], (const char *const *)argv + 2, true, &error)
                 : NULL;
    for (size_t i = 0; further && further[i]; i++)
        puts(further[i]);
    arena_free(&arena);
    return further ? 0 : 1;
}
