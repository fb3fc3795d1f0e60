#include "cli/subcommand.h"
#include "machine/describe.h"

static enum exit_status run(struct arguments *arguments, struct speedup_error *error)
{
    struct machine *machine = arena_array(&arguments->arena, 1, sizeof *machine, error);
    struct provenance provenance = {0};
    const bool ok = machine && machine_read(machine, error) &&
                    machine_describe(machine, NULL, &provenance, error);
    for (size_t i = 0; ok && i < provenance.count; i++)
        if (*provenance.entries[i].value)
            (void)printf("%-20s %s\n", provenance.entries[i].key, provenance.entries[i].value);
    provenance_free(&provenance);
    return ok ? EXIT_OK : EXIT_FAILED;
}

const struct subcommand info_subcommand = {
    .name = "info",
    .usage = "info",
    .summary = "Describe this machine and this build, as results record them",
    .run = run,
};
