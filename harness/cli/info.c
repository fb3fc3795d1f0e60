#include "cli/subcommand.h"
#include "machine/describe.h"
#include "runner/noise/monitor.h"

static enum exit_status run(struct arguments *arguments, struct speedup_error *error)
{
    struct machine *machine = arena_array(&arguments->arena, 1, sizeof *machine, error);
    struct provenance provenance = {0};
    struct buffer noise = {0};
    bool ok = machine && machine_read(machine, error) &&
              machine_describe(machine, NULL, &provenance, error);
    for (size_t i = 0; ok && i < provenance.count; i++)
        if (*provenance.entries[i].value)
            (void)printf("%-20s %s\n", provenance.entries[i].key, provenance.entries[i].value);
    (void)fflush(stdout); /* the survey takes a second */
    ok = ok && noise_describe(machine, &noise, error);
    if (ok && noise.length > 0)
        (void)printf("%-20s %s\n", "disturbance", buffer_text(&noise));
    buffer_free(&noise);
    provenance_free(&provenance);
    return ok ? EXIT_OK : EXIT_FAILED;
}

const struct subcommand info_subcommand = {
    .name = "info",
    .usage = "info",
    .summary = "Describe this machine and this build, and say how quiet the machine is",
    .run = run,
};
