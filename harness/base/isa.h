/* The instruction-set level that tuned CPU kernels run at. */
#ifndef BASE_ISA_H
#define BASE_ISA_H

#include <speedup/workload.h>

enum isa_level {
    ISA_PORTABLE, /* the architecture's baseline: SSE2 on x86-64, NEON on AArch64 */
    ISA_AVX2,     /* x86-64-v3 */
    ISA_AVX512,   /* x86-64-v4 */
    ISA_LEVEL_COUNT,
};

/* The highest level that this processor and its operating system support. */
enum isa_level isa_supported(void);

/* isa_supported, capped by the environment variable SPEEDUP_ISA. */
bool isa_select(enum isa_level *level, struct speedup_error *error);

const char *isa_name(enum isa_level level);

#endif
