/* A runner turns a config's `workload` into tables, and runs its repetitions in other processes.
 * Each kind of workload fills in one table of operations. */
#ifndef RUNNER_OPERATIONS_H
#define RUNNER_OPERATIONS_H

#include "config/config.h"
#include "config/expression.h"
#include "config/value.h"
#include "machine/machine.h"
#include "runner/child.h"
#include "runner/command/placeholder.h"
#include "runner/meters/energy.h"
#include "runner/repetition.h"

/* Serves one experiment. */
struct runner {
    const struct runner_operations *operations;
    struct config *config;
    const struct machine *machine;  /* set before anything runs */
    const struct value_list *lists; /* the same; as for the operations below */
    struct builder *builder;        /* NULL if the config builds nothing */
    const struct build *build;      /* of the latest repetition, or NULL */

    /* Set by `open`, or else by `load`. */
    const struct speedup_workload *workload;
    const struct column *outputs; /* of a workload that has no column table */
    size_t output_count;
    bool needs_folder;          /* it finds files from the config's folder */
    parameter_set inferred_set; /* parameters that a plug-in has only for its build */
    parameter_set built_set;    /* all that a plug-in's build names */
    bool is_provisional;        /* `workload` has only the parameters, until runner_load */
    void *state;

    struct transcript transcript;                 /* of the latest repetition */
    struct arena scratch;                         /* the same */
    struct buffer warnings;                       /* the same, a line each */
    unsigned warned[SPEEDUP_MAX_IMPLEMENTATIONS]; /* a bit for each warning_kind */
    unsigned workers_lost; /* when this changes, a case's warm-up may have been lost too */
    bool has_refused;      /* it stopped the run because of the user's input, not of a fault */
    struct energy energy;
};

/* How long the measured process may take; 0 for no limit. */
static inline double runner_time_limit(const struct runner *runner,
                                       const struct repetition *repetition)
{
    const double timeout = runner->config->timeout;
    const double cutoff = repetition->cutoff_seconds;
    return cutoff > 0 && (timeout == 0 || cutoff < timeout) ? cutoff : timeout;
}

static inline void runner_note_timeout(const struct runner *runner,
                                       const struct repetition *repetition,
                                       struct measurement *measurement)
{
    const double limit = runner_time_limit(runner, repetition);
    measurement->status = STATUS_TIMEOUT;
    speedup_set_error(&measurement->cause, NULL, false,
                      limit == runner->config->timeout
                          ? "killed at the timeout of %g s"
                          : "stopped after %g s, as far slower than the best so far",
                      limit);
}

/* A zeroed one is empty. Free its arena. */
struct file_list {
    struct arena arena;
    struct listed_file {
        const char *name; /* as the config has it */
        const char *path;
    } * items;
    size_t count;
};

/* `name` is as the config has it. */
typedef bool file_visitor(void *context, const char *name, const char *path,
                          struct speedup_error *error);

/* `lists` has the values of each of the workload's parameters, and then those of `threads`. */
struct runner_operations {
    /* The implementations are programs that the config names. So all of them are measured, none is
     * known to be plainer than another, and each repetition is a process of its own. */
    bool runs_programs;

    /* Its processes outlive a repetition, and keep their input and caches for the next. */
    bool has_workers;
    /* Its implementations come plainest first, and the cases of one implementation share code. */
    bool ranks_implementations;
    /* Parameters go in as the config spells them, and results come out as printed text. */
    bool passes_text;

    /* Before `open`. False also if the workload cannot be read, which `open` then explains. */
    bool (*has_parameter)(struct config *config, const char *name,
                          const struct speedup_workload *const *builtins);

    /* `close` is called whatever the result. */
    bool (*open)(struct runner *runner, const struct speedup_workload *const *builtins,
                 struct speedup_error *error);

    /* Where `open` leaves `workload` NULL: takes it from the runner's `build`, which has these
     * values. */
    bool (*load)(struct runner *runner, const struct placeholders *placeholders,
                 struct speedup_error *error);

    /* Optional. Adds a line, "warning: ...", for each likely mistake. If this process `will_run`
     * cases, what makes that impossible is an error instead. */
    bool (*check)(const struct runner *runner, const struct value_list *lists, bool will_run,
                  struct buffer *warnings, struct speedup_error *error);

    /* Visits the code that would be measured, unless it has yet to be built. */
    bool (*list_files)(const struct runner *runner, const struct value_list *lists,
                       file_visitor *visit, void *context, struct speedup_error *error);

    /* Visits the code of the cases that use one build. `placeholders` has {build}. */
    bool (*list_products)(const struct runner *runner, const struct node *recipe,
                          const struct placeholders *placeholders, file_visitor *visit,
                          void *context, struct speedup_error *error);

    /* Optional. The `cache` of a speedup_problem with these values. */
    const char *(*cache)(struct runner *runner, const struct speedup_value *values);

    /* Optional. What the config sets this variable to for a program: NAME=VALUE in `scratch`, or
     * NULL. */
    bool (*find_setting)(struct runner *runner, const struct repetition *repetition,
                         const char *name, const char **setting, struct speedup_error *error);

    /* Fills in an empty measurement, also if the case fails. False only if the driver cannot go on.
     */
    bool (*run)(struct runner *runner, const struct repetition *repetition,
                struct measurement *measurement, struct speedup_error *error);

    /* Optional. After a wrong answer: the process that gave it runs nothing else. */
    void (*retire)(struct runner *runner, const struct repetition *repetition);

    /* Ends its processes. A later repetition starts new ones. */
    void (*stop)(struct runner *runner);

    /* Optional. Frees what is not in the config's arena. */
    void (*close)(struct runner *runner);
};

#endif
