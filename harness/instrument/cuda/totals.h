/* Sums CUPTI's records, by kernel and launch shape and by direction of copy. The caller locks. */
#ifndef INSTRUMENT_CUDA_TOTALS_H
#define INSTRUMENT_CUDA_TOTALS_H

#include "instrument/cuda/cupti.h"

void totals_clear(void);

/* False if a kernel or copy could not be counted. */
bool totals_add(const union cupti_record *record);

void totals_write(void);

#endif
