/* Which devices did a case's work, and so whose energy is the case's. A program can choose its own
 * devices, and several, so their utilisation is watched too. */
#ifndef RUNNER_METERS_ATTRIBUTION_H
#define RUNNER_METERS_ATTRIBUTION_H

#include "machine/machine.h"
#include "machine/meter.h"

/* Where a case computes, as far as it says. */
enum compute_target {
    TARGET_CPU,
    TARGET_METERED_GPU, /* the first device of the kind with counters, unless it chooses others */
    TARGET_ANY_GPU,     /* or another accelerator, of any vendor */
    TARGET_UNKNOWN,
};

/* The one kind of device whose energy is counted. */
const struct device_kind *attribution_metered_kind(const struct machine *machine);

/* What an implementation's name says. */
enum compute_target attribution_target(const struct machine *machine, const char *implementation,
                                       const struct backend *backend);

/* After meter_stop: the devices that worked for a case, among those that it could use. There may
 * be none. `device_name` is the one that the case reported, or NULL. */
struct counter_set attribution_find(enum compute_target target, const char *device_name,
                                    const struct counter_set *usable);

#endif
