/* A fuzz target feeds any bytes to one reader. Crashes, leaks and undefined behaviour are left to
 * the sanitizers; the target itself checks what the reader promises about its result. */
#ifndef FUZZ_TARGET_H
#define FUZZ_TARGET_H

#include <speedup/workload.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define PROMISE(condition)                                                                \
    do {                                                                                  \
        if (!(condition)) {                                                               \
            (void)fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                                      \
        }                                                                                 \
    } while (0)

#endif
