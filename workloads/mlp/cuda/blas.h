/* The part of cuBLAS that wide layers use. It is loaded at run time, so the program runs without.
 */
#ifndef MLP_CUDA_BLAS_H
#define MLP_CUDA_BLAS_H

#include <speedup/workload.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { BLAS_WORKSPACE_BYTES = 32 << 20 }; /* what its manual advises for Hopper */
enum blas_operation { BLAS_AS_IS, BLAS_TRANSPOSED };

/* Which layers it is for, by SPEEDUP_CUBLAS. */
enum blas_use { BLAS_NEVER, BLAS_WHERE_FASTER, BLAS_ALWAYS };
bool blas_read_use(enum blas_use *use, struct speedup_error *error);

struct blas {
    void *handle; /* NULL without the library */
    char name[32];
    int (*destroy)(void *handle);
    int (*multiply)(void *handle, int left_operation, int right_operation, int m, int n, int k,
                    const float *alpha, const float *left, int left_pitch, long long left_step,
                    const float *right, int right_pitch, long long right_step, const float *beta,
                    float *result, int result_pitch, long long result_step, int count);
    int (*multiply_vector)(void *handle, int operation, int m, int n, const float *alpha,
                           const float *matrix, int pitch, const float *vector, int vector_step,
                           const float *beta, float *result, int result_step);
    int (*set_workspace)(void *handle, void *workspace, size_t bytes);
};

/* Takes the library of one major version of CUDA. That it is missing is no error. */
bool blas_open(struct blas *blas, int cuda_major, void *stream, bool is_tf32,
               struct speedup_error *error);
bool blas_check(int status, const char *action, struct speedup_error *error);
void blas_close(struct blas *blas);

#ifdef __cplusplus
}
#endif

#endif
