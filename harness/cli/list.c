#include "base/number.h"
#include "builtin.h"
#include "cli/configs.h"
#include "loader/loader.h"

#include <string.h>

static const char command_summary[] = "Your own programs, unmodified";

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

static void print_parameter(const struct speedup_parameter *parameter)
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
    buffer_free(&text);
}

static void print_workload(const struct speedup_workload *workload)
{
    (void)printf("%s: %s\n  implementations\n", workload->name,
                 workload->summary ? workload->summary : "a plug-in");
    for (size_t i = 0; i < workload->implementation_count; i++) {
        const struct speedup_implementation *implementation = workload->implementations[i];
        (void)printf("    %s%s%s\n", implementation->name, implementation->unavailable ? ": " : "",
                     implementation->unavailable ? implementation->unavailable : "");
    }
    (void)puts("  parameters");
    for (size_t i = 0; i < workload->parameter_count; i++)
        print_parameter(&workload->parameters[i]);
    print_parameter(&threads_parameter);
    for (size_t i = 0; i < workload->column_count; i++)
        (void)printf("%s%s%s", i == 0 ? "  columns\n    " : ", ", workload->columns[i].name,
                     i + 1 == workload->column_count ? "\n" : "");
}

static void print_command_workload(void)
{
    (void)printf("%s: %s\n  The config gives its implementations and parameters. For an example, "
                 "run 'speedup init command DIR'.\n",
                 COMMAND_WORKLOAD, command_summary);
}

static void print_everything(struct arena *arena)
{
    for (const struct speedup_workload *const *workload = builtin_workloads; *workload;
         workload++) {
        print_workload(*workload);
        (void)putchar('\n');
    }
    print_command_workload();

    struct words shipped = {0};
    struct speedup_error absent; /* a program copied on its own has none */
    if (!configs_list_shipped(arena, &shipped, &absent))
        return;
    (void)puts("\nExperiments for 'speedup run NAME':");
    for (size_t i = 0; i < shipped.count; i++)
        (void)printf("    %s\n", shipped.items[i]);
}

static enum exit_status run(struct arguments *arguments, struct speedup_error *error)
{
    const char *name = arguments->operands.count ? arguments->operands.items[0] : NULL;
    const struct speedup_workload *workload = NULL;
    if (!name)
        print_everything(&arguments->arena);
    else if (strcmp(name, COMMAND_WORKLOAD) == 0)
        print_command_workload();
    else if (loader_find(builtin_workloads, name, &workload, error))
        print_workload(workload);
    else
        return EXIT_BAD_INPUT;
    return EXIT_OK;
}

const struct subcommand list_subcommand = {
    .name = "list",
    .usage = "[WORKLOAD | PLUG-IN]",
    .summary = "Show workloads, and their parameters with defaults and ranges",
    .most_operands = 1,
    .run = run,
};
