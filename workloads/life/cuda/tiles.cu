/* Radius 1 on a grid that fits in the GPU's registers, where it stays for the whole launch. A block
 * holds one strip with `depth` rows of halo above and below, each thread a few rows of a column,
 * and evolves it until the halo is used up. Then the blocks renew each other's halos. */
#include "life/cuda/exchange.cuh"

namespace
{

/* The sums along a thread's outer rows, which its neighbours need. Generations alternate between
 * two copies, so that one barrier each is enough. */
struct alignas(8) edge {
    triple sums;
};
enum {
    EDGES = LIFE_TILE_MAX_THREADS + 2 * LIFE_WARP, /* with empty ones at either end */
    TOP = 0,
    BOTTOM = EDGES,
    OTHER_COPY = 2 * EDGES,
};

template <int ROWS, bool IS_CONWAY> struct tile_column {
    const life_job &job;
    const lane_share<1> share;
    const int top; /* counted from the top of the band */
    column_row<1> cells[ROWS];
    uint32_t inside[ROWS];
    triple sums[ROWS + 2]; /* of the rows, and of one more at either end */
    int top_y;
    uint32_t rows_to_send = 0, rows_to_receive = 0; /* a bit each */
    uint32_t crowded;                               /* on or beyond a side border; see add_row */
    bool has_border_row = false;

    /* Where there are registers for them, the inner rows' sums are ready when a barrier opens. */
    static constexpr bool SUMS_AHEAD = ROWS <= 16;

    __device__ tile_column(const life_job &job, int top)
        : job(job), share(job.plan, blockIdx.x, job.plan.strip_lanes), top(top)
    {
        const life_plan &plan = job.plan;
        /* Crowding a cell would carry into the next if both cells beside it lived. What lies west
         * of a strip is unknown, and the first strip's halo would repeat its first column. */
        const bool is_western_halo = threadIdx.x % plan.strip_lanes == 0;
        const bool is_before_grid = IS_CONWAY && plan.border && is_western_halo && blockIdx.x == 0;
        const uint32_t between = is_before_grid ? 0 : share.inside.words[0];
        crowded = ~between & ~uint32_t{is_western_halo};
        int y = top_y = wrap_row(plan.height, share.first_row + top);
#pragma unroll
        for (int row = 0; row < ROWS; row++, y = next_row(plan.height, y)) {
            cells[row] = share.align(share.load(plan, job.current, y));
            if (is_before_grid)
                cells[row] = {};
            const bool is_inside = life_is_inside(y, plan.height, plan.border);
            inside[row] = is_inside ? between : 0;
            has_border_row |= !is_inside;
            rows_to_send |= life_lane_sends(&plan, &share, top + row) << row;
            rows_to_receive |= life_lane_receives(&plan, &share, top + row) << row;
        }
        if (is_before_grid)
            rows_to_receive = 0;
    }

    /* B3/S23 keeps the side borders dead without a mask, if two of any three rows count two more
     * cells there: nothing is born in a crowd. The addition leaves the logic unit free. */
    template <bool IS_MASKED> __device__ triple add_row(int row) const
    {
        triple sum = add_across(cells[row]).words[0];
        if (!IS_MASKED && (row % 3 < 2 || row >= ROWS - 2))
            sum.twos += crowded;
        return sum;
    }

    template <bool IS_MASKED> __device__ void add_inner_rows()
    {
#pragma unroll
        for (int row = 1; row < ROWS - 1; row++)
            sums[row + 1] = add_row<IS_MASKED>(row);
    }

    template <bool IS_MASKED> __device__ void publish(edge *mine)
    {
        mine[TOP] = {sums[1] = add_row<IS_MASKED>(0)};
        mine[BOTTOM] = {sums[ROWS] = add_row<IS_MASKED>(ROWS - 1)};
        if (SUMS_AHEAD)
            add_inner_rows<IS_MASKED>();
    }

    template <bool IS_MASKED> __device__ void advance(const edge *above, const edge *below)
    {
        sums[0] = above[BOTTOM].sums;
        sums[ROWS + 1] = below[TOP].sums;
        if (!SUMS_AHEAD)
            add_inner_rows<IS_MASKED>();
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            const uint32_t next = next_word<IS_CONWAY>(job, sums[row], sums[row + 1], sums[row + 2],
                                                       cells[row].words[0]);
            cells[row] = {IS_MASKED ? next & inside[row] : next};
        }
    }

