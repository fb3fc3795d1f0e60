#include "artifact/source_tree.h"

#include "base/error.h"
#include "base/file.h"
#include "base/name.h"
#include "base/process.h"
#include "results/format.h"
#include "runner/build/build.h"
#include "runner/shell_line.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* While one experiment is added. */
struct file_choice {
    struct source_tree *tree;
    const struct config *config;
    char results[PATH_MAX];     /* the whole result folder, without links */
    int64_t started, ended;     /* by the times of its files, in nanoseconds */
    struct hash_table verified; /* the places of the files whose checksums it has */
    struct hash_table words;    /* of its commands, but for what they write */
    struct hash_table tracked;  /* but for the results themselves */
    struct hash_table matches;  /* of `sources` */
    struct speedup_error *error;
};

bool inputs_read(const char *results, struct arena *arena, struct checksums *inputs,
                 struct speedup_error *error)
{
    return checksums_read(path_in(results, RESULTS_INPUTS_FILE).text, arena, inputs, error) &&
           checksums_read(path_in(results, RESULTS_ARGUMENTS_FILE).text, arena, inputs, error);
}

/* When a file was last written, or 0. */
static int64_t time_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0
               ? status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec
               : 0;
}

/* A path from the folder, without `.` and `..`; "" if the file lies outside, as after a link. */
static struct path place_of(const struct source_tree *tree, const char *name)
{
    const char *folder = tree->map.folder;
    const struct path path = path_in(folder, name);
    char real[PATH_MAX];
    struct path place = {0};
    if (!*folder || !realpath(path.text, real) || !path_is_within(real, folder))
        return place;
    const bool is_plain =
        path_is_within(path.text, folder) && !strstr(path.text + strlen(folder), "/..");
    size_t length = 0;
    for (const char *part = (is_plain ? path.text : real) + strlen(folder); *part;
         part += strcspn(part, "/")) {
        part += strspn(part, "/");
        const size_t size = strcspn(part, "/");
        if (size > 1 || (size == 1 && *part != '.'))
            length += (size_t)snprintf(place.text + length, sizeof place.text - length, "%s%.*s",
                                       length > 0 ? "/" : "", (int)size, part);
    }
    return place;
}

static bool list_once(struct source_tree *tree, struct checksums *list, struct checksum row,
                      struct speedup_error *error)
{
    row.file = path_map_text(&tree->map, row.file, error);
    while (row.file && list == &tree->needed && strncmp(row.file, "./", 2) == 0)
        row.file += 2;
    for (size_t i = 0; row.file && i < list->count; i++)
        if (strcmp(list->items[i].file, row.file) == 0)
            return true;
    return row.file && ARENA_APPEND(&tree->map.arena, list->items, list->count, row, error);
}

/* Copies a file, or else lists it. */
static bool take(struct file_choice *choice, const char *name)
{
    struct source_tree *tree = choice->tree;
    const struct path path = path_in(tree->map.folder, name);
    const struct path place = place_of(tree, name);
    struct checksum row = {.file = name};
    if (!file_is_regular(path.text, F_OK))
        return true;
    if (*place.text)
        return hash_table_intern(&tree->files, place.text, choice->error) != NULL;
    return checksum_of_file(path.text, &row.crc, choice->error) &&
           list_once(tree, path_is_of_system(name) ? &tree->programs : &tree->needed, row,
                     choice->error);
}

/* Whether nothing says which files are the code. A kernel's are all in inputs.csv. */
static bool lacks_a_list(const struct file_choice *choice)
{
    return *choice->tree->map.folder && choice->tree->tracked.count == 0 &&
           !choice->config->sources && choice->config->kind != WORKLOAD_KERNEL &&
           !config_is_built_in(choice->config);
}

/* ---- What the commands name ------------------------------------------------------------------ */

