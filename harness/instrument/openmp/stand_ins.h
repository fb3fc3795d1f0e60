/* A program that looks for a runtime's function, by a weak symbol or dlsym, finds our wrapper even
 * if no library has the function. Then the wrapper calls a stand-in. */
#ifndef INSTRUMENT_OPENMP_STAND_INS_H
#define INSTRUMENT_OPENMP_STAND_INS_H

#include "instrument/openmp/binding.h"

/* Never NULL. */
any_function *stand_in_for(enum function function, const struct binding *binding);

#endif
