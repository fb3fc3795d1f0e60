/* Files that are built into the program, so that it needs none beside it: their lines, then NULL.
 * report/meson.build makes the definitions. */
#ifndef REPORT_TEXT_EMBEDDED_H
#define REPORT_TEXT_EMBEDDED_H

extern const char *const embedded_style_gp[], *const embedded_report_css[];
extern const char *const embedded_fit_tex[], *const embedded_values_tex[];
extern const char *const embedded_float_tex[], *const embedded_bare_tex[];

#endif
