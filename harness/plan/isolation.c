#include "plan/isolation.h"

#include "base/error.h"
#include "base/file.h"
#include "base/process.h"
#include "plan/planning.h"
#include "runner/build/builder.h"
#include "runner/build/recipe.h"
#include "runner/command/files.h"
#include "runner/command/shell_line.h"

#include <ctype.h>
#include <fts.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_SCRIPT = 1 << 18 };

/* What stands around paths in -DROOT=a:b, --libs=a,b and ['a', 'b']. */
#define PATH_SEPARATORS "=:,[]{}"

enum word_role { WORD_OPERAND, WORD_PROGRAM, WORD_SCRIPT };

struct audit {
    const struct working_tree *tree;
    const char *folder;       /* where relative paths start */
    struct catalogue texts;   /* that have been looked at */
    struct catalogue scripts; /* to look into, in turn */
    size_t scripts_read;
    bool may_launch;   /* so an operand may be a program too, as after mpirun; not in a build */
    bool is_in_script; /* which may change its folder, so relative paths prove nothing */
    struct arena arena;
    struct speedup_error *error;
};

static bool add_matches(struct audit *audit, const char *pattern,
                        bool (*add)(struct audit *, const char *))
{
    glob_t found = {0};
    bool ok = pattern && (glob(pattern, GLOB_BRACE | GLOB_TILDE, NULL, &found) != GLOB_NOSPACE ||
                          FAIL_NO_MEMORY(audit->error));
    for (size_t i = 0; ok && i < found.gl_pathc; i++)
        ok = add(audit, found.gl_pathv[i]);
    globfree(&found);
    return ok;
}

static bool add_script(struct audit *audit, const char *path)
{
    return catalogue_intern(&audit->scripts, path, audit->error) != NULL;
}

/* The files in which some programs find further paths: make's, and those of `pip install -e`. */
static bool add_implied_scripts(struct audit *audit, const char *program)
{
    const char *name = path_name(program);
    struct arena *arena = &audit->arena;
    if (strcmp(name, "make") == 0)
        return add_matches(
            audit, path_join(arena, audit->folder, "{GNUm,m,M}akefile", audit->error), add_script);
    return strncmp(name, "python", strlen("python")) != 0 ||
           add_matches(audit,
                       arena_format(arena, audit->error,
                                    "{%.*s..,~/.local}/{,local/}lib/python*/*-packages/"
                                    "{*.pth,__editable__*.py}",
                                    (int)(name - program), program),
                       add_script);
}

static bool check_path(struct audit *audit, const char *path, bool is_script)
{
    char real[PATH_MAX];
    const char *found = NULL;
    if (!realpath(path, real))
        return true;
    if (!working_tree_find_code(audit->tree, real, is_script, &audit->arena, &found, audit->error))
        return false;
    if (found)
        return SPEEDUP_FAIL(audit->error, "the old side would use today's %s%s%s", found,
                            strcmp(found, path) != 0 ? ", through " : "",
                            strcmp(found, path) != 0 ? path : "");
    return add_implied_scripts(audit, path) &&
           (!(is_script || file_has_interpreter(real)) || add_script(audit, real));
}

static bool check_match(struct audit *audit, const char *path)
{
    return check_path(audit, path, false);
}

static bool check_name(struct audit *audit, const char *name, enum word_role role)
{
    char found[PATH_MAX];
    if (*name == '~' || (*name == '/' && access(name, F_OK) != 0))
        return add_matches(audit, name, check_match);
    /* A relative entry of the PATH starts in the checkout. */
    if ((role == WORD_PROGRAM || audit->may_launch) && !strchr(name, '/') &&
        process_find(name, found) && *found == '/' && !check_path(audit, found, false))
        return false;
    if (audit->is_in_script && *name != '/' && strstr(name, ".."))
        return true;
    const char *path = path_join(&audit->arena, audit->folder, name, audit->error);
    return path && check_path(audit, path, role == WORD_SCRIPT);
}

