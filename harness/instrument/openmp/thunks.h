/* Stand-ins for the functions that GCC outlines from regions and tasks.
 *
 * Each outlined function gets a thunk of its own, which knows it by number. So the argument block,
 * which libgomp copies and writes into, stays as the program made it. */
#ifndef INSTRUMENT_OPENMP_THUNKS_H
#define INSTRUMENT_OPENMP_THUNKS_H

typedef void outlined_function(void *data);

/* NULL if none is left. */
outlined_function *thunk_for_region(outlined_function *function);
outlined_function *thunk_for_task(outlined_function *function);

/* What the thunks call. */
void run_region(outlined_function *function, void *data);
void run_task(outlined_function *function, void *data);

#endif
