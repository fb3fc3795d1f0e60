#include "instrument/mpi/library.h"

#include "instrument/mpi/table.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

struct mpi_abi library_abi;

static const struct mpi_abi open_mpi = {false, .any_source = -1, .status_ints = 6};
static const struct mpi_abi mpich = {true, .any_source = -2, .status_ints = 5,
                                     .source_in_status = 2, .status_ignore = 1};
static const union {
    uintptr_t number;
    word handle;
} mpich_world = {0x44000000};

/* MPICH writes an int where these have a word, which is its low half on a little-endian CPU. */
static struct {
    word (*Comm_f2c)(int);
    int (*Comm_test_inter)(word, int *);
    int (*Comm_group)(word, word *);
    int (*Comm_remote_group)(word, word *);
    int (*Win_get_group)(word, word *);
    int (*File_get_group)(word, word *);
    int (*Group_rank)(word, int *);
    int (*Group_size)(word, int *);
    int (*Group_translate_ranks)(word, int, const int *, word, int *);
    int (*Group_free)(word *);
} mpi;

static word world_group;

enum { CACHED_GROUPS = 64, HASHED_MEMBERS = 16 };

static struct {
    uint64_t key;
    struct mpi_group group;
} cache[CACHED_GROUPS];

any_function *library_find(const char *name, const void *caller)
{
    any_function *found = instrument_next(name, caller);
    for (const struct link_map *module = _r_debug.r_map; !found && module; module = module->l_next)
        found = instrument_next(name, module->l_ld);
    return found;
}

#define FIND(name) (mpi.name = (__typeof__(mpi.name))library_find("PMPI_" #name, caller))

bool library_open(const void *caller, struct mpi_group *world)
{
    const bool is_open_mpi = library_find("ompi_mpi_comm_world", caller) && FIND(Comm_f2c);
    if (!(is_open_mpi || library_find("MPIR_Dup_fn", caller)) ||
        !(FIND(Comm_test_inter) && FIND(Comm_group) && FIND(Comm_remote_group) &&
          FIND(Win_get_group) && FIND(Group_rank) && FIND(Group_size) &&
          FIND(Group_translate_ranks) && FIND(Group_free)))
        return false;
    FIND(File_get_group); /* which a library may be built without */
    library_abi = is_open_mpi ? open_mpi : mpich;
    word communicator = is_open_mpi ? mpi.Comm_f2c(0) : mpich_world.handle;
    if (mpi.Comm_group(communicator, &world_group) != 0)
        return false;
    *world = library_group(ROLE_COLLECTIVE, communicator);
    return world->size > 0;
}

/* A few members stand for all, since translating each can take as long as the group is large. */
static struct mpi_group describe(int (*get_group)(word, word *), word handle)
{
    struct mpi_group group = {0};
    word members = NULL;
    if (!get_group || get_group(handle, &members) != 0)
        return group;
    int ranks[HASHED_MEMBERS];
    int in_world[HASHED_MEMBERS] = {0};
    const bool ok =
        mpi.Group_rank(members, &group.rank) == 0 && mpi.Group_size(members, &group.size) == 0;
    const int count = group.size < HASHED_MEMBERS ? group.size : HASHED_MEMBERS;
    for (int i = 0; i < count; i++)
        ranks[i] = (int)((int64_t)i * group.size / count);
    if (!ok || mpi.Group_translate_ranks(members, count, ranks, world_group, in_world) != 0)
        group.size = 0;
    (void)mpi.Group_free(&members);
    group.local = (uint64_t)group.size;
    for (int i = 0; i < count; i++)
        group.local = hash_pair(group.local, (uint64_t)in_world[i]);
    group.remote = group.local;
    return group;
}

static struct mpi_group describe_communicator(word handle)
{
    struct mpi_group group = describe(mpi.Comm_group, handle);
    int is_inter = 0;
    if (mpi.Comm_test_inter(handle, &is_inter) == 0 && is_inter) {
        const struct mpi_group other = describe(mpi.Comm_remote_group, handle);
        group.remote = other.local;
        group.size += other.size;
    }
    return group;
}

struct mpi_group library_group(enum role role, word handle)
{
    const uint64_t key = hash_pair(0, library_abi.has_int_handles ? (uint32_t)word_to_int(handle)
                                                                  : (uintptr_t)handle);
    const size_t slot = key % CACHED_GROUPS;
    if (cache[slot].key != key) {
        cache[slot].key = key;
        cache[slot].group = role == ROLE_WINDOW ? describe(mpi.Win_get_group, handle)
                            : role == ROLE_FILE ? describe(mpi.File_get_group, handle)
                                                : describe_communicator(handle);
    }
    return cache[slot].group;
}

void library_forget_groups(void)
{
    memset(cache, 0, sizeof cache);
}

uint64_t library_request(word requests, int index)
{
    return library_abi.has_int_handles ? ((const uint32_t *)requests)[index]
                                       : (uintptr_t)((const word *)requests)[index];
}
