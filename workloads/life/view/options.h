/* The viewer's command line. Values go through the config reader, so both accept the same. */
#ifndef LIFE_VIEW_OPTIONS_H
#define LIFE_VIEW_OPTIONS_H

#include "config/config.h"

struct view_options {
    bool wants_help, prints, starts_paused;
    const char **save_paths;
    size_t save_count;

    const struct speedup_implementation *implementation;
    struct speedup_value values[SPEEDUP_MAX_PARAMETERS]; /* follows life_parameters */
    struct speedup_value threads;
    bool has_generation_limit; /* `generations` was given */
    struct config config;      /* holds the seed */
    struct arena arena;
};

extern const char view_usage[];

/* Call view_options_free whatever the result. */
bool view_options_read(int count, char **arguments, struct view_options *options,
                       struct speedup_error *error);

void view_options_free(struct view_options *options);

#endif
