/* Whatever /proc/stat holds, it is refused or gives each CPU finite times from 0. */
#include "machine/cpu_times.h"
#include "target.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { CPUS = 4 };
    char *text = strndup((const char *)data, size);
    PROMISE(text != NULL);
    struct cpu_seconds cpus[CPUS];
    const bool is_read = cpu_times_parse(text, cpus, CPUS);
    for (const struct cpu_seconds *cpu = cpus; is_read && cpu < cpus + CPUS; cpu++)
        PROMISE(cpu->worked >= 0 && cpu->interrupts >= 0 && cpu->idle >= 0 && cpu->stolen >= 0 &&
                isfinite(cpu->worked + cpu->interrupts + cpu->idle + cpu->stolen));
    free(text);
    return 0;
}
