/* A value as results spell it. */
#ifndef MODEL_CELL_H
#define MODEL_CELL_H

#include "base/buffer.h"

/* For a parameter that a program gets as text: a number such as 3.10 then keeps its zeros. */
void value_keep_spelling(enum speedup_type type, struct speedup_value *value);

/* Adds a value as its cell spells it, without quoting; nothing if it is unset. */
void value_format(enum speedup_type type, const struct speedup_value *value, struct buffer *text);

/* Makes the text from `start` on fit in a row of samples.csv: line breaks become spaces, and bytes
 * that are not UTF-8 become question marks. */
void text_flatten(struct buffer *text, size_t start);

/* Adds the name of one of the harness's columns to a CSV header: `stem` and `suffix`, with the
 * prefix if the workload has taken that name, and with as many more as keep it from repeating
 * another. */
void header_add_name(struct buffer *header, const char *stem, const char *suffix, bool is_taken);

/* Whether a config's word means this cell: the same text or number, or `auto` for an empty one. */
bool value_is_spelt(const char *cell, const char *word);

#endif