/* Puts in the values of $NAME and ${NAME}. Returns NULL when memory runs out. */
static char *expand_variables(struct audit *audit, const char *word)
{
    struct buffer text = {0};
    for (const char *dollar = NULL; (dollar = strchr(word, '$'));) {
        const char *start = dollar + 1 + (dollar[1] == '{');
        const char *end = start;
        while (isalnum((unsigned char)*end) || *end == '_')
            end++;
        const char *name =
            arena_copy_part(&audit->arena, start, (size_t)(end - start), audit->error);
        const char *value = !name ? NULL : strcmp(name, "PWD") == 0 ? audit->folder : getenv(name);
        text.failed |= !name;
        buffer_format(&text, "%.*s%s", (int)(dollar - word), word, value ? value : "$");
        word = end + (*end == '}');
    }
    buffer_add(&text, word);
    return arena_take(&audit->arena, &text, audit->error);
}

static bool check_word(struct audit *audit, const char *word, enum word_role role)
{
    char *rest = expand_variables(audit, word);
    bool ok = rest && (!*rest || check_name(audit, rest, role));
    for (const char *piece = NULL; ok && (piece = strsep(&rest, PATH_SEPARATORS));) {
        const bool is_option = *piece == '-' && strchr(piece, '/'); /* as in -I/a/b */
        ok = !*piece || check_name(audit, is_option ? strchr(piece, '/') : piece, WORD_OPERAND);
    }
    return ok;
}

/* `awaits_script` is carried from word to word. */
static enum word_role role_of(const char *word, bool is_first, bool *awaits_script)
{
    const bool is_script = !is_first && *awaits_script && *word != '-';
    *awaits_script = command_takes_script(word) || (!is_first && *awaits_script && !is_script);
    return is_first ? WORD_PROGRAM : is_script ? WORD_SCRIPT : WORD_OPERAND;
}

static bool check_line(struct audit *audit, const char *text)
{
    struct shell_line line = {.next = text, .keeps_assignments = true};
    struct buffer word = {0};
    bool awaits_script = false;
    bool ok = true;
    for (enum shell_word kind = SHELL_END; ok && (kind = shell_line_next(&line, &word));)
        ok = buffer_check(&word, audit->error) &&
             check_word(audit, buffer_text(&word),
                        role_of(buffer_text(&word), kind == SHELL_COMMAND, &awaits_script));
    buffer_free(&word);
    return ok;
}

/* Whatever their language, a shell's words are near enough to find the paths in them. */
static bool check_scripts(struct audit *audit)
{
    struct buffer text = {0};
    struct speedup_error unreadable;
    bool ok = true;
    audit->is_in_script = true;
    while (ok && audit->scripts_read < audit->scripts.count) {
        const char *path = catalogue_key(&audit->scripts, audit->scripts_read++);
        if (file_is_regular(path, R_OK) && file_read(path, LARGEST_SCRIPT, &text, &unreadable))
            ok = check_line(audit, buffer_text(&text) + strspn(buffer_text(&text), "#!")) ||
                 FAIL_WITHIN(audit->error, "in %s: ", path);
    }
    audit->is_in_script = false;
    buffer_free(&text);
    return ok;
}

/* Any text may be a path as it stands, or a line for a shell. Most recur from case to case. */
static bool check_text(struct audit *audit, const char *text, enum word_role role)
{
    const size_t known = audit->texts.count;
    const char *key =
        arena_format(&audit->arena, audit->error, "%d%d%s", (int)role, audit->may_launch, text);
    if (!key || !catalogue_intern(&audit->texts, key, audit->error))
        return false;
    return audit->texts.count == known ||
           (check_word(audit, text, role) &&
            (!strpbrk(text, " \n;\"'") || check_line(audit, text)) && check_scripts(audit));
}

/* A text, a command's list of them, or a map of variables. */
static bool check_texts(struct audit *audit, const struct node *node,
                        struct placeholders *placeholders)
{
    const bool is_map = node && node->kind == NODE_MAP;
    bool awaits_script = false;
    bool ok = true;
    for (size_t i = 0; ok && i < (is_map ? node->count : node_length(node)); i++) {
        const struct node *item = is_map ? &node->items[i] : node_item(node, i);
        struct words words = {0};
        ok = placeholders_add_arguments(placeholders, item->text, &audit->arena, &words,
                                        audit->error);
        for (size_t j = 0; ok && j < words.count; j++)
            ok = check_text(audit, words.items[j],
                            role_of(words.items[j], i + j == 0 && !is_map, &awaits_script));
        ok = ok || NODE_BLAME(item, audit->error);
        arena_free(&audit->arena);
    }
    return ok;
}

