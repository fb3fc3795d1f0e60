/* The words of a command line for a shell, as far as they can be told without running it. */
#ifndef RUNNER_SHELL_LINE_H
#define RUNNER_SHELL_LINE_H

#include "base/buffer.h"

enum shell_word {
    SHELL_END,
    SHELL_COMMAND, /* the first word of a command, after any assignments and words such as `then` */
    SHELL_ARGUMENT,
    SHELL_REDIRECTED, /* the file after < or > */
};

struct shell_line {
    const char *next;
    bool is_within_command;
};

/* Replaces `word` with the next one, without its quotes. Variables stay as they are written. */
enum shell_word shell_line_next(struct shell_line *line, struct buffer *word);

#endif
