/* What a result folder says about the user's code that an experiment measured. */
#ifndef ANALYSIS_STORED_CODE_H
#define ANALYSIS_STORED_CODE_H

#include "analysis/stored.h"

enum code_likeness {
    CODE_UNLIKE,    /* or not known */
    CODE_IDENTICAL, /* the same commands ran the same programs and scripts, byte for byte */
    CODE_SHARED,    /* `ab` had two builds write the same files, so one build ran on both sides */
};

bool stored_code_compare(const struct stored_experiment *first,
                         const struct stored_experiment *other, enum code_likeness *likeness,
                         struct speedup_error *error);

#endif
