#include "report/palette.h"

#include <string.h>

enum { FIRST_OTHER_STYLE = 2 * BACKEND_COUNT + 1, OTHER_STYLES = 6 };

static int choose(struct palette *palette, const struct stored_case *stored)
{
    const char *variant = implementation_variant(stored->implementation);
    const bool is_light = strcmp(variant, "paper") == 0;
    const bool is_dark = !*variant || strcmp(variant, "tuned") == 0;
    const int own = 2 * (int)stored->backend + (is_light ? 1 : 2);
    if (!(is_light || is_dark) || palette->taken & 1U << own)
        return FIRST_OTHER_STYLE + palette->others++ % OTHER_STYLES;
    palette->taken |= 1U << own;
    return own;
}

bool palette_style(struct palette *palette, const struct stored_case *stored, int *style,
                   struct speedup_error *error)
{
    const size_t known = palette->names.count;
    size_t number = 0;
    if (!catalogue_add(&palette->names, stored->implementation, strlen(stored->implementation),
                       &number, error))
        return false;
    if (number == known && number < SPEEDUP_COUNT(palette->styles))
        palette->styles[number] = choose(palette, stored);
    *style = palette->styles[number % SPEEDUP_COUNT(palette->styles)];
    return true;
}

void palette_free(struct palette *palette)
{
    catalogue_free(&palette->names);
}
