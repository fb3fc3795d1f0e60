/* An experiment's config file: its keys, their types and their defaults. What depends on the
 * workload is checked by the plan, so a stored config can be read without its workload. */
#ifndef CONFIG_CONFIG_H
#define CONFIG_CONFIG_H

#include "base/buffer.h"
#include "config/node.h"
#include "config/search.h"

/* The workload that a config defines for itself, out of the user's programs. */
#define COMMAND_WORKLOAD "command"

/* In inches. */
#define NARROWEST_FIGURE 1.5
#define WIDEST_FIGURE 30.0

struct config {
    struct arena arena;
    struct node root; /* for the keys that have no field below, and for lines in messages */

    const char *name;
    const char *title; /* may be NULL */
    const char *workload;
    const char *baseline;               /* NULL: the first implementation */
    const struct node *baseline_values; /* a map from parameters, which picks one case; or NULL */
    const struct node *derived;         /* a map from names to expressions, or NULL */
    bool is_weak;          /* derived parameters grow the problem with the processors */
    const char *published; /* a table of published figures, as written; may be NULL */
    const char *suite;     /* may be NULL */
    const char *folder;    /* absolute; relative paths start here */
    int64_t repeats, max_repeats, warmups;
    uint64_t seed;
    double max_seconds, timeout, duration; /* 0: none */
    double precision;                      /* per cent; 0: none */
    double figure_width;                   /* inches; 0: the usual */
    struct search_settings search;
    bool oversubscribe, energy;
    bool bare;     /* figures have no title and no notes in the picture */
    bool has_next; /* another experiment follows in the same file */
};

struct config_overrides {
    const char *const *assignments; /* each KEY=VALUE, as given to --set */
    size_t count;

    /* Optional: whether the config's workload has a parameter that `params` leaves out. */
    bool (*is_parameter)(struct config *config, const char *name,
                         const struct speedup_workload *const *builtins);
    const struct speedup_workload *const *builtins;
};

/* Reads one document, counted from 0, of the normalised text of the file at `path`. `overrides` may
 * be NULL. Call config_free whatever the result. */
bool config_parse_document(const char *text, const char *path, size_t document,
                           const struct config_overrides *overrides, struct config *config,
                           struct speedup_error *error);

/* The same for the first document of a text, and of a file. */
bool config_parse(const char *text, const char *path, const struct config_overrides *overrides,
                  struct config *config, struct speedup_error *error);
bool config_load(const char *path, const struct config_overrides *overrides, struct config *config,
                 struct speedup_error *error);

/* Whether a workload's name is the path of a shared object. */
bool workload_is_plugin(const char *name);

/* Whether its workload is part of this program, and not the user's code. */
bool config_is_built_in(const struct config *config);

/* Whether some implementation's `processors` depends on this parameter. */
bool config_sets_processors(const struct config *config, const char *parameter);

/* A key of one of a command's implementations, or else the top-level one; or NULL. */
const struct node *config_program_key(const struct config *config, const char *implementation,
                                      const char *key);

/* Whether it has `metrics`, at the top or in an implementation. */
bool config_has_metrics(const struct config *config);

/* Whether `--set NAME=` would mean the top-level key even if a parameter had that name. */
bool config_key_outranks(const char *name);

/* Refuses the keys that only another workload takes. */
bool config_refuse_foreign_keys(const struct config *config, struct speedup_error *error);

/* Sets a top-level key to a text, or removes it if that is NULL. The fields do not change. */
bool config_put(struct config *config, const char *key, const char *text,
                struct speedup_error *error);

void config_free(struct config *config);

#endif
