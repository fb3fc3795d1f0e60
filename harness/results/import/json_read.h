/* JSON through json-c, with errors that say where and why. */
#ifndef RESULTS_IMPORT_JSON_READ_H
#define RESULTS_IMPORT_JSON_READ_H

#include "base/buffer.h"

#include <json-c/json.h>

enum { JSON_MAX_DEPTH = 32, JSON_MAX_MEMORY = 800 << 20 };

/* Normalises `bytes` in place and reads the one value in them. NaN and Infinity are numbers. The
 * caller releases *root, which is NULL for `null`, with json_object_put. */
bool json_read(struct buffer *bytes, const char *name, struct json_object **root,
               struct speedup_error *error);

/* NULL unless `object` is one, and has a member of that name and type. */
struct json_object *json_find(const struct json_object *object, const char *key,
                              enum json_type type);

const char *json_text(const struct json_object *object, const char *key, const char *otherwise);
bool json_is_true(const struct json_object *object, const char *key);

/* As json_find, but a member of another type is an error. One that is absent or null is not. */
bool json_optional(const struct json_object *object, const char *key, enum json_type type,
                   struct json_object **member, struct speedup_error *error);
bool json_require(const struct json_object *object, const char *key, enum json_type type,
                  struct json_object **member, struct speedup_error *error);
bool json_require_text(const struct json_object *object, const char *key, const char **text,
                       struct speedup_error *error);

/* Fails with "WHAT must be a list, not a text". An integer is also a json_type_double. */
bool json_check_type(const struct json_object *value, const char *what, enum json_type type,
                     struct speedup_error *error);

bool json_is_number(const struct json_object *value);

#endif
