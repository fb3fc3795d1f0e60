#include "runner/shell_line.h"

#include "base/name.h"

#include <string.h>

#define COMMAND_ENDS ";&|()`\n"
#define WORD_ENDS COMMAND_ENDS " \t<>"

static void read_word(struct shell_line *line, struct buffer *word)
{
    buffer_truncate(word, 0);
    for (char quote = '\0'; *line->next && (quote || !strchr(WORD_ENDS, *line->next));) {
        const char character = *line->next++;
        if (character == quote)
            quote = '\0';
        else if (!quote && (character == '"' || character == '\''))
            quote = character;
        else if (character == '\\' && quote != '\'' && *line->next)
            buffer_add_char(word, *line->next++);
        else
            buffer_add_char(word, character);
    }
}

static bool precedes_command(const char *word)
{
    static const char *const words[] = {"!",     "{",  "if",      "then", "elif", "else", "while",
                                        "until", "do", "command", "env",  "exec", "time"};
    return name_find(word, words, SPEEDUP_COUNT(words)) >= 0 || word[strcspn(word, "=/")] == '=';
}

enum shell_word shell_line_next(struct shell_line *line, struct buffer *word)
{
    for (bool is_redirected = false; *line->next;) {
        const char character = *line->next;
        if (character == '#') {
            line->next += strcspn(line->next, "\n");
        } else if (character == '<' || character == '>') {
            is_redirected = true;
            line->next += 1 + (line->next[1] == '&');
        } else if (strchr(WORD_ENDS, character)) {
            if (strchr(COMMAND_ENDS, character))
                line->is_within_command = is_redirected = false;
            line->next++;
        } else {
            read_word(line, word);
            if (is_redirected || line->is_within_command)
                return is_redirected ? SHELL_REDIRECTED : SHELL_ARGUMENT;
            line->is_within_command = !precedes_command(buffer_text(word));
            if (line->is_within_command)
                return SHELL_COMMAND;
        }
    }
    return SHELL_END;
}
