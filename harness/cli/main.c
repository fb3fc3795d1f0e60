#include "base/error.h"
#include "base/name.h"
#include "build_settings.h"
#include "builtin.h"
#include "cli/subcommand.h"
#include "machine/affinity.h"
#include "machine/device.h"
#include "runner/kernel/kernel.h"
#include "runner/plugin/plugin.h"
#include "runner/process/trampoline.h"
#include "runner/process/watchdog.h"
#include "runner/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const struct subcommand *const subcommands[] = {
    &run_subcommand,    &plan_subcommand,   &report_subcommand,    &compare_subcommand,
    &ab_subcommand,     &pack_subcommand,   &reproduce_subcommand, &merge_subcommand,
    &import_subcommand, &submit_subcommand, &list_subcommand,      &info_subcommand,
    &init_subcommand,   &view_subcommand,
};

static void print_overview(FILE *stream)
{
    (void)fputs("usage: speedup COMMAND [ARGUMENT]...\n\n"
                "Times parallel programs, checks their answers, and writes speedup reports.\n"
                "To measure your own, start with 'speedup run -- ./program ARGUMENTS'.\n\n",
                stream);
    for (size_t i = 0; i < SPEEDUP_COUNT(subcommands); i++)
        (void)fprintf(stream, "  %-11s%s\n", subcommands[i]->name, subcommands[i]->summary);
    (void)fputs(
        "\nFor options, see 'speedup COMMAND --help'; for the release, 'speedup --version'.\n",
        stream);
}

/* A closed standard stream would give its number to a result file, and get our messages. */
static bool prepare_driver(struct speedup_error *error)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDWR) != stream)
            return FAIL_ERRNO(error, "cannot open /dev/null");
    /* A failed write is an error to report, not a reason to die. Children must be waited for. */
    if (signal(SIGPIPE, SIG_IGN) == SIG_ERR || signal(SIGXFSZ, SIG_IGN) == SIG_ERR ||
        signal(SIGCHLD, SIG_DFL) == SIG_ERR)
        return FAIL_ERRNO(error, "cannot set up signals");
    return affinity_restore(error);
}

static enum exit_status run_named(struct arguments *arguments, struct speedup_error *error)
{
    const char *names[SPEEDUP_COUNT(subcommands)];
    for (size_t i = 0; i < SPEEDUP_COUNT(subcommands); i++)
        names[i] = subcommands[i]->name;
    size_t index = 0;
    bool wants_help = false;
    if (!name_require("command", arguments->all.items[1], names, SPEEDUP_COUNT(names), &index,
                      error) ||
        !subcommand_parse(subcommands[index], arguments, &wants_help, error))
        return EXIT_BAD_INPUT;
    if (wants_help) {
        subcommand_print_help(subcommands[index]);
        return EXIT_OK;
    }
    return prepare_driver(error) ? subcommands[index]->run(arguments, error) : EXIT_FAILED;
}

static enum exit_status dispatch(struct arguments *arguments, struct speedup_error *error)
{
    static const char *const help[] = {"--help", "-h", "help"};
    const size_t count = arguments->all.count;
    if (count < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const char *first = arguments->all.items[1];
    if (strcmp(first, PLUGIN_WORKER_COMMAND) == 0 && count == 3) {
        struct speedup_workload workload;
        return loader_find(builtin_workloads, arguments->all.items[2], &workload, error) &&
                       plugin_serve(&workload, error)
                   ? EXIT_OK
                   : EXIT_FAILED;
    }
    if (strcmp(first, KERNEL_WORKER_COMMAND) == 0)
        return kernel_serve(error) ? EXIT_OK : EXIT_FAILED;
    if (strcmp(first, DEVICE_PROBE_COMMAND) == 0 && count == 3)
        return device_probe_serve(arguments->all.items[2], error) ? EXIT_OK : EXIT_FAILED;
    if (strcmp(first, WATCHDOG_COMMAND) == 0)
        return watchdog_serve(error) ? EXIT_OK : EXIT_FAILED;
    if (strcmp(first, TRAMPOLINE_COMMAND) == 0)
        return trampoline_serve(arguments->all.items + 2, error) ? EXIT_OK : EXIT_FAILED;
    if (strcmp(first, "--version") == 0) {
        (void)puts("speedup " BUILD_VERSION);
        return EXIT_OK;
    }
    if (name_find(first, help, SPEEDUP_COUNT(help)) >= 0) {
        if (count == 2) {
            print_overview(stdout);
            return EXIT_OK;
        }
        /* `help NAME` is `NAME --help`. */
        arguments->all.items[1] = arguments->all.items[2];
        arguments->all.items[2] = "--help";
        arguments->all.count = 3;
    }
    return run_named(arguments, error);
}

int main(int count, const char **words)
{
    struct arguments arguments = {.all = {words, (size_t)count}};
    struct speedup_error error = {0};
    enum exit_status status = dispatch(&arguments, &error);
    if (signals_interrupted())
        status = EXIT_INTERRUPTED;
    /* A reader that has seen enough, as `head` has, is no failure. */
    if (fflush(stdout) != 0 && errno != EPIPE && status == EXIT_OK) {
        error_from_errno(&error, "cannot write the output");
        status = EXIT_FAILED;
    }
    if (status != EXIT_OK && *error.message)
        (void)fprintf(stderr, "speedup: %s\n", error.message);
    arena_free(&arguments.arena);
    return (int)status;
}
