/* Takes the author's paths out of the texts that are packed.
 *
 * A path into the config's folder becomes relative. Any other folder of this machine gets a number,
 * so /data/alice/mesh.bin becomes elsewhere/1/mesh.bin in the config and in the samples alike. The
 * system's folders, such as /usr, stay. What is no path is told by the file system: no part of it
 * is a folder. */
#ifndef ARTIFACT_PATH_MAP_H
#define ARTIFACT_PATH_MAP_H

#include "base/arena.h"

#define PATH_MAP_FOLDER "elsewhere"

/* A zeroed one with its `folder` is empty. Free the arena. */
struct path_map {
    const char *folder; /* the config's, without links; "" if it has none */
    struct outside_folder {
        const char *path;
        bool has_placeholder; /* follows it, so that it stands for those below it too */
    } * outside;
    size_t outside_count;
    struct arena arena;
};

/* Adds the text with its paths replaced. */
bool path_map_apply(struct path_map *map, const char *text, struct buffer *mapped,
                    struct speedup_error *error);

/* The same in an arena; NULL on failure. */
const char *path_map_text(struct path_map *map, const char *text, struct speedup_error *error);

bool path_is_of_system(const char *path);

#endif
