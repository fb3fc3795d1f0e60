/* The logistic function of vectors, to a few units in the last place of a float.
 *
 * With -x log2(e) = n + f for a whole n and |f| <= 1/2, a rational function gives
 * 2^f = (even + odd) / (even - odd) to 5e-9. Its division is also the one that the sigmoid needs:
 *
 *     1 / (1 + 2^n 2^f) = (even - odd) / ((even - odd) + 2^n (even + odd))
 */
#ifndef MLP_TUNED_SIGMOID_H
#define MLP_TUNED_SIGMOID_H

#include "mlp/tuned/vector.h"

enum { SIGMOID_BATCH = 4 };

/* Each step is taken for the whole batch, which hides the latency of the one before. */
INLINE void sigmoid_batch(vector *values)
{
    const float saturation = 80; /* keeps 2^n (even + odd) finite */
    const float minus_log2_e = -1.44269504F;
    /* Adding this rounds to a whole number, and leaves the exponent field of 2^n in the low bits.
     */
    const float rounder = 0x1.8p23F + 127;

    vector x[SIGMOID_BATCH], rounded[SIGMOID_BATCH], f[SIGMOID_BATCH], square[SIGMOID_BATCH];
    vector numerator[SIGMOID_BATCH], denominator[SIGMOID_BATCH];
    UNROLLED (i, SIGMOID_BATCH)
        x[i] = clamp_magnitude(values[i], saturation);
    UNROLLED (i, SIGMOID_BATCH)
        rounded[i] = x[i] * minus_log2_e + rounder;
    UNROLLED (i, SIGMOID_BATCH)
        f[i] = x[i] * minus_log2_e + (rounder - rounded[i]);
    UNROLLED (i, SIGMOID_BATCH)
        square[i] = f[i] * f[i];
    UNROLLED (i, SIGMOID_BATCH) {
        const vector even = 20.818922F + square[i];
        const vector odd = f[i] * (7.21528864F + 0.0576900952F * square[i]);
        const vector power = (vector)((vector_bits)rounded[i] << 23);
        numerator[i] = even - odd;
        denominator[i] = numerator[i] + power * (even + odd);
    }
    UNROLLED (i, SIGMOID_BATCH)
        values[i] = divide(numerator[i], denominator[i]);
}

#endif
