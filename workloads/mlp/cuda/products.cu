#include "mlp/cuda/products.cuh"

#include "mlp/cuda/product.cuh"

#include <math.h>

namespace
{

constexpr int MIN_SLICE_ROWS = 64, MAX_SLICE_ROWS = 4096;

/* As measured on an H200, relative to a good shape. */
struct shape_speeds {
    double float32_by_row, float32_gradient, tf32;

    double of(bool is_gradient, bool is_tf32) const
    {
        return is_tf32 ? tf32 : is_gradient ? float32_gradient : float32_by_row;
    }
};

template <class Visit> void for_each_shape(Visit visit)
{
    visit(tile_shape<2, 2, 8, 8, 2>{}, shape_speeds{0.96, 1.03, 1.0});
    visit(tile_shape<1, 2, 8, 4, 8>{}, shape_speeds{1.0, 1.0, 0.6});
    visit(tile_shape<4, 1, 4, 8, 3>{}, shape_speeds{0.92, 0.97, 0.9});
    visit(tile_shape<4, 2, 4, 4, 3>{}, shape_speeds{0.82, 0.82, 0.8});
    visit(tile_shape<2, 2, 4, 4, 4>{}, shape_speeds{0.84, 0.84, 0.7});
    visit(tile_shape<4, 1, 4, 4, 4>{}, shape_speeds{0.8, 0.8, 0.65});
}

template <class Shape> int tiles_of(const product_size &size)
{
    return pieces_of(size.m, Shape::M) * pieces_of(size.n, Shape::N) * size.slices;
}

/* The busiest multiprocessor's time, in no unit. Starting and storing a tile cost some terms, and
 * with under two warps for each scheduler it waits at every barrier. */
template <class Shape> double estimate(const product_size &size, double speed)
{
    constexpr int OVERHEAD_TERMS = 64, BUSY_THREADS = 256;
    const int tiles = pieces_of(tiles_of<Shape>(size), MULTIPROCESSORS);
    const double waiting = tiles * Shape::THREADS < BUSY_THREADS ? 1.5 : 1;
    return waiting * tiles * Shape::M * Shape::N * (size.slice_terms + OVERHEAD_TERMS) / speed;
}

template <class Shape, bool IS_TF32, class Phase>
void launch(product_queue *queue, cudaStream_t stream, const Phase &phase, const product_size &size)
{
    using tile = product_tile<Phase, Shape, IS_TF32>;
    constexpr int BYTES = tile::STAGES * sizeof(typename tile::stage);
    const auto kernel = multiply<Phase, Shape, IS_TF32>;
    const int blocks = queue->requested.blocks ? queue->requested.blocks : tiles_of<Shape>(size);
    if (blocks > queue->largest.blocks)
        queue->largest = {Shape::THREADS, blocks, nullptr};
    if (queue->status == cudaSuccess)
        queue->status =
            cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, BYTES);
    if (queue->status == cudaSuccess) {
        kernel<<<blocks, Shape::THREADS, BYTES, stream>>>(phase, size);
        queue->status = cudaGetLastError();
    }
}

} // namespace

bool product_queue_open(product_queue *queue, const mlp_tuning *tuning, speedup_error *error)
{
    const int threads = tuning->threads_per_block;
    if (threads && threads != 64 && threads != 128 && threads != 256)
        return SPEEDUP_SKIP(
            error,
            "cuda/tuned trains a network of this size with 64, 128 or 256 threads per block");
    *queue = {tuning->allows_tf32, {threads, tuning->blocks, nullptr}, {}, cudaSuccess};
    return true;
}

template <class Phase>
void queue_product(product_queue *queue, cudaStream_t stream, const Phase &phase,
                   const product_size &size)
{
    double best = INFINITY;
    void (*chosen)(product_queue *, cudaStream_t, const Phase &, const product_size &) = nullptr;
    for_each_shape([&](auto shape, shape_speeds speeds) {
        using Shape = decltype(shape);
        const double time =
            estimate<Shape>(size, speeds.of(!Phase::LEFT_RUNS_ALONG_K, queue->is_tf32));
        if (time < best &&
            (!queue->requested.threads || queue->requested.threads == Shape::THREADS)) {
            best = time;
            chosen = queue->is_tf32 ? launch<Shape, true, Phase> : launch<Shape, false, Phase>;
        }
    });
    chosen(queue, stream, phase, size);
}

template void queue_product(product_queue *, cudaStream_t, const forward_phase &,
                            const product_size &);
template void queue_product(product_queue *, cudaStream_t, const backward_phase &,
                            const product_size &);
template void queue_product(product_queue *, cudaStream_t, const gradient_phase &,
                            const product_size &);

int gradient_slice_rows(int inputs, int neurons, int rows, bool is_tf32)
{
    double best = INFINITY;
    int chosen = MIN_SLICE_ROWS;
    for_each_shape([&](auto shape, shape_speeds speeds) {
        using Shape = decltype(shape);
        for (int terms = MIN_SLICE_ROWS; terms <= MAX_SLICE_ROWS; terms += STAGE_TERMS) {
            const product_size size = {inputs, neurons, rows, terms, pieces_of(rows, terms)};
            const double time = estimate<Shape>(size, speeds.of(true, is_tf32));
            if (time < best) {
                best = time;
                chosen = terms;
            }
        }
    });
    return chosen;
}
