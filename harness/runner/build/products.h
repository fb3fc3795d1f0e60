/* What a build made: the executable files in its folder, and the code that its cases name. */
#ifndef RUNNER_BUILD_PRODUCTS_H
#define RUNNER_BUILD_PRODUCTS_H

#include "runner/build/compilers.h"

#include <sys/stat.h>

/* Set the first three fields, and zero the rest. */
struct products {
    const char *folder;          /* the build's. Where a file holds this path, it does not count */
    struct compilers *compilers; /* learns from those in the folder and in `home`; may be NULL */
    const char *home;

    struct hash_table paths;
    uint64_t inside, outside; /* checksums of those within the folder, and of the others */
};

/* A file_visitor. What is not a file is left out. */
bool products_add(void *products, const char *name, const char *path, struct speedup_error *error);

/* Adds the files in the folder whose mode has this `permission`, such as S_IXUSR. */
bool products_add_folder(struct products *products, mode_t permission, struct speedup_error *error);

void products_free(struct products *products);

#endif