/* An argument is a word, and may also be a line for a shell, or --option=FILE. */
static bool add_words(struct file_choice *choice, const struct node *node)
{
    bool ok = true;
    for (size_t i = 0; node && ok && i < node->count; i++) {
        const char *before = i > 0 && node->kind == NODE_LIST ? node->items[i - 1].text : NULL;
        ok = (before && strcmp(before, "-o") == 0) || add_words(choice, &node->items[i]);
    }
    if (!ok || !node || node->kind != NODE_SCALAR)
        return ok;
    struct shell_line line = {.next = node->text};
    struct buffer word = {0};
    ok = hash_table_intern(&choice->words, node->text, choice->error);
    for (bool follows_o = false; ok && shell_line_next(&line, &word);
         follows_o = strcmp(buffer_text(&word), "-o") == 0) {
        const char *equals = strchr(buffer_text(&word), '=');
        ok = buffer_check(&word, choice->error) &&
             (follows_o ||
              hash_table_intern(&choice->words, equals ? equals + 1 : buffer_text(&word),
                                choice->error));
    }
    buffer_free(&word);
    return ok;
}

static bool list_words(struct file_choice *choice)
{
    const struct config *config = choice->config;
    bool ok = add_words(choice, config->shared.build) && add_words(choice, config->params);
    for (const struct program_config *each = config->programs;
         ok && each < config->programs + config->program_count; each++)
        ok = add_words(choice, each->build) && add_words(choice, each->before) &&
             add_words(choice, each->run) && add_words(choice, each->environment) &&
             add_words(choice, each->input) && add_words(choice, each->source);
    /* make finds these by itself. */
    static const char *const makefiles[] = {"GNUmakefile", "makefile", "Makefile"};
    for (size_t i = 0; ok && hash_table_has(&choice->words, "make") && i < SPEEDUP_COUNT(makefiles);
         i++)
        ok = hash_table_intern(&choice->words, makefiles[i], choice->error);
    return ok;
}

static bool is_object_code(const char *path)
{
    char magic[4] = "";
    FILE *file = fopen(path, "rbe");
    const bool is_read = file && fread(magic, sizeof magic, 1, file) == 1;
    if (file)
        (void)fclose(file);
    return is_read && memcmp(magic, "\177ELF", sizeof magic) == 0;
}

static bool builds_in_place(const struct config *config)
{
    bool found = config->shared.build && !node_has_placeholder(config->shared.build, "build");
    for (size_t i = 0; i < config->program_count; i++)
        found |=
            config->programs[i].build && !node_has_placeholder(config->programs[i].build, "build");
    return found;
}

/* What the run has written is no input, nor is a program that `make` found up to date. */
static bool take_if_input(struct file_choice *choice, const char *name)
{
    const struct path path = path_in(choice->tree->map.folder, name);
    const int64_t modified = time_of(path.text);
    return !file_is_regular(path.text, F_OK) ||
           (modified > choice->started && modified <= choice->ended) ||
           (builds_in_place(choice->config) && is_object_code(path.text)) || take(choice, name);
}

static bool is_hidden(const char *place)
{
    return *place == '.' || strstr(place, "/.");
}

/* As a makefile names its sources, and a source its headers: from its own folder, or the config's.
 */
static bool take_mentioned(struct file_choice *choice, const char *file)
{
    enum { LONGEST_TEXT = 1 << 20 };
    static const char separators[] = "\n\r\t \"'`()<>[]{}=:;,|&\\#";
    const int folder = (int)(path_name(file) - file);
    struct buffer text = {0};
    struct speedup_error is_no_text;
    bool ok = true;
    if (!file_read(path_in(choice->tree->map.folder, file).text, LONGEST_TEXT, &text,
                   &is_no_text) ||
        strlen(buffer_text(&text)) < text.length)
        buffer_truncate(&text, 0);
    for (const char *word = buffer_text(&text); ok && *(word += strspn(word, separators));) {
        const int length = (int)strcspn(word, separators);
        for (int start = 0; ok && start < 1 + (folder > 0); start++) {
            const struct path place = place_of(
                choice->tree, path_format("%.*s%.*s", start * folder, file, length, word).text);
            ok = !*place.text || is_hidden(place.text) || take_if_input(choice, place.text);
        }
        word += length;
    }
    buffer_free(&text);
    return ok;
}