    /* The warp works in the first `busy` generations, and then only lets the others go on. Unlike
     * __syncthreads, this barrier may be met in several places. */
    template <bool IS_MASKED> __device__ void evolve(edge *mine, int generations, int busy)
    {
        const edge *above = mine - job.plan.strip_lanes, *below = mine + job.plan.strip_lanes;
        const auto take_step = [&](int from, int to) {
            __barrier_sync(0);
            advance<IS_MASKED>(above + from, below + from);
            publish<IS_MASKED>(mine + to);
        };
        __barrier_sync(0);
        publish<IS_MASKED>(mine);
#pragma unroll 1
        for (int pairs = busy / 2; pairs > 0; pairs--) {
            take_step(0, OTHER_COPY);
            take_step(OTHER_COPY, 0);
        }
        if (busy % 2)
            take_step(0, OTHER_COPY);
#pragma unroll 1
        for (int idle = generations - busy; idle > 0; idle--)
            __barrier_sync(0);
    }

    /* A tall column has no registers for what the compiler would prepare for every exchange. */
    static __device__ int afresh(int value)
    {
        return ROWS > 8 ? opaque(value) : value;
    }

    /* Calls take(row, word) for each of `rows`. */
    template <typename Take>
    __device__ void receive(const mail_column &mail, uint32_t rows, Take take) const
    {
        constexpr int BATCH = ROWS <= 14 ? ROWS : ROWS / 2;
        int y = top_y;
#pragma unroll
        for (int first = 0; first < ROWS; first += BATCH)
            y = mail.receive<BATCH>(afresh(y), rows >> first,
                                    [&](int index, uint32_t word) { take(first + index, word); });
    }

    __device__ void renew_halo(unsigned exchange)
    {
        mail_column mail = mail_column::of(job, exchange, share.offset);
        mail.first = opaque(mail.first);
        const uint32_t sent = afresh(rows_to_send), received = afresh(rows_to_receive);
#pragma unroll
        for (int row = 0, y = afresh(top_y); row < ROWS; row++, y = next_row(job.plan.height, y))
            if (sent >> row & 1)
                mail.send(y, cells[row].words[0]);
        let_messages_travel();
        receive(mail, received, [&](int row, uint32_t word) { cells[row] = {word}; });

        const uint32_t split_rows = life_lane_second_rows(&share, sent, received);
        if (__any_sync(ALL_LANES, split_rows))
            receive(mail_column::of(job, exchange, share.second_offset), split_rows,
                    [&](int row, uint32_t second) {
                        cells[row] = share.align({cells[row], second});
                    });
    }
};

template <int ROWS, bool IS_CONWAY>
__global__ __launch_bounds__(LIFE_TILE_MAX_THREADS, 1) void evolve_tiles(const life_job job)
{
    __shared__ edge edges[2 * OTHER_COPY];
    for (unsigned index = threadIdx.x; index < SPEEDUP_COUNT(edges); index += blockDim.x)
        edges[index] = {};

    const life_plan &plan = job.plan;
    const int warp_rows = LIFE_WARP / plan.strip_lanes * ROWS;
    const int warp_top = warp_in_block() * warp_rows - plan.depth;
    const int distance_to_band =
        max(max(-(warp_top + warp_rows - 1), warp_top - (plan.band_rows - 1)), 0);
    tile_column<ROWS, IS_CONWAY> column(job,
                                        int(threadIdx.x) / plan.strip_lanes * ROWS - plan.depth);

    const bool is_masked = !IS_CONWAY || __any_sync(ALL_LANES, column.has_border_row);
    edge *const mine = &edges[LIFE_WARP + threadIdx.x];
    unsigned exchange = job.exchanges_before;
    for (int left = job.generations;; left -= plan.depth) {
        /* A warp rests once its rows can no longer reach the band. */
        const int generations = min(left, plan.depth);
        const int busy = max(generations - distance_to_band, 0);
        if (is_masked)
            column.template evolve<true>(mine, generations, busy);
        else
            column.template evolve<false>(mine, generations, busy);
        if (left <= plan.depth)
            break;
        column.renew_halo(++exchange);
    }
    const int top = opaque(column.top);
    uint8_t *const band =
        in_row<uint8_t>(plan, job.spare + column.share.offset, column.share.first_row);
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        column.share.store_below(plan, band, top + row, column.cells[row]);
}

template <int... ROWS> life_kernel_function kernel_among(int thread_rows, bool is_conway)
{
    const struct {
        int rows;
        life_kernel_function conway, general;
    } kernels[] = {{ROWS, evolve_tiles<ROWS, true>, evolve_tiles<ROWS, false>}...};
    for (const auto &kernel : kernels)
        if (kernel.rows == thread_rows)
            return is_conway ? kernel.conway : kernel.general;
    return nullptr;
}

} // namespace

life_kernel_function life_tile_kernel(int thread_rows, bool is_conway)
{
    return kernel_among<LIFE_TILE_HEIGHTS>(thread_rows, is_conway);
}

size_t life_tile_message_bytes(size_t pitch, int height)
{
    return MAILBOXES * mailbox_bytes(pitch, height);
}