static bool check_case(struct audit *audit, const struct design *design,
                       const struct planned_case *planned)
{
    static const char *const keys[] = {"workload", "before", "run", "env"};
    static const char *const folders[] = {"build", "scratch"};
    struct repetition repetition = {.threads = planned->threads};
    struct placeholders placeholders;
    memcpy(repetition.values, planned->asked, design->parameter_count * sizeof *planned->asked);
    bool ok = builder_placeholders(design->runner, &repetition, &placeholders, audit->error);
    for (size_t i = 0; i < SPEEDUP_COUNT(folders); i++) {
        placeholders.names[placeholders.count] = folders[i];
        placeholders.values[placeholders.count++] = "/dev/null"; /* which holds nothing */
    }
    const char *name = planned->implementation->entry->name;
    const struct node *recipe = recipe_find(&design->config, name);
    for (size_t i = 0; ok && recipe && i < recipe_step_count(recipe); i++)
        ok = check_texts(audit, recipe_step(recipe, i), &placeholders);
    audit->may_launch = true;
    for (size_t i = 0; ok && i < SPEEDUP_COUNT(keys); i++)
        ok = check_texts(audit, config_program_key(&design->config, name, keys[i]), &placeholders);
    audit->may_launch = false;
    arena_free(&design->runner->scratch);
    return ok;
}

static bool check_cases(struct audit *audit, const struct design *design,
                        const struct planned_problem *problem)
{
    audit->folder = design->config.folder;
    for (size_t i = 0; i < problem->measured_count; i++)
        if (!check_case(audit, design, &problem->cases[i]))
            return false;
    return true;
}

static bool check_links(struct audit *audit)
{
    char *const roots[] = {(char *)audit->tree->checkout, NULL};
    FTS *walk = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!walk)
        return FAIL_ERRNO(audit->error, "cannot read the folder %s", roots[0]);
    bool ok = true;
    for (const FTSENT *entry = NULL; ok && (entry = fts_read(walk));)
        ok = entry->fts_info != FTS_SL || check_path(audit, entry->fts_path, false);
    (void)fts_close(walk);
    return ok;
}

/* PYTHONPATH, LD_LIBRARY_PATH, PERL5LIB, CFLAGS and the like. The PATH itself is followed only to
 * the programs that are named. */
static bool check_variables(struct audit *audit)
{
    static const char *const endings[] = {"PATH=", "LIB=", "LIBS=", "FLAGS=", "PRELOAD="};
    for (char *const *entry = environ; *entry; entry++) {
        const size_t length = strcspn(*entry, "=") + 1;
        for (size_t i = 0; i < SPEEDUP_COUNT(endings); i++)
            if (length > strlen(endings[i]) &&
                strncmp(*entry + length - strlen(endings[i]), endings[i], strlen(endings[i])) ==
                    0 &&
                !check_text(audit, *entry + length, WORD_OPERAND))
                return FAIL_WITHIN(audit->error, "by %.*s: ", (int)length - 1, *entry);
    }
    return true;
}

static bool finish(struct audit *audit, bool ok)
{
    catalogue_free(&audit->texts);
    catalogue_free(&audit->scripts);
    arena_free(&audit->arena);
    if (!ok)
        error_append(audit->error, "; reach code by relative paths, so that each side has its own");
    return ok;
}

bool isolation_check_plan(const struct working_tree *tree, const struct plan *plan,
                          struct speedup_error *error)
{
    struct audit audit = {tree, tree->checkout, .error = error};
    bool ok = true;
    for (size_t e = 0; e < plan->count; e++) {
        const struct design *design = &plan->experiments[e]->design;
        for (size_t p = 0; ok && p < design->problem_count; p++) {
            struct planned_problem problem;
            ok = problem_plan(design, &plan->machine, p, source_of(design), &problem, error) &&
                 check_cases(&audit, design, &problem);
            problem_free(&problem);
        }
    }
    return finish(&audit, ok && check_links(&audit) && check_variables(&audit));
}

bool isolation_check_problem(const struct working_tree *tree, const struct design *design,
                             const struct planned_problem *problem, struct speedup_error *error)
{
    struct audit audit = {tree, .error = error};
    return finish(&audit, check_cases(&audit, design, problem));
}