static bool take_named(struct file_choice *choice)
{
    const struct source_tree *tree = choice->tree;
    bool ok = true;
    for (size_t i = 0; ok && i < choice->words.count; i++)
        ok = take_if_input(choice, hash_table_key(&choice->words, i));
    for (size_t i = 0; ok && lacks_a_list(choice) && i < tree->files.count; i++)
        ok = take_mentioned(choice, hash_table_key(&tree->files, i));
    return ok;
}

/* ---- What git tracks ------------------------------------------------------------------------- */

/* A link to a folder within stands for the tracked files there. */
static bool list_tracked(struct file_choice *choice)
{
    const struct source_tree *tree = choice->tree;
    const char *folder = tree->map.folder;
    bool ok = true;
    for (size_t i = 0; ok && i < tree->tracked.count; i++) {
        const char *name = tree->tracked.items[i];
        const struct path path = path_in(folder, name);
        char real[PATH_MAX];
        if (!realpath(path.text, real) ||
            (path_is_within(real, choice->results) && !path_is_within(folder, choice->results)))
            continue;
        ok = hash_table_intern(&choice->tracked, name, choice->error);
        const char *target = real + strlen(folder) + 1;
        if (!folder_exists(real) || !path_is_within(real, folder) || strcmp(real, folder) == 0)
            continue;
        for (size_t j = 0; ok && j < tree->tracked.count; j++)
            if (path_is_within(tree->tracked.items[j], target))
                ok = hash_table_intern(
                    &choice->tracked,
                    path_format("%s%s", name, tree->tracked.items[j] + strlen(target)).text,
                    choice->error);
    }
    return ok;
}

/* One that a wildcard matches and git does not track may be anything, such as a key. */
static bool take_matches(struct file_choice *choice, const struct node *pattern)
{
    struct source_tree *tree = choice->tree;
    struct file_list files = {0};
    bool ok = sources_match(pattern, tree->map.folder, &files, choice->error);
    for (size_t i = 0; ok && i < files.count; i++) {
        const char *name = files.items[i].name;
        const struct path place = place_of(tree, name);
        ok = hash_table_intern(&choice->matches, name, choice->error);
        if (tree->tracked.count == 0 || !*place.text || strcmp(name, pattern->text) == 0 ||
            hash_table_has(&choice->tracked, place.text) || hash_table_has(&choice->words, name))
            ok = ok && take(choice, name);
        else if (file_exists(files.items[i].path))
            buffer_format(&tree->warnings,
                          "warning: %s matches sources, but is left out as git does not track it\n",
                          name);
    }
    arena_free(&files.arena);
    return ok;
}

static bool take_tracked(struct file_choice *choice)
{
    const struct config *config = choice->config;
    struct source_tree *tree = choice->tree;
    bool ok = true;
    for (size_t i = 0; ok && i < node_length(config->sources); i++)
        ok = take_matches(choice, node_item(config->sources, i));
    for (size_t i = 0; ok && !config->sources && i < choice->tracked.count; i++) {
        const char *name = hash_table_key(&choice->tracked, i);
        if (!is_hidden(name))
            ok = take(choice, name);
    }
    if (lacks_a_list(choice))
        buffer_format(
            &tree->warnings,
            "warning: git tracks nothing in %s, so only the files that %s names are "
            "packed, and those that they name. To choose, list them under `sources` in %s\n",
            tree->map.folder, config->name, config->root.source);
    return ok;
}

/* ---- What the run has recorded --------------------------------------------------------------- */

