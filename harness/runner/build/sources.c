#include "runner/build/sources.h"

#include "base/error.h"
#include "base/file.h"
#include "base/name.h"
#include "runner/build/recipe.h"
#include "runner/command/shell_line.h"

#include <glob.h>
#include <string.h>
#include <unistd.h>

struct listing {
    const char *folder;
    file_visitor *visit;
    void *context;
    struct hash_table written; /* by the build itself */
    struct speedup_error *error;
};

static bool add_matches(struct listing *listing, const struct node *node)
{
    const char *text = "";
    if (!node_text(node, "a source", &text, listing->error))
        return false;
    struct buffer pattern = {0};
    for (const char *next = listing->folder; *text != '/' && *next; next++)
        buffer_format(&pattern, "%s%c%s", strchr("*?[{\\", *next) ? "\\" : "", *next,
                      next[1] ? "" : "/");
    buffer_add(&pattern, text);
    const size_t skipped = *text == '/' ? 0 : strlen(listing->folder) + 1;

    glob_t found = {0};
    size_t count = 0;
    bool ok = buffer_check(&pattern, listing->error) &&
              (glob(buffer_text(&pattern), GLOB_BRACE, NULL, &found) != GLOB_NOSPACE ||
               FAIL_NO_MEMORY(listing->error));
    for (size_t i = 0; ok && i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        count += file_is_regular(path, R_OK);
        ok = listing->visit(listing->context, path + skipped, path, listing->error);
    }
    globfree(&found);
    buffer_free(&pattern);
    return ok && (count > 0 || NODE_FAIL(node, listing->error, "sources: no file in %s matches %s",
                                         listing->folder, text));
}

static bool is_source(const char *word)
{
    static const char *const extensions[] = {".c",   ".h", ".cc", ".cpp", ".cxx", ".hpp", ".cu",
                                             ".hip", ".f", ".F",  ".f90", ".F90", ".rs",  ".sh"};
    const char *dot = strrchr(word, '.');
    return dot && name_find(dot, extensions, SPEEDUP_COUNT(extensions)) >= 0;
}

static bool add_word(struct listing *listing, const char *word, bool is_written)
{
    size_t number = 0;
    if (!is_source(word) || hash_table_find(&listing->written, word, strlen(word), &number))
        return true;
    if (is_written)
        return hash_table_intern(&listing->written, word, listing->error) != NULL;
    const char *path = path_join(&listing->written.arena, listing->folder, word, listing->error);
    return path && listing->visit(listing->context, word, path, listing->error);
}

/* Any argument may be a line for a shell. */
static bool add_step(struct listing *listing, const struct node *step)
{
    struct buffer word = {0};
    bool follows_o = false;
    bool ok = true;
    for (size_t i = 0; ok && i < step->count; i++) {
        struct shell_line line = {.next = step->items[i].text};
        for (enum shell_word kind = SHELL_END; ok && (kind = shell_line_next(&line, &word));) {
            ok = buffer_check(&word, listing->error) &&
                 add_word(listing, buffer_text(&word), follows_o || kind == SHELL_REDIRECTED);
            follows_o = strcmp(buffer_text(&word), "-o") == 0;
        }
    }
    buffer_free(&word);
    return ok;
}

static bool add_recipe(struct listing *listing, const struct node *recipe)
{
    for (size_t i = 0; recipe && i < recipe_step_count(recipe); i++)
        if (!add_step(listing, recipe_step(recipe, i)))
            return false;
    return true;
}

bool sources_list(const struct config *config, file_visitor *visit, void *context,
                  struct speedup_error *error)
{
    struct listing listing = {config->folder, visit, context, .error = error};
    const struct node *sources = node_find(&config->root, SOURCES_KEY);
    const struct node *map = node_find(&config->root, "implementations");
    const bool has_programs = map && map->kind == NODE_MAP;
    bool ok = true;
    for (size_t i = 0; ok && i < node_length(sources); i++)
        ok = add_matches(&listing, node_item(sources, i));
    for (size_t i = 0; ok && !sources && i < (has_programs ? map->count : 1); i++)
        ok = add_recipe(&listing, recipe_find(config, has_programs ? map->items[i].key : NULL));
    hash_table_free(&listing.written);
    return ok;
}
