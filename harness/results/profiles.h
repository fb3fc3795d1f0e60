/* profiles.csv: what the runs of `explain` showed. Each profile has a row of the kind `run`, and
 * after it a row for each of its sites. */
#ifndef RESULTS_PROFILES_H
#define RESULTS_PROFILES_H

#include "model/profile.h"
#include "results/samples.h"

struct case_profiles {
    struct profile *items;
    size_t count;
};

/* Call profiles_free whatever the result of filling it. */
struct stored_profiles {
    const struct samples *samples;
    struct case_profiles *cases; /* numbered as those of `samples`; NULL without a file */
    struct hash_table texts;     /* whose arena holds the rest too */
};

/* An experiment's folder may have none, or the user's own file of that name. Rows of cases that
 * `samples` lacks are left out. The other two read a file that must be ours, and its bytes. */
bool profiles_read(const char *folder, const struct samples *samples,
                   struct stored_profiles *profiles, struct speedup_error *error);
bool profiles_load(const char *path, const struct samples *samples,
                   struct stored_profiles *profiles, struct speedup_error *error);
bool profiles_parse(struct buffer *bytes, const char *name, const struct samples *samples,
                    struct stored_profiles *profiles, struct speedup_error *error);

/* Of one of the cases of `profiles->samples`. */
static inline struct case_profiles profiles_of(const struct stored_profiles *profiles,
                                               const struct stored_case *stored)
{
    return profiles->cases ? profiles->cases[stored - profiles->samples->cases]
                           : (struct case_profiles){0};
}

void profiles_free(struct stored_profiles *profiles);

void profiles_format_header(const struct schema *schema, struct buffer *text);

/* Adds one profile's rows. A case may have one profile for each round and number of copies. */
void profiles_format(const struct schema *schema, const struct stored_case *stored,
                     const struct profile *profile, struct buffer *rows);

/* Adds such rows to the folder's file: all of them, or none if the process is killed. */
bool profiles_append(const char *folder, const struct schema *schema, const struct buffer *rows,
                     struct speedup_error *error);

#endif
