/* The files in plots/ as they were when the program was built: lines, then NULL. */
#ifndef REPORT_TEXT_STYLES_H
#define REPORT_TEXT_STYLES_H

extern const char *const style_gnuplot[];
extern const char *const style_css[];

#endif
