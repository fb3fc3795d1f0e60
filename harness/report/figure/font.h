/* How much room a figure's texts take in the font of plots/style.gp. Lengths are in inches. */
#ifndef REPORT_FIGURE_FONT_H
#define REPORT_FIGURE_FONT_H

#include "base/buffer.h"

/* In points, as in plots/style.gp. */
#define TEXT_POINTS 8.0
#define TITLE_POINTS 9.5
#define NOTE_POINTS 7.5

/* From one line to the next. */
#define LINE_HEIGHT(points) (1.2 * (points) / 72)
#define TEXT_LINE LINE_HEIGHT(TEXT_POINTS)

/* The width of one line at TEXT_POINTS. */
double font_width(const char *text);

/* The text, or a copy in `shortened` with an ellipsis in its middle, to fit `room`. */
const char *font_shorten(struct buffer *shortened, const char *text, double points, double room);

struct paragraph {
    const char *text;
    double points, room;
    size_t most_lines; /* the last is shortened to hold the rest */
};

/* Takes the first line off a paragraph and returns it. It lasts until `scratch` changes. */
const char *paragraph_take_line(struct paragraph *paragraph, struct buffer *scratch);

double paragraph_height(struct paragraph paragraph);

#endif
