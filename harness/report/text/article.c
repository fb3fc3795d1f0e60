#include "report/text/article.h"

#include "base/file.h"
#include "base/terminal.h"
#include "report/text/escape.h"

#include <string.h>

static const char *const environments[] = {NULL, "itemize", "flushleft"};

static void enter(struct article *article, enum article_block block)
{
    if (block != article->block && environments[article->block])
        buffer_format(&article->latex, "\\end{%s}\n", environments[article->block]);
    if (block != article->block || block == ARTICLE_PARAGRAPH) {
        buffer_add_char(&article->markdown, '\n');
        buffer_add_char(&article->latex, '\n');
    }
    if (block != article->block && environments[block])
        buffer_format(&article->latex, "\\begin{%s}%s\n", environments[block],
                      block == ARTICLE_CODE ? "\\ttfamily\\small" : "\\raggedright");
    article->block = block;
}

void article_title(struct article *article, const char *title)
{
    escape_markdown(&article->markdown, "# ", title, "\n");
    escape_latex_opening(&article->latex, "", "");
    escape_latex_macros(&article->latex);
    buffer_add(&article->latex, "\\section*{");
    escape_latex_breakable(&article->latex, title);
    buffer_add(&article->latex, "}\n");
}

void article_heading(struct article *article, const char *heading)
{
    enter(article, ARTICLE_PARAGRAPH);
    escape_markdown(&article->markdown, "## ", heading, "\n");
    buffer_add(&article->latex, "\\subsection*{");
    escape_latex_breakable(&article->latex, heading);
    buffer_add(&article->latex, "}\n");
}

void article_add(struct article *article, enum article_block block, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&text, format, arguments);
    va_end(arguments);
    enter(article, block);
    if (block == ARTICLE_CODE) {
        buffer_add(&article->markdown, "    ");
        terminal_escape(&article->markdown, buffer_text(&text), text.length);
        buffer_add_char(&article->markdown, '\n');
    } else {
        escape_markdown(&article->markdown, block == ARTICLE_ITEM ? "- " : "", buffer_text(&text),
                        "\n");
    }
    buffer_add(&article->latex, block == ARTICLE_ITEM   ? "\\item{} "
                                : block == ARTICLE_CODE ? "\\hangindent=2em "
                                                        : "");
    escape_latex_breakable(&article->latex, buffer_text(&text));
    buffer_add(&article->latex, block == ARTICLE_CODE ? "\\par\n" : "\n");
    article->markdown.failed |= text.failed;
    buffer_free(&text);
}

bool article_finish(struct article *article, const char *stem, struct speedup_error *error)
{
    enter(article, ARTICLE_PARAGRAPH);
    buffer_truncate(&article->markdown, article->markdown.length - (article->markdown.length > 0));
    buffer_add(&article->latex, "\\speedupend\n");
    return file_write(path_format("%s.md", stem).text, &article->markdown, error) &&
           file_write(path_format("%s.tex", stem).text, &article->latex, error);
}

void article_free(struct article *article)
{
    buffer_free(&article->markdown);
    buffer_free(&article->latex);
}
