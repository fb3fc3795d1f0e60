#include "base/isa.h"

#include <stdlib.h>
#include <string.h>

static const char *const names[ISA_LEVEL_COUNT] = {"portable", "avx2", "avx512"};

enum isa_level isa_supported(void)
{
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2"))
        return ISA_PORTABLE;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512bw") ||
        !__builtin_cpu_supports("avx512cd") || !__builtin_cpu_supports("avx512dq") ||
        !__builtin_cpu_supports("avx512vl"))
        return ISA_AVX2;
    return ISA_AVX512;
#else
    return ISA_PORTABLE;
#endif
}

bool isa_select(enum isa_level *level, struct speedup_error *error)
{
    *level = isa_supported();
    const char *cap = getenv("SPEEDUP_ISA");
    if (!cap || !*cap)
        return true;
    for (enum isa_level named = ISA_PORTABLE; named < ISA_LEVEL_COUNT; named++) {
        if (strcmp(cap, names[named]) == 0) {
            *level = named < *level ? named : *level;
            return true;
        }
    }
    return SPEEDUP_FAIL(error, "SPEEDUP_ISA is '%s'; it must be portable, avx2 or avx512", cap);
}

const char *isa_name(enum isa_level level)
{
    return names[level];
}
