/* The loop over epochs that every resident kernel runs, and the sums that end an epoch.
 *
 * Blocks never meet at a barrier. Each adds its share of a weight's gradient to a tally in the L2
 * cache, in fixed point and with a count in the lowest bits, so one load both tells that the sum is
 * complete and fetches it. Integers add up alike in any order, so every run gives the same bits.
 *
 * Two sets of tallies are enough: a block can finish epoch e + 1, and so go back to the set of e,
 * only after all others have added to e + 1, which they do once they are done with e. It then takes
 * its old share out as it puts the new one in, so no tally is ever cleared. */
#ifndef MLP_CUDA_EPOCH_LOOP_CUH
#define MLP_CUDA_EPOCH_LOOP_CUH

#include "mlp/cuda/resident.cuh"
#include "mlp/cuda/sums.cuh"

extern __shared__ float4 shared_memory[];

template <class Item = float> static __device__ __forceinline__ Item &shared_at(int word)
{
    return *reinterpret_cast<Item *>(reinterpret_cast<float *>(shared_memory) + word);
}

/* Neighbouring floats that are moved by one instruction. */
template <int COUNT> struct alignas(4 * COUNT) floats {
    float at[COUNT];
};
using quad = floats<4>;

/* Left to itself, nvcc 13 splits this into four stores, each with four-way bank conflicts. */
__device__ inline void store(quad &place, const quad &values)
{
    asm volatile("st.shared.v4.f32 [%0], {%1, %2, %3, %4};"
                 :
                 : "r"((unsigned)__cvta_generic_to_shared(&place)), "f"(values.at[0]),
                   "f"(values.at[1]), "f"(values.at[2]), "f"(values.at[3])
                 : "memory");
}

__device__ inline void store(floats<1> &place, const floats<1> &values)
{
    place = values;
}

/* The tallies of one epoch, which counts from 0 in each launch. */
struct epoch_tallies {
    const resident_arguments &arguments;
    unsigned epoch;

    __device__ tally *of(int weight) const
    {
        const epoch_plan &plan = arguments.plan.epoch;
        const unsigned group = unsigned(weight) / TALLY_GROUP,
                       within = unsigned(weight) % TALLY_GROUP;
        return arguments.tallies + ((2 * group + epoch % 2) * plan.tally_stride + within);
    }

    /* `shares` are what this block last added: in an even epoch, then in an odd one. */
    __device__ void add(int weight, float sum, float *shares) const
    {
        float &earlier = shares[epoch % 2 * arguments.plan.epoch.weight_count + weight];
        const float share = sum * arguments.tally_units;
        if (!(fabsf(share) < LARGEST_SHARE)) {
            *arguments.has_overflowed = 1;
            __threadfence();
        }
        const tally change = (tally)__float2ll_rn(share) - (tally)__float2ll_rn(earlier);
        asm volatile("red.relaxed.gpu.global.add.u64 [%0], %1;" ::"l"(of(weight)),
                     "l"((change << TALLY_COUNT_BITS) + 1)
                     : "memory");
        earlier = share;
    }

    /* Waits for the weights first, first + stride, ... that exist. Volatile loads are relaxed
     * atomics: they reach the L2 cache, and leave the rows in L1. */
    template <int COUNT> __device__ void read(int first, int stride, float (&sums)[COUNT]) const
    {
        const epoch_plan &plan = arguments.plan.epoch;
        const unsigned due = (epoch / 2 + 1) * plan.blocks;
        tally batch[COUNT];
        unsigned missing;
        do {
#pragma unroll
            for (int each = 0; each < COUNT; each++) {
                const int weight = first + each * stride;
                batch[each] = each == 0 || weight < plan.weight_count
                                  ? *(volatile tally *)of(weight) - due
                                  : 0;
            }
            missing = 0;
#pragma unroll
            for (int each = 0; each < COUNT; each++)
                missing |= (unsigned)batch[each];
        } while (missing % (1 << TALLY_COUNT_BITS));
#pragma unroll
        for (int each = 0; each < COUNT; each++)
            sums[each] = (float)(long long)batch[each] * arguments.tally_worth;
    }
};

/* Stores a thread's partial sums, or adds them to those of its earlier rows. */
template <int COUNT>
static __device__ __forceinline__ void leave_parts(float (&parts)[COUNT], int first, int stride,
                                                   bool adds)
{
    if (adds) {
#pragma unroll
        for (int each = 0; each < COUNT; each++)
            parts[each] += shared_at(first + each * stride);
    }
#pragma unroll
    for (int each = 0; each < COUNT; each++)
        shared_at(first + each * stride) = parts[each];
}

