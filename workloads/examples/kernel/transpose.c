/* The plain way, whose answer the others must give. */
void transpose(const float *matrix, float *turned, int n)
{
    for (long row = 0; row < n; row++)
        for (long column = 0; column < n; column++)
            turned[column * n + row] = matrix[row * n + column];
}
