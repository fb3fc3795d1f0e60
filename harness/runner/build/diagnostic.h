/* Reads the first error out of what a compiler printed. */
#ifndef RUNNER_BUILD_DIAGNOSTIC_H
#define RUNNER_BUILD_DIAGNOSTIC_H

#include <stdbool.h>

struct diagnostic {
    char file[256]; /* "" if it names no place */
    unsigned long line;
    char message[512];
};

/* In the styles of GCC, gfortran, Clang, NVRTC, PoCL and the linker. */
bool diagnostic_find(const char *log, struct diagnostic *found);

#endif
