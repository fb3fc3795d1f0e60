/* Fills in {name} in the texts of a config. Other braces are plain text, as in ${HOME} and
 * {print $1}, and {{name}} stands for {name} itself. An argument that is {name...} becomes the
 * words of the value. */
#ifndef RUNNER_PLACEHOLDER_H
#define RUNNER_PLACEHOLDER_H

#include "base/words.h"
#include "config/value.h"
#include "model/schema.h"

/* These follow the workload's parameters. One of those with the same name hides them. */
enum own_placeholder { OWN_THREADS, OWN_SEED, OWN_SCRATCH, OWN_BUILD, OWN_PLACEHOLDER_COUNT };

enum { MOST_PLACEHOLDERS = SPEEDUP_MAX_PARAMETERS + OWN_PLACEHOLDER_COUNT };

struct placeholders {
    const char *names[MOST_PLACEHOLDERS];
    const char *values[MOST_PLACEHOLDERS]; /* NULL expands to nothing */
    size_t count;
    size_t threads; /* the position of {threads}, which is the last parameter */
    char threads_text[12], seed_text[24];

    /* What the texts expanded so far have named. */
    parameter_set used;
    bool uses_scratch;
};

/* The names, without values. {build} is among them if it `has_build`, and stands for itself. */
struct placeholders placeholders_of(const struct speedup_workload *workload, bool has_build);

void placeholders_bind(struct placeholders *placeholders, const struct speedup_value *values,
                       int threads, uint64_t seed);

static inline const char **placeholders_own(struct placeholders *placeholders,
                                            enum own_placeholder which)
{
    return &placeholders->values[placeholders->threads + which];
}

/* Gives the `varied` parameters their combination number `index`, and the others their first
 * values. False past the last combination. */
bool placeholders_select(struct placeholders *placeholders, const struct value_list *lists,
                         parameter_set varied, size_t index);

/* The parameters that any text in or below a node names. The node may be NULL. */
parameter_set placeholders_named_by(const struct placeholders *placeholders,
                                    const struct node *node);

/* The node's text with its values, or NULL. An unknown name in braces is refused. */
const char *placeholders_expand(struct placeholders *placeholders, const struct node *node,
                                struct arena *arena, struct speedup_error *error);

/* The same for a regex, in which a value matches only itself, and `unset` replaces a NULL one.
 * Intervals, and braces after a backslash or within brackets, stay as they are. */
const char *placeholders_expand_regex(struct placeholders *placeholders, const char *regex,
                                      const char *unset, struct arena *arena,
                                      struct speedup_error *error);

/* Adds what an argument becomes: one word, or for {name...} any number. */
bool placeholders_add_argument(struct placeholders *placeholders, const struct node *argument,
                               struct arena *arena, struct words *words,
                               struct speedup_error *error);

/* A list of arguments as exec takes them, or NULL. There is at least one, which may be "". */
const char **placeholders_arguments(struct placeholders *placeholders, const struct node *list,
                                    struct arena *arena, struct speedup_error *error);

/* How many letters, digits and underscores a text starts with. */
size_t word_length(const char *text);

/* Whether the argument is {name...}. */
bool placeholder_is_list(const char *argument);

/* The first braces that stay text although they seem to compute with a parameter, as {n*threads}
 * does; or NULL. */
const char *placeholders_find_formula(const struct placeholders *placeholders, const char *text);

#endif
