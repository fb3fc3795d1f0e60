/* A config is refused with a message, or it can be planned, and written out to be read again. */
#include "analysis/claim.h"
#include "base/encoding.h"
#include "builtin.h"
#include "plan/design.h"
#include "plan/plan.h"
#include "runner/plugin/plugin.h"
#include "target.h"

/* Larger sweeps only repeat the same code, slowly. */
enum { MOST_CASES_PLANNED = 200 };

static const char path[] = "/fuzzed.yaml";

static void check_round_trip(struct config *config)
{
    struct speedup_error error;
    struct buffer text = {0};
    struct config again;
    const struct config_defaults settled = {.baseline = config->baseline};
    PROMISE(config_format(config, &settled, &text, &error));
    PROMISE(config_parse(buffer_text(&text), path, 0, NULL, &again, &error));
    PROMISE(strcmp(config->name, again.name) == 0 && config->seed == again.seed);
    config_free(&again);
    buffer_free(&text);
}

static bool plan(const char *text, struct design *design, struct speedup_error *error)
{
    static const struct machine machine = {
        .topology = {.cores = 4, .hardware_threads = 8, .allowed_count = 8},
        .usable_cpus = 8,
        .memory_bytes = 16e9,
        .devices = {{1, .items = {{.processors = 8704, .memory_bytes = 10e9}}}},
    };
    if (!design_open(design, text, path, 0, NULL, NULL, builtin_workloads, error))
        return false;
    PROMISE(design->problem_count > 0 && design->baseline);
    struct claim claim;
    for (size_t i = 0; i < node_length(design->config.claims); i++)
        if (!config_read_claim(&design->config, i, &claim, error) ||
            !claim_check(&claim, &design->schema, &design->schema, error))
            return false;
    return design->problem_count * design->cases_per_problem > MOST_CASES_PLANNED ||
           plan_survey(design, &machine, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct speedup_error error = {0};
    struct buffer text = {0};
    buffer_add_bytes(&text, data, size);
    struct design *design = calloc(1, sizeof *design);
    PROMISE(design);

    struct config config = {0};
    bool ok = encoding_normalise(&text, path, &error) &&
              config_parse(buffer_text(&text), path, 0, NULL, &config, &error);
    if (ok) {
        check_round_trip(&config);
        /* A plug-in would run a stranger's code. */
        ok = workload_is_plugin(config.workload) || plan(buffer_text(&text), design, &error);
    }
    PROMISE(ok || strstr(error.message, path));
    config_free(&config);
    design_free(design);
    free(design);
    buffer_free(&text);
    return 0;
}
