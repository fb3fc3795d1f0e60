/* The live view. */
#ifndef LIFE_VIEW_WINDOW_H
#define LIFE_VIEW_WINDOW_H

#include "life/view/simulation.h"

/* Shows a started simulation until the user closes the window. */
bool window_show(struct simulation *simulation, const struct view_options *options,
                 struct speedup_error *error);

#endif
