#include "life/tuned/bits.h"

enum { BATCH_WORDS = 128 };

void life_bits_merge(uint64_t *to, int to_offset, const uint64_t *from, int from_offset, int count)
{
    for (int done = 0; done < count; done += 64) {
        const int part = count - done < 64 ? count - done : 64;
        life_bits_add(to, to_offset + done, part, life_bits_read(from, from_offset + done, part));
    }
}

void life_bits_draw(uint64_t *to, int to_offset, const struct life_kernels *kernels,
                    const struct life_chance *chance, uint64_t first_draw, int count)
{
    for (int done = 0; done < count;) {
        /* Draws come in blocks of four, and the run may start within one. */
        const uint64_t draw = first_draw + (uint64_t)done;
        const int skipped = (int)(draw % 4);
        const int room = 64 * BATCH_WORDS - skipped;
        const int part = count - done < room ? count - done : room;
        uint64_t batch[BATCH_WORDS];
        kernels->draw(chance, draw / 4, batch, (skipped + part + 63) / 64);
        life_bits_merge(to, to_offset + done, batch, skipped, part);
        done += part;
    }
}
