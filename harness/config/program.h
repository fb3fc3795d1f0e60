/* How to build and start one of the user's programs. Texts may hold placeholders such as {n}, which
 * the runner checks and fills in. */
#ifndef CONFIG_PROGRAM_H
#define CONFIG_PROGRAM_H

#include "config/node.h"
#include "model/status.h"

enum { EXIT_STATUS_COUNT = 256 };

/* A key that the implementation lacks has the value of the top-level one, or else NULL. */
struct program_config {
    const char *name;        /* of the implementation; NULL for the top-level keys */
    const struct node *node; /* its entry */

    /* These three lists are never empty. */
    const struct node *run, *before; /* arguments */
    const struct node *build;        /* steps, each a list of arguments */

    const struct node *environment;        /* a map */
    const struct node *input;              /* the file for stdin */
    const struct node *processors, *nodes; /* expressions */
    const struct node *time, *check;
    const struct node *metrics; /* only its own, which add to the top-level ones */
    const struct node *exit;
    enum status exits[EXIT_STATUS_COUNT]; /* what each exit status means */
};

struct config;

/* Fills in config->programs, and completes config->shared. */
bool programs_read(struct config *config, bool has_programs, struct speedup_error *error);

/* Whether a text has {name} or {name...}, other than as ${name} or {{name}}. */
bool text_has_placeholder(const char *text, const char *name);

/* The same for any text in or below a node, which may be NULL. */
bool node_has_placeholder(const struct node *node, const char *name);

#endif
