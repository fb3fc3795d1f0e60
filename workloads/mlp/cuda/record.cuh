/* A row as the register kernels load it: one or a few wide loads. */
#ifndef MLP_CUDA_RECORD_CUH
#define MLP_CUDA_RECORD_CUH

template <int INPUTS, int OUTPUTS> struct alignas(INPUTS + OUTPUTS == 2 ? 8 : 16) record {
    float inputs[INPUTS];
    float targets[OUTPUTS];
};

#endif
