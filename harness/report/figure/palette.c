#include "report/figure/palette.h"

#include "model/backend.h"

#include <string.h>

enum { FIRST_OTHER_STYLE = 7, OTHER_STYLES = 6 };

/* A back end's hue comes light and dark. The first variant to be drawn is light on every back end;
 * the second is dark, and so is an implementation without one. */
static bool choose(struct palette *palette, const char *implementation, int *style,
                   struct speedup_error *error)
{
    const char *variant = implementation_variant(implementation);
    const struct backend *backend = NULL;
    size_t shade = 1;
    if (!implementation_backend(implementation, &backend, error) ||
        (*variant && !hash_table_add(&palette->variants, variant, strlen(variant), &shade, error)))
        return false;
    *style = 2 * backend->hue - (shade == 0);
    if (shade > 1 || backend->hue == 0 || palette->taken & 1U << *style)
        *style = FIRST_OTHER_STYLE + palette->others++ % OTHER_STYLES;
    palette->taken |= 1U << *style;
    return true;
}

bool palette_style(struct palette *palette, const char *implementation, int *style,
                   struct speedup_error *error)
{
    const size_t known = palette->names.count;
    size_t number = 0;
    if (!hash_table_add(&palette->names, implementation, strlen(implementation), &number, error))
        return false;
    if (number == known && number < SPEEDUP_COUNT(palette->styles) &&
        !choose(palette, implementation, &palette->styles[number], error))
        return false;
    *style = palette->styles[number % SPEEDUP_COUNT(palette->styles)];
    return true;
}

void palette_free(struct palette *palette)
{
    hash_table_free(&palette->names);
    hash_table_free(&palette->variants);
}
