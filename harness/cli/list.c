#include "base/number.h"
#include "builtin.h"
#include "cli/common.h"
#include "model/schema.h"
#include "runner/plugin/plugin.h"

#include <string.h>

static void add_allowed_values(const struct speedup_parameter *parameter, struct buffer *text)
{
    if (parameter->minimum != 0 || parameter->maximum != 0)
        buffer_format(text, " from %s to %s", number_exact(parameter->minimum).text,
                      number_exact(parameter->maximum).text);
    for (const char *const *choice = parameter->choices; choice && *choice; choice++) {
        const char *lead = parameter->type == SPEEDUP_PATH ? ", or one of " : ": ";
        buffer_format(text, "%s%s", choice == parameter->choices ? lead : ", ", *choice);
    }
}

static bool print_parameter(const struct speedup_parameter *parameter, struct speedup_error *error)
{
    struct buffer text = {0};
    buffer_add(&text, type_names[parameter->type]);
    add_allowed_values(parameter, &text);
    if (parameter->default_value)
        buffer_format(&text, "; default %s", parameter->default_value);
    if (parameter->role == SPEEDUP_TUNING)
        buffer_add(&text, "; tuning");
    (void)printf("    %-18s %s\n", parameter->name, buffer_text(&text));
    if (parameter->help)
        (void)printf("    %-18s %s\n", "", parameter->help);
    const bool ok = buffer_check(&text, error);
    buffer_free(&text);
    return ok;
}

static bool print_workload(const struct speedup_workload *workload, struct speedup_error *error)
{
    (void)printf("%s: %s\n  implementations\n", workload->name,
                 workload->summary ? workload->summary : "a plug-in");
    for (size_t i = 0; i < workload->implementation_count; i++) {
        const struct speedup_implementation *implementation = workload->implementations[i];
        const bool is_optional =
            i >= workload->implementation_count - workload->optional_implementations;
        (void)printf("    %s%s%s%s\n", implementation->name,
                     is_optional ? " (only where listed)" : "",
                     implementation->unavailable ? ": " : "",
                     implementation->unavailable ? implementation->unavailable : "");
    }
    (void)puts("  parameters");
    for (size_t i = 0; i < workload->parameter_count; i++)
        if (!print_parameter(&workload->parameters[i], error))
            return false;
    if (!print_parameter(&threads_parameter, error))
        return false;
    for (size_t i = 0; i < workload->column_count; i++)
        (void)printf("%s%s%s", i == 0 ? "  columns\n    " : ", ", workload->columns[i].name,
                     i + 1 == workload->column_count ? "\n" : "");
    return true;
}

static void print_command_workload(void)
{
    (void)puts(COMMAND_WORKLOAD ": Your own programs, unmodified\n"
                                "  The config gives its implementations and parameters.\n"
                                "  For an example, run 'speedup init command DIR'.");
}

static bool print_everything(const struct words *shipped, struct speedup_error *error)
{
    for (const struct speedup_workload *const *workload = builtin_workloads; *workload;
         workload++) {
        if (!print_workload(*workload, error))
            return false;
        (void)putchar('\n');
    }
    print_command_workload();
    if (shipped->count > 0)
        (void)puts("\nExperiments for 'speedup run NAME':");
    for (size_t i = 0; i < shipped->count; i++)
        (void)printf("    %s\n", shipped->items[i]);
    return true;
}

static enum exit_status run(struct arguments *arguments, struct speedup_error *error)
{
    const struct words shipped = configs_shipped(&arguments->arena);
    if (arguments->operands.count == 0)
        return print_everything(&shipped, error) ? EXIT_OK : EXIT_FAILED;

    const char *name = arguments->operands.items[0];
    if (strcmp(name, COMMAND_WORKLOAD) == 0) {
        print_command_workload();
        return EXIT_OK;
    }
    struct speedup_workload workload;
    if (loader_find(builtin_workloads, name, &workload, error))
        return print_workload(&workload, error) ? EXIT_OK : EXIT_FAILED;
    if (configs_is_config(name, &shipped))
        speedup_set_error(error, NULL, false,
                          "%s is a config, not a workload; 'speedup plan' shows its cases", name);
    return EXIT_BAD_INPUT;
}

const struct subcommand list_subcommand = {
    .name = "list",
    .usage = "[WORKLOAD | PLUG-IN]",
    .summary = "Show workloads with their parameters, and the experiments to run by name",
    .details = "A PLUG-IN is the path of a shared object, whose tables are also checked.",
    .most_operands = 1,
    .run = run,
};