static __device__ __forceinline__ float add_parts(const epoch_plan &plan, int weight, int lane)
{
    const int first = shared_at<weight_place>(weight).first_part;
    if (plan.part_count < 4)
        return shared_at(first) + (plan.part_count == 2 ? shared_at(first + 1) : 0);

    const int stride = 4 << plan.part_lane_bits, end = first + plan.part_count;
    float sum = 0;
#pragma unroll 1
    for (int part = first + 4 * lane; part < end; part += PART_BATCH * stride) {
        quad batch[PART_BATCH] = {};
#pragma unroll
        for (int each = 0; each < PART_BATCH; each++)
            if (each == 0 || part + each * stride < end)
                batch[each] = shared_at<quad>(part + each * stride);
        for (const quad &parts : batch)
            sum += (parts.at[0] + parts.at[1]) + (parts.at[2] + parts.at[3]);
    }
    return sum;
}

static __device__ __forceinline__ void update_weight(const resident_arguments &arguments,
                                                     int weight, float gradient)
{
    float &value = shared_at(shared_at<weight_place>(weight).weight);
    float &step = shared_at(arguments.plan.epoch.steps + weight);
    const float next_step = arguments.rule.next_step(step, gradient);
    value += next_step;
    step = next_step;
}

template <int BATCH>
static __device__ __forceinline__ void update_from(const epoch_tallies &tallies)
{
    const int count = tallies.arguments.plan.epoch.weight_count, stride = blockDim.x;
#pragma unroll 1
    for (int first = threadIdx.x; first < count; first += BATCH * stride) {
        float gradients[BATCH];
        tallies.read(first, stride, gradients);
#pragma unroll
        for (int each = 0; each < BATCH; each++) {
            if (first + each * stride >= count)
                break;
            update_weight(tallies.arguments, first + each * stride, gradients[each]);
        }
    }
}

/* Adds up the partial sums of the block, then of all blocks, and takes the step. */
static __device__ __forceinline__ void finish_epoch(const resident_arguments &arguments,
                                                    unsigned epoch)
{
    const epoch_plan &plan = arguments.plan.epoch;
    const epoch_tallies tallies = {arguments, epoch};
    const auto parts = [&](int weight, int lane) { return add_parts(plan, weight, lane); };
    if (plan.blocks == 1)
        return sum_each(0, plan.weight_count, plan.part_lane_bits, parts,
                        [&](int weight, float sum) { update_weight(arguments, weight, sum); });
    const auto add_all = [&](float *shares) {
        sum_each(0, plan.weight_count, plan.part_lane_bits, parts,
                 [&](int weight, float sum) { tallies.add(weight, sum, shares); });
    };
    if (plan.shares)
        add_all(&shared_at(plan.shares));
    else
        add_all(arguments.shares + 2 * blockIdx.x * plan.weight_count);
    if (plan.weight_count <= plan.threads)
        update_from<1>(tallies);
    else
        update_from<TALLY_BATCH>(tallies);
}

/* Everything but the tables, the weights and their steps starts as zero, and padding stays so. */
static __device__ __forceinline__ void fill_shared_memory(const resident_arguments &arguments)
{
    const epoch_plan &plan = arguments.plan.epoch;
#pragma unroll 1
    for (int word = threadIdx.x; word < plan.shared_words; word += blockDim.x)
        shared_at<uint32_t>(word) = word < plan.table_words ? arguments.tables[word] : 0;
    __syncthreads();
#pragma unroll 1
    for (int weight = threadIdx.x; weight < plan.weight_count; weight += blockDim.x) {
        shared_at(shared_at<weight_place>(weight).weight) = arguments.weights[weight];
        shared_at(plan.steps + weight) = arguments.steps[weight];
    }
    __syncthreads();
}

/* `find_parts` leaves the block's partial sums of the gradient where the weights' places say. */
template <class Method>
static __device__ __forceinline__ void run_epochs(const resident_arguments &arguments,
                                                  Method find_parts)
{
    for (unsigned epoch = 0; epoch < arguments.epochs; epoch++) {
        find_parts();
        __syncthreads();
        finish_epoch(arguments, epoch);
        __syncthreads();
    }
    /* Once an epoch is over, every block has read the initial weights. */
    if (blockIdx.x > 0)
        return;
    const bool has_overflowed = *arguments.has_overflowed;
#pragma unroll 1
    for (int weight = threadIdx.x; weight < arguments.plan.epoch.weight_count;
         weight += blockDim.x) {
        arguments.weights[weight] =
            has_overflowed ? NAN : shared_at(shared_at<weight_place>(weight).weight);
        arguments.steps[weight] = shared_at(arguments.plan.epoch.steps + weight);
    }
}

#endif
