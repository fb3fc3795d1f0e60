/* The entries of a config's `claims`: findings, written as bounds on a measure. */
#ifndef CONFIG_CLAIM_H
#define CONFIG_CLAIM_H

#include "config/config.h"

/* The one key of `over` that is no parameter. */
#define CLAIM_EXPERIMENT_KEY "experiment"

struct claim {
    const struct node *node;
    const char *name, *says;
    const struct node *of, *over;  /* maps from parameters to patterns; either may be NULL */
    const struct node *where;      /* a condition, or NULL */
    const struct node *measure;    /* NULL for the speedup */
    double at_least, at_most;      /* infinite where there is no bound */
    const struct node *experiment; /* that `over` names, or NULL */
};

/* Reads entry number `index` of config->claims. Call it in order, from 0. */
bool config_read_claim(const struct config *config, size_t index, struct claim *claim,
                       struct speedup_error *error);

#endif