static bool starts_a_command(const struct config *config, const char *name)
{
    for (size_t i = 0; i < config->program_count; i++) {
        const struct node *lists[] = {config->programs[i].run, config->programs[i].before};
        for (size_t j = 0; j < SPEEDUP_COUNT(lists); j++)
            if (lists[j] && strcmp(lists[j]->items[0].text, name) == 0)
                return true;
    }
    return false;
}

/* The system's programs may have been updated since; the appendix has what they were. */
static bool take_input(struct file_choice *choice, struct checksum input)
{
    struct source_tree *tree = choice->tree;
    struct speedup_error *error = choice->error;
    struct path path = path_in(tree->map.folder, input.file);
    struct path program;
    const bool may_be_program = !strchr(input.file, '/') && !file_exists(path.text);
    const bool is_on_path = may_be_program && process_find(input.file, program.text);
    const bool is_program =
        is_on_path || (may_be_program && starts_a_command(choice->config, input.file));
    if (is_on_path)
        path = program;
    const bool is_there = file_is_regular(path.text, F_OK);
    uint32_t crc = 0;
    if (is_there &&
        (!path_is_of_system(path.text) || path_is_within(path.text, tree->map.folder)) &&
        !(checksum_of_file(path.text, &crc, error) &&
          (crc == input.crc ||
           SPEEDUP_FAIL(error, "%s has changed since %s was measured; put it back, or run again",
                        path.text, choice->config->name))))
        return false;
    if (is_program || (path_is_of_system(input.file) && !*place_of(tree, input.file).text))
        return list_once(tree, &tree->programs, input, error);
    if (is_there)
        return hash_table_intern(&choice->verified, place_of(tree, input.file).text, error) &&
               (hash_table_has(&choice->matches, input.file) || take(choice, input.file));
    if (*tree->map.folder && path_is_within(path.text, tree->map.folder) &&
        !strstr(input.file, "../"))
        return SPEEDUP_FAIL(error, "%s is gone, and %s was measured with it", path.text,
                            choice->config->name);
    return list_once(tree, &tree->needed, input, error);
}

/* Of the files without a checksum, only the time can tell that they are not what was measured. */
static bool note_newer(struct file_choice *choice)
{
    struct source_tree *tree = choice->tree;
    bool ok = true;
    for (size_t i = 0; ok && i < tree->files.count; i++) {
        const char *file = hash_table_key(&tree->files, i);
        if (!hash_table_has(&choice->verified, file) &&
            time_of(path_in(tree->map.folder, file).text) > choice->ended)
            ok = hash_table_intern(&tree->newer, file, choice->error);
    }
    return ok;
}

bool source_tree_add(struct source_tree *tree, const struct config *config, const char *results,
                     struct speedup_error *error)
{
    struct file_choice choice = {tree, config, .error = error};
    struct checksums inputs = {0};
    choice.started = time_of(path_in(results, RESULTS_COLUMNS_FILE).text);
    choice.ended = time_of(path_in(results, RESULTS_SAMPLES_FILE).text);
    bool ok = (realpath(path_in(results, "..").text, choice.results) ||
               FAIL_ERRNO(error, "cannot find %s", results)) &&
              inputs_read(results, &tree->map.arena, &inputs, error) &&
              (!*tree->map.folder ||
               (list_words(&choice) && list_tracked(&choice) && take_tracked(&choice)));
    for (size_t i = 0; ok && i < inputs.count; i++)
        ok = take_input(&choice, inputs.items[i]);
    ok = ok && take_named(&choice) && note_newer(&choice) && buffer_check(&tree->warnings, error);
    hash_table_free(&choice.verified);
    hash_table_free(&choice.words);
    hash_table_free(&choice.tracked);
    hash_table_free(&choice.matches);
    return ok;
}

void source_tree_free(struct source_tree *tree)
{
    arena_free(&tree->map.arena);
    hash_table_free(&tree->files);
    hash_table_free(&tree->newer);
    buffer_free(&tree->warnings);
}
