/* Graphics libraries are loaded at run time, so that the programs start on a node without them.
 *
 * A module lists the functions that it uses in a macro LIST(X), and gets a table of pointers with
 * the same names and types:
 *
 *     struct table { LIST(SYMBOL_POINTER) };
 *     static const char *const names[] = {LIST(SYMBOL_NAME) NULL};
 */
#ifndef LIFE_RENDER_SYMBOLS_H
#define LIFE_RENDER_SYMBOLS_H

#include <speedup/workload.h>

#define SYMBOL_POINTER(function) __typeof__(function) *(function);
#define SYMBOL_NAME(function) #function,

typedef void symbol_function(void);
typedef symbol_function *symbol_finder(const char *name);

/* Each fills the table, or skips. A library stays loaded. */
bool symbols_from_library(const char *file, const char *const *names, void *table,
                          struct speedup_error *error);
bool symbols_from_driver(symbol_finder *find, const char *const *names, void *table,
                         struct speedup_error *error);

#endif
