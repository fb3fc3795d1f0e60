/* The driver's side of `energy`: it watches the counters while a runner loops, and fills in a
 * measurement's columns of energy from what they did. */
#ifndef RUNNER_METERS_ENERGY_H
#define RUNNER_METERS_ENERGY_H

#include "machine/meter.h"
#include "runner/repetition.h"

/* Where a case computes, as far as it says. */
enum compute_target {
    TARGET_CPU,
    TARGET_METERED_GPU, /* the first device of the kind with counters, unless it chooses others */
    TARGET_ANY_GPU,     /* or another accelerator, of any vendor */
    TARGET_UNKNOWN,
};

/* A zeroed one is closed. */
struct energy {
    const struct machine *machine; /* NULL until it is open */
    struct meter meter;
    size_t known_at_rest; /* how many of the meter's counters have had their idle power measured */

    /* Of the latest case. */
    enum compute_target target;
    struct counter_set usable;
    struct speedup_error why_no_device; /* if none is usable */
    struct buffer reason;               /* why its columns are not complete; empty if they are */
};

/* Opens it if need be. False, with a reason, if nothing of a case on that many nodes can be
 * counted. */
bool energy_is_countable(struct energy *energy, const struct machine *machine, int nodes);

/* Before a looped repetition, once energy_is_countable. `devices` are those of the metered kind
 * that the case can use. The first time, it measures the idle machine. After a success, call
 * energy_stop. */
bool energy_start(struct energy *energy, enum compute_target target,
                  const struct device_list *devices, struct speedup_error *error);

/* Fills in the columns of energy from the measurement's loop, and `reason` for those it cannot. */
void energy_stop(struct energy *energy, const struct speedup_workload *workload,
                 struct measurement *measurement);

void energy_close(struct energy *energy);

/* ---- attribution.c: which devices did a case's work ------------------------------------------ */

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
