/* The draws of common/random.h, a block of Philox4x32-10 in each lane, turned into bits. */
#include "life/tuned/simd/level.h"

#include "common/random.h"

#include <string.h>

/* A round waits for its products, so several vectors go through it side by side. */
enum { BLOCKS_PER_WORD = 64 / 4, TOGETHER = 4, WORDS_TOGETHER = (TOGETHER * LANES + 15) / 16 };

/* The 64-bit products of the lanes' low halves. Compilers do not find this instruction themselves.
 */
INLINE vector multiply_low_halves(vector a, uint32_t factor)
{
#if defined(__AVX512F__)
    return (vector)_mm512_mul_epu32((__m512i)a, (__m512i)broadcast(factor));
#elif defined(__AVX2__) && ISA_VECTOR_BYTES == 32
    return (vector)_mm256_mul_epu32((__m256i)a, (__m256i)broadcast(factor));
#elif defined(__SSE2__) && ISA_VECTOR_BYTES == 16
    return (vector)_mm_mul_epu32((__m128i)a, (__m128i)broadcast(factor));
#else
    return (a & UINT32_MAX) * factor;
#endif
}

/* A bit for each half of a lane of `first` and of `second`, lane by lane: whether it is at most
 * `largest`. The blocks must lie as block_numbers() has them. */
INLINE uint64_t bits_of(vector first, vector second, uint32_t largest)
{
#if defined(__AVX512F__)
    const __m512i bound = _mm512_set1_epi32((int)largest);
    return _mm512_kunpackw(
        _mm512_cmple_epu32_mask(_mm512_unpackhi_epi64((__m512i)first, (__m512i)second), bound),
        _mm512_cmple_epu32_mask(_mm512_unpacklo_epi64((__m512i)first, (__m512i)second), bound));
#elif defined(__AVX2__) && ISA_VECTOR_BYTES == 32
    const __m256i bound = _mm256_set1_epi32((int)largest);
    const __m256i pairs[] = {_mm256_unpacklo_epi64((__m256i)first, (__m256i)second),
                             _mm256_unpackhi_epi64((__m256i)first, (__m256i)second)};
    uint64_t bits = 0;
    for (int i = 0; i < 2; i++)
        bits |= (uint64_t)_mm256_movemask_ps(
                    (__m256)_mm256_cmpeq_epi32(_mm256_max_epu32(pairs[i], bound), bound))
                << 8 * i;
    return bits;
#else
    const vector draws[] = {first & UINT32_MAX, first >> 32, second & UINT32_MAX, second >> 32};
    vector nibbles = {0};
    UNROLLED
    for (int i = 0; i < 4; i++)
        nibbles |= (draws[i] - largest - 1) >> 63 << i;
    uint64_t bits = 0;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        bits |= nibbles[lane] << 4 * (lane / 2 + lane % 2 * (LANES / 2));
    return bits;
#endif
}

/* The even lanes have the first half of a vector's blocks, as unpacking takes those first. */
INLINE vector block_numbers(void)
{
    return (lane_numbers() >> 1) + (lane_numbers() & 1) * (LANES / 2);
}

struct round_keys {
    vector first[PHILOX_ROUNDS], second[PHILOX_ROUNDS];
};

/* Two draws, from the last round's product and the other pair's word. */
INLINE vector last_draws(vector product, vector other, vector key)
{
    return (product >> 32 | product << 32) ^ ((other ^ key) & UINT32_MAX);
}

/* Only the low half of a lane counts. Blocks differ only in their first word, so the compiler
 * shares the rest of the first two rounds. */
INLINE void draw_blocks(uint64_t first_block, vector high_block, vector stream, uint32_t largest,
                        const struct round_keys *keys, uint64_t *bits)
{
    vector states[TOGETHER][4];
    UNROLLED
    for (uint64_t each = 0; each < TOGETHER; each++) {
        states[each][0] = first_block + (block_numbers() + each * LANES);
        states[each][1] = high_block;
        states[each][2] = stream;
        states[each][3] = stream >> 32;
    }
    UNROLLED
    for (int round = 0; round < PHILOX_ROUNDS; round++) {
        UNROLLED
        for (int each = 0; each < TOGETHER; each++) {
            vector *state = states[each];
            const vector first = multiply_low_halves(state[0], PHILOX_FIRST_FACTOR);
            const vector second = multiply_low_halves(state[2], PHILOX_SECOND_FACTOR);
            if (round == PHILOX_ROUNDS - 1) {
                *bits |= bits_of(last_draws(second, state[1], keys->first[round]),
                                 last_draws(first, state[3], keys->second[round]), largest)
                         << 4 * LANES * each % 64;
                bits += 4 * LANES * (each + 1) % 64 == 0;
                continue;
            }
            state[0] = parity(second >> 32, state[1], keys->first[round]);
            state[2] = parity(first >> 32, state[3], keys->second[round]);
            state[1] = second;
            state[3] = first;
        }
    }
}

void AT_LEVEL(draw)(const struct life_chance *chance, uint64_t first_block, uint64_t *words,
                    int count)
{
    struct round_keys keys;
    for (uint64_t round = 0; round < PHILOX_ROUNDS; round++) {
        keys.first[round] = broadcast(chance->seed + round * PHILOX_FIRST_KEY_STEP);
        keys.second[round] = broadcast((chance->seed >> 32) + round * PHILOX_SECOND_KEY_STEP);
    }
    const vector stream = broadcast(chance->stream), high_block = broadcast(first_block >> 32);
    const uint32_t largest = (uint32_t)(chance->threshold - 1);

    for (int i = 0; i < count; i += WORDS_TOGETHER) {
        uint64_t drawn[WORDS_TOGETHER] = {0};
        UNROLLED
        for (int block = 0; block < WORDS_TOGETHER * BLOCKS_PER_WORD; block += TOGETHER * LANES) {
            uint64_t part[WORDS_TOGETHER] = {0};
            draw_blocks(first_block, high_block, stream, largest, &keys, part);
            first_block += (uint64_t)TOGETHER * LANES;
            for (int word = 0; word < WORDS_TOGETHER; word++)
                drawn[word] |= part[word] << 4 * block;
        }
        memcpy(words + i, drawn, sizeof drawn);
    }
}
