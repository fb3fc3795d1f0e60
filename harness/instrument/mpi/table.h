/* Hash tables of a fixed size. Keys are never removed; the values lie in an array beside them. */
#ifndef INSTRUMENT_MPI_TABLE_H
#define INSTRUMENT_MPI_TABLE_H

#include <stdint.h>

/* SplitMix64's finaliser, over both. */
static inline uint64_t hash_pair(uint64_t first, uint64_t second)
{
    uint64_t bits = (first + 1) * 0x9e3779b97f4a7c15U + second;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* Finds or adds a hash. Gives `size` if there is no room near its place. */
static inline unsigned table_slot(uint64_t *keys, unsigned size, uint64_t hash)
{
    enum { MOST_PROBES = 64 };
    for (unsigned i = 0; i < MOST_PROBES; i++) {
        const unsigned slot = (unsigned)((hash + i) % size);
        if (keys[slot] == hash || keys[slot] == 0) {
            keys[slot] = hash;
            return slot;
        }
    }
    return size;
}

#endif
