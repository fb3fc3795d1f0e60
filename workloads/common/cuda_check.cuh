/* Turns CUDA's status codes into errors. */
#ifndef COMMON_CUDA_CHECK_CUH
#define COMMON_CUDA_CHECK_CUH

#include <cuda_runtime.h>
#include <speedup/workload.h>

static inline bool cuda_check(cudaError_t status, const char *call, speedup_error *error)
{
    if (status == cudaSuccess)
        return true;
    const bool cannot_run_here =
        status == cudaErrorInsufficientDriver || status == cudaErrorNoDevice ||
        status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion;
    if (cannot_run_here)
        return SPEEDUP_SKIP(error, "CUDA cannot run here: %s", cudaGetErrorString(status));
    return SPEEDUP_FAIL(error, "%s: %s", call, cudaGetErrorString(status));
}

/* Returns false from the calling function if the call fails. */
#define CUDA_TRY(call, error)                \
    do {                                     \
        if (!cuda_check(call, #call, error)) \
            return false;                    \
    } while (0)

#endif
