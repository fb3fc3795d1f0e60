#include "report/commands.h"

static void add_word(struct buffer *lines, const char *before, const struct node *node)
{
    const char *text = node->text ? node->text : "";
    buffer_add(lines, before);
    words_quote(&text, 1, lines);
}

static void add_words(struct buffer *lines, const struct node *list)
{
    for (size_t i = 0; i < node_length(list); i++)
        add_word(lines, " ", node_item(list, i));
}

/* No text of the config's may start a line of its own. */
static void end_line(struct buffer *lines, size_t start)
{
    for (size_t i = start; i < lines->length; i++)
        if ((unsigned char)lines->data[i] < ' ')
            lines->data[i] = '?';
    buffer_add_char(lines, '\n');
}

/* `program` gives the environment and the input, unless it is NULL. */
static void add_command(struct buffer *lines, const char *owner, const char *purpose,
                        const struct node *arguments, const struct program_config *program)
{
    const size_t start = lines->length;
    buffer_format(lines, "%s%s%s:", purpose, owner ? " " : "", owner ? owner : "");
    const struct node *variables = program ? program->environment : NULL;
    for (size_t i = 0; variables && i < variables->count; i++) {
        buffer_format(lines, " %s", variables->items[i].key);
        add_word(lines, "=", &variables->items[i]);
    }
    add_words(lines, arguments);
    if (program && program->input && arguments == program->run)
        add_word(lines, " < ", program->input);
    end_line(lines, start);
}

static void add_build(struct buffer *lines, const struct program_config *program)
{
    for (size_t i = 0; program->build && i < program->build->count; i++)
        add_command(lines, program->name, "build", &program->build->items[i], NULL);
}

static void add_kernel(struct buffer *lines, const struct program_config *program)
{
    const size_t start = lines->length;
    buffer_format(lines, "compile and call %s:", program->name);
    add_word(lines, " ", program->function);
    add_word(lines, " in ", program->source);
    if (program->compiler || program->flags)
        buffer_add(lines, ", with");
    add_words(lines, program->compiler);
    add_words(lines, program->flags);
    end_line(lines, start);
}

static void add_values(struct buffer *lines, const struct node *map)
{
    for (size_t i = 0; map && i < map->count; i++)
        if (map->items[i].kind != NODE_NULL)
            add_command(lines, map->items[i].key, "with", &map->items[i], NULL);
}

void commands_describe(const struct config *config, struct buffer *lines)
{
    if (config_is_built_in(config))
        return;
    add_build(lines, &config->shared);
    if (workload_is_plugin(config->workload))
        add_command(lines, NULL, "load", config_node(config, &config->workload), NULL);
    for (size_t i = 0; i < config->program_count; i++) {
        const struct program_config *program = &config->programs[i];
        if (program->build != config->shared.build)
            add_build(lines, program);
        if (program->before)
            add_command(lines, program->name, "before", program->before, program);
        if (program->run)
            add_command(lines, program->name, "run", program->run, program);
        if (program->source && program->function)
            add_kernel(lines, program);
    }
    add_values(lines, config->params);
    add_values(lines, config->derived);
}
