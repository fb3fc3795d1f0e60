/* A square at a time, so that each cache line is used up before it is dropped. */
#ifndef tile /* the config gives each build its own */
#define tile 16
#endif

void transpose(const float *restrict matrix, float *restrict turned, int n)
{
#pragma omp parallel for
    for (long left = 0; left < n; left += tile)
        for (long top = 0; top < n; top += tile)
            for (long column = left; column < left + tile && column < n; column++)
                for (long row = top; row < top + tile && row < n; row++)
                    turned[column * n + row] = matrix[row * n + column];
}
