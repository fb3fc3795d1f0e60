/* Numbers for people: as many digits as their uncertainty supports, in a unit that suits them. */
#ifndef REPORT_TEXT_DIGITS_H
#define REPORT_TEXT_DIGITS_H

#include "analysis/measure.h"

#define DIGITS_NONE "–"

struct digits {
    char text[96];   /* "12.34 ± 0.21 ms", or "7.52" */
    char bounds[96]; /* "[7.31, 7.73]" for an interval or a range, else "" */
    char span[96];   /* the same in a sentence, with the unit: "7.31 to 7.73 ms" */
};

struct digits digits_of(struct estimate estimate, enum quantity quantity, enum spread spread);

/* Three digits for a label in a figure: "12.3 ms", or where room is short "12ms". */
struct digits digits_label(double value, enum quantity quantity, bool is_short);

struct unit {
    double size;
    const char *symbol;
};

/* The largest unit that is not above the value, such as "ms", "kJ", or "G" for a rate. */
struct unit digits_unit(double value, enum quantity quantity);

#endif
