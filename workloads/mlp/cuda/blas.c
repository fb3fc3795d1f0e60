#include "mlp/cuda/blas.h"

#include "base/library.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_MATH = 0, TF32_MATH = 3 };
enum { MAJOR_VERSION, MINOR_VERSION };

bool blas_read_use(enum blas_use *use, struct speedup_error *error)
{
    const char *word = getenv("SPEEDUP_CUBLAS");
    if (!word || !*word)
        *use = BLAS_WHERE_FASTER;
    else if (strcmp(word, "never") == 0)
        *use = BLAS_NEVER;
    else if (strcmp(word, "always") == 0)
        *use = BLAS_ALWAYS;
    else
        return SPEEDUP_FAIL(error, "SPEEDUP_CUBLAS must be never or always, not '%s'", word);
    return true;
}

bool blas_check(int status, const char *action, struct speedup_error *error)
{
    return status == 0 || SPEEDUP_FAIL(error, "cuBLAS failed with status %d in %s", status, action);
}

bool blas_open(struct blas *blas, int cuda_major, void *stream, bool is_tf32,
               struct speedup_error *error)
{
    int (*create)(void **handle) = NULL;
    int (*get_property)(int property, int *value) = NULL;
    int (*set_stream)(void *handle, void *stream) = NULL;
    int (*set_math)(void *handle, int mode) = NULL;

    char file[32];
    (void)snprintf(file, sizeof file, "libcublas.so.%d", cuda_major);
    void *library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
    const bool is_loaded = library && library_find(library, "cublasCreate_v2", &create) &&
                           library_find(library, "cublasGetProperty", &get_property) &&
                           library_find(library, "cublasSetStream_v2", &set_stream) &&
                           library_find(library, "cublasSetMathMode", &set_math) &&
                           library_find(library, "cublasSetWorkspace_v2", &blas->set_workspace) &&
                           library_find(library, "cublasSgemmStridedBatched", &blas->multiply) &&
                           library_find(library, "cublasSgemv_v2", &blas->multiply_vector) &&
                           library_find(library, "cublasDestroy_v2", &blas->destroy);
    if (!is_loaded)
        return true;

    int major = 0, minor = 0;
    if (!blas_check(get_property(MAJOR_VERSION, &major), "telling its version", error) ||
        !blas_check(get_property(MINOR_VERSION, &minor), "telling its version", error))
        return false;
    (void)snprintf(blas->name, sizeof blas->name, "cuBLAS %d.%d", major, minor);
    return blas_check(create(&blas->handle), "starting", error) &&
           blas_check(set_stream(blas->handle, stream), "taking a stream", error) &&
           blas_check(set_math(blas->handle, is_tf32 ? TF32_MATH : DEFAULT_MATH),
                      "choosing its arithmetic", error);
}

void blas_close(struct blas *blas)
{
    if (blas->handle)
        (void)blas->destroy(blas->handle);
}
