#include "report/figure/drawing.h"

#include "base/width.h"
#include "report/figure/layout.h"
#include "report/text/escape.h"

#include <ctype.h>

enum { LONGEST_WORD = 24 };

/* The smallest text that publishers commonly accept. */
static const double LEAST_POINTS = 7;

/* A word that is longer than a narrow line, such as a path, may be broken. */
static void add_prose(struct buffer *text, const char *plain)
{
    while (*plain) {
        const size_t length = width_line_length(plain, LONGEST_WORD);
        escape_latex(text, plain, length);
        plain += length;
        if (*plain && *plain != ' ' && !isspace((unsigned char)plain[-1]))
            buffer_add(text, "\\allowbreak{}");
    }
}

static void add_picture(struct buffer *text, const struct figure_layout *layout)
{
    const double width = 72 * layout->width;
    buffer_format(text,
                  "  \\ifdim %.2fbp>\\linewidth\n"
                  "    \\GenericWarning{}{Warning: the text of \\speeduppicture\\space is shrunk "
                  "below %g points;\n"
                  "      set figure_width: \\the\\linewidth, and report again}\\fi\n",
                  width * LEAST_POINTS / TEXT_POINTS, LEAST_POINTS);
    buffer_format(text,
                  "  \\edef\\speedupwidth{\\ifdim %.0fbp>\\linewidth \\the\\linewidth\\else "
                  "%.0fbp\\fi}%%\n"
                  "  \\includegraphics[width=\\speedupwidth, height=0.85\\textheight, "
                  "keepaspectratio",
                  width, width);
    /* The title and notes are set in the paper's own type instead. */
    if (layout->head + layout->foot > 0)
        buffer_format(text, ",\n    trim=0 %.0f 0 %.0f, clip", 72 * layout->foot,
                      72 * layout->head);
    buffer_add(text, "]{\\speeduppicture}\n");
}

void latex_float(const struct chart *chart, struct buffer *text)
{
    struct figure_layout layout;
    layout_chart(&layout, chart);
    buffer_add(text, LATEX_FLOAT_FIRST_LINE "% \\input it where graphicx is loaded.\n");
    escape_latex_macros(text);
    buffer_format(text,
                  "%% The picture lies beside this file.\n"
                  "\\edef\\speeduppicture{\\ifdefined\\CurrentFilePath\n"
                  "  \\ifx\\CurrentFilePath\\empty\\else\\CurrentFilePath/\\fi\\fi %s.pdf}%%\n"
                  "\\def\\speedupfigure{\\centering\n",
                  chart->name);
    add_picture(text, &layout);
    buffer_add(text, "  \\caption{");
    add_prose(text, chart->title);
    buffer_add_char(text, '}');
    escape_latex_label(text, "fig", chart->experiment, chart->name);
    buffer_add(text, "\n  \\par\\smallskip{\\footnotesize\\raggedright ");
    add_prose(text, chart->notes);
    buffer_format(
        text,
        "\\par}}%%\n"
        "%% It spans the page if a column would shrink its text below %g points.\n"
        "\\ifdim %.2fbp>\\ifdim\\columnwidth<\\textwidth \\columnwidth\\else\\maxdimen\\fi\n"
        "  \\begin{figure*}[!tp]\\speedupfigure\\end{figure*}%%\n"
        "\\else\n"
        "  \\begin{figure}[!htbp]\\speedupfigure\\end{figure}%%\n"
        "\\fi\n",
        LEAST_POINTS, 72 * layout.width * LEAST_POINTS / TEXT_POINTS);
}
