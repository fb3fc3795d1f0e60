/* The tensor cores' instructions, from compute capability 8.0. The whole warp must call each. */
#ifndef MLP_CUDA_TENSOR_CORE_CUH
#define MLP_CUDA_TENSOR_CORE_CUH

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#define TENSOR_ASM(...) __trap()
#else
#define TENSOR_ASM(...) asm volatile(__VA_ARGS__)
#endif

/* A lane's share of 16 x 16 halves: two neighbouring terms from each of four squares of 8 x 8. */
struct fragment {
    unsigned squares[4];
};

/* Each eight lanes point at the lines of one square. */
template <bool TURNS> static __device__ __forceinline__ fragment load_fragment(const void *line)
{
    fragment loaded = {};
    [[maybe_unused]] auto &[a, b, c, d] = loaded.squares;
    [[maybe_unused]] const unsigned address = __cvta_generic_to_shared(line);
    if (TURNS)
        TENSOR_ASM("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                   : "r"(address));
    else
        TENSOR_ASM("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                   : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                   : "r"(address));
    return loaded;
}

/* Adds 16 x 8 results over 16 terms: `left` times one side of `right`. A lane has two neighbouring
 * results of one line, and then those of eight lines below. */
static __device__ __forceinline__ void add_halves([[maybe_unused]] float (&sums)[4],
                                                  [[maybe_unused]] const fragment &left,
                                                  [[maybe_unused]] const fragment &right,
                                                  [[maybe_unused]] int side)
{
    TENSOR_ASM("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
               " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
               : "r"(left.squares[0]), "r"(left.squares[1]), "r"(left.squares[2]),
                 "r"(left.squares[3]), "r"(right.squares[2 * side]),
                 "r"(right.squares[2 * side + 1]));
}

#endif
