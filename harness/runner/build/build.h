/* One build: the steps of a config's `build`, with values for the parameters that they name. This
 * header joins the inner parts of the folder; the rest of the harness calls builder.h. */
#ifndef RUNNER_BUILD_BUILD_H
#define RUNNER_BUILD_BUILD_H

#include "base/hash_table.h"
#include "results/builds.h"
#include "runner/operations.h"

struct build {
    const struct node *steps;
    struct stored_build record;
    const char *log;    /* relative to the experiment's folder */
    const char *folder; /* {build} */
    const char *cause;  /* why its cases cannot run, or NULL */
    bool is_misfit;     /* that cause is a mistake in the config, and names its line */

    struct buffer output; /* until the log has been written */
    uint64_t outside;     /* the checksum of its products that lie outside its folder */

    /* The builder's bookkeeping. */
    bool is_requested, is_made, is_kept, is_recorded;
    uint64_t last_use; /* 0 until its first use */
    uint64_t checked_after;
};

/* All the steps as one line for a shell, or NULL. */
const char *build_command_line(const struct node *steps, struct placeholders *placeholders,
                               struct arena *arena, struct speedup_error *error);

/* compilers.c: tells which compilers a build used. A zeroed struct knows of none. */
struct compilers {
    struct hash_table asked;
    struct hash_table versions; /* as they print them */
    struct hash_table marks;    /* that they left in the programs */
};

/* By its name, also in forms such as gcc-13, x86_64-linux-gnu-gcc and mpicc.mpich. */
bool compiler_is_known(const char *word);

/* Runs each compiler that a step names with --version, in `folder`. It looks in the arguments, and
 * at the first word of each line of output, where make echoes its commands. */
bool compilers_find_in_step(struct compilers *compilers, const char *const *arguments,
                            const char *output, const char *folder, struct speedup_error *error);

/* Finds the marks in an ELF file's .comment section. */
bool compilers_find_in_program(struct compilers *compilers, const char *bytes, size_t length,
                               struct speedup_error *error);

/* For a compiler that is a library. */
bool compilers_add(struct compilers *compilers, const char *version, struct speedup_error *error);

/* Marks count only if no compiler was named: libc's start-up files bear the system compiler's. */
const char *compilers_describe(struct arena *arena, const struct compilers *compilers,
                               struct speedup_error *error);

void compilers_free(struct compilers *compilers);

/* What came of making a build. It holds no pointer, so that a fork can hand it back. */
struct build_outcome {
    bool has_failed, is_misfit;
    struct speedup_error cause;
    char compiler[2048];
    double seconds;
    uint64_t code, program, outside; /* see products_checksum */
};

/* A build while it is made, with the runner's placeholders. */
struct build_job {
    struct runner *runner;
    struct build *build;
    struct build_outcome *outcome;
    struct watchdog watchdog;
    struct compilers compilers;
    uint64_t
        source_digest; /* if not 0, it says in place of the products whether two are the same */
};

/* Fills in a zeroed outcome, and the build's `output`. This and the next function are false only if
 * the driver cannot go on, or was interrupted. */
bool build_make(struct runner *runner, struct build *build, struct build_outcome *outcome,
                struct speedup_error *error);

/* Runs one program in the config's folder, on all CPUs, for `seconds` or with 0 for as long as it
 * takes. */
bool build_run_step(struct build_job *job, const char *const *arguments, double seconds,
                    struct speedup_error *error);

/* Takes the outcome into the build and its row of builds.csv, with texts in `arena`. */
bool build_adopt(struct build *build, const struct build_outcome *outcome, struct arena *arena,
                 struct speedup_error *error);

/* batch.c: makes builds, each with the values of a repetition that needs it. */
struct build_request {
    struct build *build;
    struct repetition repetition;
};

/* Gives the runner's placeholders the values of a repetition. */
void build_bind(struct runner *runner, const struct repetition *repetition);

/* Makes and adopts them all, `jobs` at a time. */
bool batch_make(struct runner *runner, const struct build_request *requests, size_t count,
                size_t jobs, struct arena *arena, struct speedup_error *error);

/* products.c: sums up what a build has made, and looks in it for the marks of compilers. `code` is
 * of its executables and the files that its cases name. `program` is the same unless it has no
 * executables, as with Java's classes: then any file in its folder may be the program. */
bool products_checksum(struct build_job *job, struct speedup_error *error);

/* Sets the build's `cause` if its products outside its folder have changed since. */
bool products_verify(struct runner *runner, struct build *build, struct speedup_error *error);

/* flag_lists.c: refuses several flags in one argument of a compiler, which would take
 * "-DNDEBUG -O3" for one definition, and build without optimising. */
bool flag_lists_refuse(const struct node *steps, struct placeholders *placeholders,
                       struct speedup_error *error);

/* The same under all the values that the config lists. Derived ones are not yet known. */
bool flag_lists_refuse_listed(const struct runner *runner, const struct node *steps,
                              struct speedup_error *error);

/* sources.c: adds the files that `sources` matches, or without that key those the steps name. */
bool sources_list(const struct runner *runner, struct file_list *files,
                  struct speedup_error *error);

/* Adds the files that one entry of `sources` matches. Fails if there are none. */
bool sources_match(const struct node *node, const char *folder, struct file_list *files,
                   struct speedup_error *error);

#endif
