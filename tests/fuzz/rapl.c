/* Whatever a RAPL counter's file holds, a reading is refused or lies within the counter's range. */
#include "machine/meter.h"
#include "target.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int file = memfd_create("energy_uj", MFD_CLOEXEC);
    char path[64];
    PROMISE(file >= 0 && write(file, data, size) == (ssize_t)size);
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    struct rapl_zone zone = {.counter_path = path, .range = 262143328850, .latest = 1000000};
    struct rapl rapl = {.zones = &zone, .count = 1};
    struct speedup_error error;
    double joules = 0;
    if (rapl_read(&rapl, &joules, &error))
        PROMISE(zone.latest <= zone.range && rapl.microjoules <= zone.range);
    PROMISE(close(file) == 0);
    return 0;
}
