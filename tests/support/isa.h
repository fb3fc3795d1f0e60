/* Makes the tuned kernels run at a chosen instruction-set level. */
#ifndef SUPPORT_ISA_H
#define SUPPORT_ISA_H

#include "base/isa.h"
#include "support/unit.h"

static inline void cap_level(enum isa_level level)
{
    assert_int_equal(setenv("SPEEDUP_ISA", isa_name(level), 1), 0);
}

#endif
