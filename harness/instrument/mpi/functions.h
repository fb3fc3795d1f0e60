/* The functions that can take time. A row has the name in C and in Fortran, and then the fields of
 * a `struct mpi_function`, which count arguments from 0. */
#ifndef INSTRUMENT_MPI_FUNCTIONS_H
#define INSTRUMENT_MPI_FUNCTIONS_H

// clang-format off

/* A blocking function, and its nonblocking and persistent forms. */
#define THREE_FORMS(X, Name, name, role, at, status_at, request_at)          \
    X(Name, name, role, at, .status = (status_at))                           \
    X(I##name, i##name, role, at, .request = (at) + 1)                       \
    X(Name##_init, name##_init, role, at, .request = (request_at), .is_persistent = true)

#define SEND(X, Name, name) THREE_FORMS(X, Name, name, ROLE_SEND, 5, 0, 6)
#define COLLECTIVE(X, Name, name, at) THREE_FORMS(X, Name, name, ROLE_COLLECTIVE, at, 0, (at) + 2)
#define CREATE(X, Name, name, role, at) X(Name, name, role, at, .changes_handles = true)
#define TIMED(X, Name, name) X(Name, name, ROLE_NONE, 0)

#define FILE_ACCESS(X, verb)                                                 \
    TIMED(X, File_##verb, file_##verb)                                       \
    TIMED(X, File_##verb##_at, file_##verb##_at)                             \
    TIMED(X, File_##verb##_shared, file_##verb##_shared)                     \
    TIMED(X, File_i##verb, file_i##verb)                                     \
    TIMED(X, File_i##verb##_at, file_i##verb##_at)                           \
    TIMED(X, File_i##verb##_shared, file_i##verb##_shared)                   \
    X(File_i##verb##_all, file_i##verb##_all, ROLE_FILE, 0, .request = 4)    \
    X(File_i##verb##_at_all, file_i##verb##_at_all, ROLE_FILE, 0, .request = 5) \
    FILE_COLLECTIVE(X, File_##verb##_all, file_##verb##_all)                 \
    FILE_COLLECTIVE(X, File_##verb##_at_all, file_##verb##_at_all)           \
    FILE_COLLECTIVE(X, File_##verb##_ordered, file_##verb##_ordered)

#define FILE_COLLECTIVE(X, Name, name)                                       \
    X(Name, name, ROLE_FILE, 0)                                              \
    X(Name##_begin, name##_begin, ROLE_FILE, 0)                              \
    TIMED(X, Name##_end, name##_end)

/* These have a form for large counts, MPI_X_c, that differs only in the width of some words. */
#define FUNCTIONS_WITH_COUNTS(X)                                             \
    SEND(X, Send, send)                                                      \
    SEND(X, Bsend, bsend)                                                    \
    SEND(X, Rsend, rsend)                                                    \
    SEND(X, Ssend, ssend)                                                    \
    THREE_FORMS(X, Recv, recv, ROLE_RECEIVE, 5, 6, 6)                        \
    X(Sendrecv, sendrecv, ROLE_EXCHANGE, 10, .status = 11)                   \
    X(Isendrecv, isendrecv, ROLE_EXCHANGE, 10, .request = 11)                \
    X(Sendrecv_replace, sendrecv_replace, ROLE_EXCHANGE, 7, .status = 8)     \
    X(Isendrecv_replace, isendrecv_replace, ROLE_EXCHANGE, 7, .request = 8)  \
    TIMED(X, Mrecv, mrecv)                                                   \
    TIMED(X, Imrecv, imrecv)                                                 \
    COLLECTIVE(X, Bcast, bcast, 4)                                           \
    COLLECTIVE(X, Reduce, reduce, 6)                                         \
    COLLECTIVE(X, Allreduce, allreduce, 5)                                   \
    COLLECTIVE(X, Reduce_scatter_block, reduce_scatter_block, 5)             \
    COLLECTIVE(X, Scan, scan, 5)                                             \
    COLLECTIVE(X, Exscan, exscan, 5)                                         \
    COLLECTIVE(X, Gather, gather, 7)                                         \
    COLLECTIVE(X, Scatter, scatter, 7)                                       \
    COLLECTIVE(X, Allgather, allgather, 6)                                   \
    COLLECTIVE(X, Alltoall, alltoall, 6)                                     \
    COLLECTIVE(X, Neighbor_allgather, neighbor_allgather, 6)                 \
    COLLECTIVE(X, Neighbor_alltoall, neighbor_alltoall, 6)                   \
    CREATE(X, Win_create, win_create, ROLE_COLLECTIVE, 4)                    \
    CREATE(X, Win_allocate, win_allocate, ROLE_COLLECTIVE, 3)                \
    CREATE(X, Win_allocate_shared, win_allocate_shared, ROLE_COLLECTIVE, 3)  \
    TIMED(X, Put, put)                                                       \
    TIMED(X, Rput, rput)                                                     \
    TIMED(X, Get, get)                                                       \
    TIMED(X, Rget, rget)                                                     \
    TIMED(X, Accumulate, accumulate)                                         \
    TIMED(X, Raccumulate, raccumulate)                                       \
    TIMED(X, Get_accumulate, get_accumulate)                                 \
    TIMED(X, Rget_accumulate, rget_accumulate)                               \
    TIMED(X, Fetch_and_op, fetch_and_op)                                     \
    TIMED(X, Compare_and_swap, compare_and_swap)                             \
    FILE_ACCESS(X, read)                                                     \
    FILE_ACCESS(X, write)

#define OTHER_FUNCTIONS(X)                                                   \
    X(Init, init, ROLE_INIT, 0)                                              \
    X(Init_thread, init_thread, ROLE_INIT, 0)                                \
    X(Finalize, finalize, ROLE_FINALIZE, 0)                                  \
    X(Probe, probe, ROLE_PROBE, 2, .status = 3)                              \
    X(Iprobe, iprobe, ROLE_PROBE, 2, .flag = 3, .status = 4)                 \
    X(Mprobe, mprobe, ROLE_RECEIVE, 2, .status = 4)                          \
    X(Improbe, improbe, ROLE_RECEIVE, 2, .flag = 3, .status = 5)             \
    X(Start, start, ROLE_START, 0)                                           \
    X(Startall, startall, ROLE_START, 1)                                     \
    X(Wait, wait, ROLE_WAIT, 0, .status = 1)                                 \
    X(Test, test, ROLE_WAIT, 0, .flag = 1, .status = 2)                      \
    X(Waitall, waitall, ROLE_WAIT, 1, .status = 2)                           \
    X(Testall, testall, ROLE_WAIT, 1, .flag = 2, .status = 3)                \
    X(Waitany, waitany, ROLE_WAIT_ANY, 1, .status = 3)                       \
    X(Testany, testany, ROLE_WAIT_ANY, 1, .flag = 3, .status = 4)            \
    X(Waitsome, waitsome, ROLE_WAIT_SOME, 1, .status = 4)                    \
    X(Testsome, testsome, ROLE_WAIT_SOME, 1, .flag = 2, .status = 4)         \
    X(Request_get_status, request_get_status, ROLE_NONE, 0, .flag = 1)       \
    X(Parrived, parrived, ROLE_NONE, 0, .flag = 2)                           \
    COLLECTIVE(X, Barrier, barrier, 0)                                       \
    TIMED(X, Buffer_detach, buffer_detach)                                   \
    COLLECTIVE(X, Reduce_scatter, reduce_scatter, 5)                         \
    COLLECTIVE(X, Gatherv, gatherv, 8)                                       \
    COLLECTIVE(X, Scatterv, scatterv, 8)                                     \
    COLLECTIVE(X, Allgatherv, allgatherv, 7)                                 \
    COLLECTIVE(X, Alltoallv, alltoallv, 8)                                   \
    COLLECTIVE(X, Alltoallw, alltoallw, 8)                                   \
    COLLECTIVE(X, Neighbor_allgatherv, neighbor_allgatherv, 7)               \
    COLLECTIVE(X, Neighbor_alltoallv, neighbor_alltoallv, 8)                 \
    COLLECTIVE(X, Neighbor_alltoallw, neighbor_alltoallw, 8)                 \
    X(Comm_idup, comm_idup, ROLE_COLLECTIVE, 0, .request = 2, .changes_handles = true) \
    CREATE(X, Comm_dup, comm_dup, ROLE_COLLECTIVE, 0)                        \
    CREATE(X, Comm_dup_with_info, comm_dup_with_info, ROLE_COLLECTIVE, 0)    \
    CREATE(X, Comm_create, comm_create, ROLE_COLLECTIVE, 0)                  \
    CREATE(X, Comm_create_group, comm_create_group, ROLE_NONE, 0)            \
    CREATE(X, Comm_split, comm_split, ROLE_COLLECTIVE, 0)                    \
    CREATE(X, Comm_split_type, comm_split_type, ROLE_COLLECTIVE, 0)          \
    CREATE(X, Cart_create, cart_create, ROLE_COLLECTIVE, 0)                  \
    CREATE(X, Cart_sub, cart_sub, ROLE_COLLECTIVE, 0)                        \
    CREATE(X, Graph_create, graph_create, ROLE_COLLECTIVE, 0)                \
    CREATE(X, Dist_graph_create, dist_graph_create, ROLE_COLLECTIVE, 0)      \
    CREATE(X, Dist_graph_create_adjacent, dist_graph_create_adjacent, ROLE_COLLECTIVE, 0) \
    CREATE(X, Intercomm_create, intercomm_create, ROLE_COLLECTIVE, 0)        \
    CREATE(X, Intercomm_merge, intercomm_merge, ROLE_COLLECTIVE, 0)          \
    CREATE(X, Comm_spawn, comm_spawn, ROLE_NONE, 0)                          \
    CREATE(X, Comm_spawn_multiple, comm_spawn_multiple, ROLE_NONE, 0)        \
    CREATE(X, Comm_accept, comm_accept, ROLE_NONE, 0)                        \
    CREATE(X, Comm_connect, comm_connect, ROLE_NONE, 0)                      \
    CREATE(X, Comm_disconnect, comm_disconnect, ROLE_NONE, 0)                \
    CREATE(X, Comm_free, comm_free, ROLE_NONE, 0)                            \
    CREATE(X, Win_create_dynamic, win_create_dynamic, ROLE_COLLECTIVE, 1)    \
    X(Win_fence, win_fence, ROLE_WINDOW, 1)                                  \
    X(Win_test, win_test, ROLE_NONE, 0, .flag = 1)                           \
    TIMED(X, Win_post, win_post)                                             \
    TIMED(X, Win_start, win_start)                                           \
    TIMED(X, Win_complete, win_complete)                                     \
    TIMED(X, Win_wait, win_wait)                                             \
    TIMED(X, Win_lock, win_lock)                                             \
    TIMED(X, Win_lock_all, win_lock_all)                                     \
    TIMED(X, Win_unlock, win_unlock)                                         \
    TIMED(X, Win_unlock_all, win_unlock_all)                                 \
    TIMED(X, Win_flush, win_flush)                                           \
    TIMED(X, Win_flush_all, win_flush_all)                                   \
    TIMED(X, Win_flush_local, win_flush_local)                               \
    TIMED(X, Win_flush_local_all, win_flush_local_all)                       \
    TIMED(X, Win_sync, win_sync)                                             \
    TIMED(X, Win_free, win_free)                                             \
    CREATE(X, File_open, file_open, ROLE_COLLECTIVE, 0)                      \
    X(File_set_view, file_set_view, ROLE_FILE, 0)                            \
    X(File_set_size, file_set_size, ROLE_FILE, 0)                            \
    X(File_preallocate, file_preallocate, ROLE_FILE, 0)                      \
    X(File_seek_shared, file_seek_shared, ROLE_FILE, 0)                      \
    X(File_sync, file_sync, ROLE_FILE, 0)                                    \
    TIMED(X, File_close, file_close)                                         \
    TIMED(X, File_delete, file_delete)

// clang-format on

#endif
