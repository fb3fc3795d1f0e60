/* A plug-in that looks each case up in a fully timed space, and reports that time instead of
 * running anything. scripts/replay.sh writes space.h, with the file's columns and rows. */
#include "space.h"

#include <inttypes.h>
#include <math.h>
#include <speedup/workload.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { NOISE = TUNING_COUNT };

struct lookup {
    const struct speedup_case *request;
    double seconds;
};

static int compare_keys(const void *key, const void *row)
{
    return strcmp(key, ((const struct row *)row)->key);
}

static bool look_up(const struct speedup_case *request, void **state, struct speedup_error *error)
{
    char key[LONGEST_KEY + 2] = "";
    for (size_t i = 0; i < TUNING_COUNT; i++) {
        const size_t length = strlen(key);
        const struct speedup_value *value = &request->values[i];
        if (parameters[i].type == SPEEDUP_INTEGER)
            (void)snprintf(key + length, sizeof key - length, "%" PRId64 ",", value->integer);
        else
            (void)snprintf(key + length, sizeof key - length, "%s,", value->text);
    }
    const struct row *row = bsearch(key, rows, SPEEDUP_COUNT(rows), sizeof *rows, compare_keys);
    if (!row || row->seconds == 0)
        return SPEEDUP_FAIL(error,
                            row ? "it failed when the space was timed" : "the space lacks it");
    struct lookup *lookup = *state = malloc(sizeof *lookup);
    if (lookup)
        *lookup = (struct lookup){request, row->seconds};
    return lookup || SPEEDUP_FAIL(error, "out of memory");
}

static bool run(void *state, int64_t steps, struct speedup_error *error)
{
    (void)state, (void)steps, (void)error;
    return true;
}

/* Every sample gets noise of its own, log-normal by Box and Muller's method. */
static bool output(void *state, struct speedup_output *output, struct speedup_error *error)
{
    const struct lookup *lookup = state;
    uint32_t bits[2];
    if (getentropy(bits, sizeof bits) != 0)
        return SPEEDUP_FAIL(error, "there are no random numbers");
    const double normal =
        sqrt(-2 * log((bits[0] + 0.5) / 0x1p32)) * cos(2 * M_PI * bits[1] / 0x1p32);
    output->seconds = lookup->seconds * exp(lookup->request->values[NOISE].real * normal);
    output->columns[0] = speedup_real(LEAST_SECONDS / lookup->seconds);
    return true;
}

static const struct speedup_implementation replayed = {.name = "serial",
                                                       .tuning = tuning,
                                                       .open = look_up,
                                                       .run = run,
                                                       .output = output,
                                                       .close = free};
static const struct speedup_implementation *const implementations[] = {&replayed};
static const struct speedup_column columns[] = {{"fraction", SPEEDUP_REAL, .role = SPEEDUP_FACT}};

const struct speedup_workload speedup_plugin = {
    .abi = SPEEDUP_ABI,
    .size = sizeof(struct speedup_workload),
    .name = "replay",
    .parameters = parameters,
    .parameter_count = SPEEDUP_COUNT(parameters),
    .columns = columns,
    .column_count = SPEEDUP_COUNT(columns),
    .implementations = implementations,
    .implementation_count = SPEEDUP_COUNT(implementations),
};
