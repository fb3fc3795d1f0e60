#include "runner/output/lines.h"

#include <ctype.h>
#include <string.h>

enum { LARGEST_PARAMETER = 1000 };

static int stand_in_for(char final, int parameter)
{
    if (final == 'C' || (final == 'G' && parameter > 1))
        return ' ';
    if (final == 'B' || final == 'E')
        return '\n';
    return strchr("ADFGHfu", final) ? '\r' : NOT_SHOWN;
}

static int take_after_escape(struct escapes *escapes, char byte)
{
    escapes->parameter = 0;
    if (byte == '[')
        escapes->state = IN_CONTROL_SEQUENCE;
    else if (strchr("]PX^_", byte))
        escapes->state = IN_STRING;
    else
        escapes->state = byte >= ' ' && byte < '0' ? IN_SHORT_SEQUENCE : IN_TEXT;
    return byte == '8' ? '\r' : NOT_SHOWN; /* back to where the cursor was saved */
}

static int take_control(struct escapes *escapes, char byte)
{
    if (isdigit((unsigned char)byte) && escapes->parameter < LARGEST_PARAMETER)
        escapes->parameter = 10 * escapes->parameter + byte - '0';
    if (byte >= ' ' && byte < '@')
        return NOT_SHOWN;
    escapes->state = IN_TEXT;
    return stand_in_for(byte, escapes->parameter);
}

int escapes_take(struct escapes *escapes, char byte)
{
    if (byte == '\n' || byte == '\r' || byte == '\0') {
        escapes->state = IN_TEXT;
        return byte;
    }
    if (byte == ESCAPE)
        escapes->state = AFTER_ESCAPE;
    else if (escapes->state == AFTER_ESCAPE)
        return take_after_escape(escapes, byte);
    else if (escapes->state == IN_CONTROL_SEQUENCE)
        return take_control(escapes, byte);
    else if (escapes->state == IN_STRING ? byte == '\a' : byte < ' ' || byte >= '0')
        escapes->state = IN_TEXT;
    return NOT_SHOWN;
}
