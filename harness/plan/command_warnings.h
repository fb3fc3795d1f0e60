/* What is allowed in a command's config, but is probably a mistake. */
#ifndef PLAN_COMMAND_WARNINGS_H
#define PLAN_COMMAND_WARNINGS_H

#include "plan/design.h"

/* Adds a line for each: "warning: file:line: ...". */
void command_add_warnings(const struct design *design, struct buffer *lines);

#endif
