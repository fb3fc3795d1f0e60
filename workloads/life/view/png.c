/* A two-colour palette image is a few chunks around zlib's output, too little to ask compute nodes
 * for libpng. */
#include "life/view/png.h"

#include "life/grid.h"
#include "life/render/palette.h"

#include <stdlib.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 20 };

static void put_big_endian(unsigned char *bytes, uint32_t value, int length)
{
    for (int i = 0; i < length; i++)
        bytes[i] = (unsigned char)(value >> 8 * (length - 1 - i));
}

static void add_chunk(struct buffer *file, const char *type, const unsigned char *data, size_t size)
{
    unsigned char word[4];
    put_big_endian(word, (uint32_t)size, sizeof word);
    buffer_add_bytes(file, word, sizeof word);
    buffer_add(file, type);
    buffer_add_bytes(file, data, size);
    const uLong checksum = crc32_z(crc32_z(0, (const Bytef *)type, 4), data, size);
    put_big_endian(word, (uint32_t)checksum, sizeof word);
    buffer_add_bytes(file, word, sizeof word);
}

static void add_header(const struct life_grid *grid, struct buffer *file)
{
    enum { BIT_DEPTH = 1, USES_PALETTE = 3 };
    unsigned char header[13] = {[8] = BIT_DEPTH, [9] = USES_PALETTE};
    put_big_endian(header, (uint32_t)grid->width, 4);
    put_big_endian(header + 4, (uint32_t)grid->height, 4);
    unsigned char palette[6];
    put_big_endian(palette, COLOUR_DEAD, 3);
    put_big_endian(palette + 3, COLOUR_ALIVE, 3);

    buffer_add(file, "\x89PNG\r\n\x1a\n");
    add_chunk(file, "IHDR", header, sizeof header);
    add_chunk(file, "PLTE", palette, sizeof palette);
}

void png_write(const struct life_grid *grid, struct buffer *file)
{
    /* Each line starts with a 0, for no filter, and has its leftmost pixel in the highest bit. */
    const size_t line_size = 1 + ((size_t)grid->width + 7) / 8;
    const size_t size = line_size * (size_t)grid->height;
    uLongf packed_size = compressBound(size);
    unsigned char *lines = calloc(size, 1);
    unsigned char *packed = malloc(packed_size);
    for (int y = 0; lines && y < grid->height; y++) {
        unsigned char *pixels = lines + (size_t)y * line_size + 1;
        for (int x = 0; x < grid->width; x++)
            pixels[x / 8] |= (unsigned char)(life_grid_cell(grid, x, y) << (7 - x % 8));
    }

    if (lines && packed && compress(packed, &packed_size, lines, size) == Z_OK) {
        add_header(grid, file);
        for (size_t at = 0; at < packed_size; at += CHUNK_BYTES)
            add_chunk(file, "IDAT", packed + at,
                      packed_size - at < CHUNK_BYTES ? packed_size - at : CHUNK_BYTES);
        add_chunk(file, "IEND", packed, 0);
    } else {
        file->failed = true;
    }
    free(lines);
    free(packed);
}
