/* An experiment's builds. Each is made when a case first needs it, or with others shortly before.
 * The process that times the cases waits for them, so no build runs beside a case. */
#ifndef RUNNER_BUILD_BUILDER_H
#define RUNNER_BUILD_BUILDER_H

#include "runner/build/build.h"

/* How many builds stay on the disk, besides those that are kept or have yet to be used. */
enum { MOST_CACHED_BUILDS = 16 };

/* Sets the runner's `builder`, if its config has any `build`. */
bool builder_open(struct runner *runner, struct speedup_error *error);

/* Expands the steps once, which refuses unknown names and marks the others as used. */
bool builder_try_steps(const struct node *steps, struct placeholders *placeholders,
                       struct arena *arena, struct speedup_error *error);

/* Refuses `sources` that match nothing, several flags in one argument, and builds that would make
 * the same file at the same time. */
bool builder_check(const struct runner *runner, struct speedup_error *error);

/* Adds a line, "warning: ...", where builds that differ would all make the same file. */
void builder_add_warnings(const struct runner *runner, struct buffer *lines);

/* From now on, logs and builds.csv go to an experiment's folder. If that `has_samples`, a build
 * that differs from the one they came from is refused. */
bool builder_record_in(struct builder *builder, const char *folder, bool has_samples,
                       struct speedup_error *error);

/* How many builds may run at once. */
size_t builder_jobs(const struct runner *runner);

/* Notes that a repetition is to come, so that its build can be made together with others. That
 * happens when there are many, and at the latest in the next builder_provide. */
bool builder_request(struct runner *runner, const struct repetition *repetition, bool keeps,
                     struct speedup_error *error);

bool builder_has_requests(const struct runner *runner);

/* Sets the runner's `placeholders` and `build` for a repetition. A failed build has a `cause`. One
 * that it `keeps` stays until builder_clear; any other may have to be made again. */
bool builder_provide(struct runner *runner, const struct repetition *repetition, bool keeps,
                     struct speedup_error *error);

/* Makes the builds of these repetitions for a trial, and fails if one `is_misfit`. */
bool builder_refuse_misfits(struct runner *runner, const struct repetition *repetitions,
                            size_t count, struct speedup_error *error);

/* Removes the builds' folders. These last two take NULL too. */
void builder_clear(struct builder *builder);
void builder_close(struct builder *builder);

#endif
