#include "report/figure/font.h"

#include <string.h>

#define ELLIPSIS "…"

/* The advances of DejaVu Sans from the space to the tilde, in hundredths of its size. The fonts
 * that stand in for it are narrower. */
static const unsigned char advances[] = {
    32, 40, 46, 84, 64, 95, 78, 27, 39,  39, 50, 84, 32, 36, 32, 34, 64, 64, 64, 64, 64, 64, 64, 64,
    64, 64, 34, 34, 84, 84, 84, 53, 100, 68, 69, 70, 77, 63, 58, 77, 75, 29, 29, 66, 56, 86, 75, 79,
    60, 79, 69, 63, 61, 73, 68, 99, 69,  61, 69, 39, 34, 39, 84, 50, 50, 61, 63, 55, 63, 62, 35, 63,
    63, 28, 28, 58, 28, 97, 63, 61, 63,  63, 41, 52, 39, 63, 59, 82, 59, 59, 52, 64, 34, 64, 84};

/* A PNG's letters are rounded to whole pixels. */
static const double SLACK = 1.03;

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The whole width of a UTF-8 character is given to its first byte. */
static double width_of_byte(char byte, double points)
{
    const unsigned char code = (unsigned char)byte;
    const int advance = code <= '~'                 ? advances[code < ' ' ? 0 : code - ' ']
                        : continues_character(byte) ? 0
                        : code < 0xe0               ? 72
                                                    : 100;
    return SLACK * advance / 100 * points / 72;
}

static double width_at(const char *text, double points)
{
    double width = 0;
    for (; *text; text++)
        width += width_of_byte(*text, points);
    return width;
}

double font_width(const char *text)
{
    return width_at(text, TEXT_POINTS);
}

/* The length in bytes of the whole characters that fit. */
static size_t fitting_length(const char *text, double points, double room)
{
    size_t length = 0;
    for (; text[length]; length++) {
        room -= width_of_byte(text[length], points);
        if (room < -1e-9)
            break;
    }
    return length;
}

const char *font_shorten(struct buffer *shortened, const char *text, double points, double room)
{
    buffer_truncate(shortened, 0);
    if (!text[fitting_length(text, points, room)])
        return text;
    const double half = (room - width_at(ELLIPSIS, points)) / 2;
    buffer_add_bytes(shortened, text, fitting_length(text, points, half));
    buffer_add(shortened, ELLIPSIS);
    double rest = width_at(text, points);
    while (*text && (rest > half || continues_character(*text)))
        rest -= width_of_byte(*text++, points);
    buffer_add(shortened, text);
    return buffer_text(shortened);
}

/* A line ends at a line feed, else at the last space or character that fits. It is never empty. */
static size_t line_length(const char *text, double points, double room)
{
    size_t length = fitting_length(text, points, room);
    const char *feed = memchr(text, '\n', length + 1);
    if (feed || !text[length])
        return feed ? (size_t)(feed - text) : length;
    for (size_t space = length; space > 0; space--)
        if (text[space] == ' ')
            return space;
    while (length == 0 || continues_character(text[length]))
        length++;
    return length;
}

/* Takes the first line off a paragraph, and returns its length. The last holds all the rest. */
static size_t skip_line(struct paragraph *paragraph)
{
    const char *text = paragraph->text;
    const size_t length = --paragraph->most_lines == 0
                              ? strlen(text)
                              : line_length(text, paragraph->points, paragraph->room);
    paragraph->text += length + (text[length] == ' ' || text[length] == '\n');
    return length;
}

const char *paragraph_take_line(struct paragraph *paragraph, struct buffer *scratch)
{
    const char *text = paragraph->text;
    const size_t length = skip_line(paragraph);
    if (paragraph->most_lines == 0)
        return font_shorten(scratch, text, paragraph->points, paragraph->room);
    buffer_truncate(scratch, 0);
    buffer_add_bytes(scratch, text, length);
    return buffer_text(scratch);
}

double paragraph_height(struct paragraph paragraph)
{
    size_t lines = 0;
    for (; *paragraph.text; lines++)
        skip_line(&paragraph);
    return (double)lines * LINE_HEIGHT(paragraph.points);
}
