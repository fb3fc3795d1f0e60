/* The runner of `workload: command`, which starts the user's program for each repetition. This
 * header joins the parts of the folder; runner/output/ reads the numbers that a program prints. */
#ifndef RUNNER_COMMAND_COMMAND_H
#define RUNNER_COMMAND_COMMAND_H

#include "base/hash_table.h"
#include "config/extractor.h"
#include "runner/operations.h"
#include "runner/workload_table.h"

extern const struct runner_operations command_operations;

/* One implementation. */
struct program {
    const struct program_config *config;
    const struct backend *backend;
    struct extractors extractors;
    bool uses_scratch;
};

/* The runner's `state`. */
struct command {
    struct workload_table table; /* its implementations have names and tuning, but no functions */
    struct program *programs;
    size_t program_count;
    parameter_set named; /* the parameters that reach some program */

    struct watchdog watchdog;
    struct hash_table written; /* the paths of the output files that repetitions have written */
    int spool;                 /* a file with the numbers of the latest answer, or 0 */
};

/* ---- Before anything runs -------------------------------------------------------------------- */

/* programs.c: fills in the command from the config. */
bool command_read(struct runner *runner, struct speedup_error *error);

/* Fails if all the programs are missing. Unless it `searches_path`, one without a slash is taken to
 * exist, since the PATH may be another where the cases are run. */
bool command_require_program(const struct runner *runner, bool searches_path,
                             struct speedup_error *error);

/* columns.c: fills in the runner's `outputs`, and gives each check and metric its column. */
bool command_assign_columns(struct runner *runner, struct speedup_error *error);

/* warnings.c: adds a line for each thing that is allowed, but is probably a mistake. */
void command_add_warnings(const struct runner *runner, struct buffer *lines);

/* thread_count.c: refuses a program whose own OpenMP variables would give it another thread count
 * than the `threads` that its samples are recorded with. */
bool command_check_thread_count(const struct runner *runner, const struct program *program,
                                struct speedup_error *error);

/* files.c: the operation `list_files`. It finds programs and their scripts among the arguments. */
bool command_list_files(const struct runner *runner, const struct node *steps,
                        struct file_list *files, struct speedup_error *error);

/* Whether an argument names a short script, whose text then replaces `text`. */
bool command_read_script(const char *folder, const char *argument, struct buffer *text);

/* ---- One repetition -------------------------------------------------------------------------- */

/* A hidden file that exists while it is held, and after its holder was killed. */
struct lock_file {
    const char *path; /* NULL unless it is held */
    int descriptor;
};

/* output_file.c: a file that `from` names. It must not exist when the program starts, so that
 * nothing older can pass for it, and no other run may write it meanwhile. */
struct output_file {
    struct arena *arena;
    const char *path;
    int descriptor; /* once it is read; or 0 */

    struct lock_file beside;  /* in its folder; it also holds the number of the backup */
    struct lock_file at_home; /* in the config's, as the program may create or remove the other */

    bool is_taken;      /* by another run, which is why output_file_lock failed */
    bool is_recovered;  /* from the backup that a killed run left */
    const char *backup; /* where a file that was there already has been moved, or NULL */
};

/* `name` is the path as the config in the folder `home` gives it. Call output_file_unlock whatever
 * the result. */
bool output_file_lock(struct output_file *file, const char *home, const char *name,
                      struct speedup_error *error);
void output_file_unlock(struct output_file *file);

/* Removes the file if it is among those that this run has `written`. Any other may be somebody's
 * results, and gets a backup. */
bool output_file_clear(struct output_file *file, const struct hash_table *written,
                       struct speedup_error *error);

/* After the program, for a file that was cleared. If the program did not write it, the backup is
 * put back: `from` may have named an input. */
bool output_file_settle(struct output_file *file, struct hash_table *written,
                        struct speedup_error *error);

/* Fails if a full disk or a limit may have cut the file short. Few programs notice a failed write,
 * and two files that were cut short alike would agree. */
bool output_file_require_complete(const struct output_file *file, struct speedup_error *error);

/* workspace.c: a repetition's {scratch} folder, its input, and the files that it is to write. */
struct workspace {
    struct runner *runner; /* all texts are in its scratch */
    const struct repetition *repetition;
    const struct program *program;

    const char *scratch;                       /* or NULL */
    struct output_file files[MOST_EXTRACTORS]; /* distinct ones */
    size_t file_count, file_of[MOST_EXTRACTORS];
    size_t cleared_count; /* how many of the files have been cleared */
    int input;            /* a descriptor, or 0 */

    /* Once the program has run. */
    bool has_launcher;
    double local_cpu_seconds; /* of it and the children that it waited for */
};

/* Makes the scratch folder, and clears the way for the output files. If another run has one of
 * them, the runner `has_refused`. Call workspace_close whatever the result. */
bool workspace_open(struct workspace *workspace, struct runner *runner,
                    const struct repetition *repetition, struct speedup_error *error);

/* Opens `input`, and has the runner's transcript keep all of each stream that will be read. */
bool workspace_connect(struct workspace *workspace, struct speedup_error *error);

/* A file with all that the program wrote to an extractor's source, until workspace_close.
 * Extractors with one source get the same descriptor. */
bool workspace_source(struct workspace *workspace, size_t extractor, int *descriptor,
                      struct speedup_error *error);

bool workspace_close(struct workspace *workspace, struct speedup_error *error);

/* mpi_launcher.c: whether a program starts its ranks through mpirun, srun or the like, going by the
 * name of its back end, its arguments and the scripts that these name. */
bool mpi_launcher_is_used(const char *implementation, const struct process_options *options);

/* underused.c: whether a run that was given several threads kept about one CPU busy per rank. */
bool command_is_underused(const struct measurement *measurement, double cpu_per_rank,
                          bool has_launcher);

/* extract.c: reads the time, the answer and the metrics from what the program wrote. Sets the
 * status, and unless that is ok the cause. */
void command_extract(struct workspace *workspace, struct measurement *measurement);

#endif
