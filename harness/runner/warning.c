#include "runner/warning.h"

#include "model/cell.h"

bool warning_is_due(const struct runner *runner, const struct repetition *repetition,
                    enum warning_kind kind)
{
    return !(runner->warned[repetition->implementation] & 1U << kind);
}

void warning_add(struct runner *runner, const struct repetition *repetition, enum warning_kind kind,
                 const char *format, ...)
{
    if (!warning_is_due(runner, repetition, kind))
        return;
    runner->warned[repetition->implementation] |= 1U << kind;
    const size_t start = runner->warnings.length;
    va_list arguments;
    va_start(arguments, format);
    buffer_vformat(&runner->warnings, format, arguments);
    va_end(arguments);
    text_flatten(&runner->warnings, start);
    buffer_add_char(&runner->warnings, '\n');
}
