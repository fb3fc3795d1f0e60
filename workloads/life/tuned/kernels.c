#include "life/tuned/kernels.h"

#include "base/isa.h"

const struct life_kernels *life_kernels_select(struct speedup_error *error)
{
    static const struct life_kernels *const levels[ISA_LEVEL_COUNT] = {
        [ISA_PORTABLE] = &life_kernels_portable,
#ifdef __x86_64__
        [ISA_AVX2] = &life_kernels_avx2,
        [ISA_AVX512] = &life_kernels_avx512,
#endif
    };
    enum isa_level level;
    return isa_select(&level, error) ? levels[level] : NULL;
}
