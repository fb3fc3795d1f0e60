#!/bin/bash
# The MPI collector in real programs: what it counts, where, and that the ranks' operations match.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

cases=$SOURCE/tests/cases/mpi
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1
export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_rmaps_base_oversubscribe=1
export UCX_TLS=self,sm

# use openmpi|mpich: by Debian's names.
use() {
    mpi=$1
    needs "mpicc.$mpi"
    needs "mpirun.$mpi"
}

compile() {
    expect 0 "mpicc.$mpi" -g -w "$@"
}

# profile ARGUMENT...: those of mpirun. Only the ranks' files are kept, in profile/.
profile() {
    rm -rf profile && mkdir profile
    expect 0 timeout 60 env SPEEDUP_PROFILE="$PWD/profile" LD_PRELOAD="${PRELOAD:-} $INSTRUMENTS" \
        "mpirun.$mpi" "$@"
    keep_ranks
}

keep_ranks() {
    lacks -r ^unseen profile || fail "something was not seen"
    grep -rL ^rank profile | xargs -r rm
}

# calls NAME: summed over ranks and places.
calls() {
    awk -F'\t' -v name="MPI_$1" '$1 == "mpi" && $2 == name { n += $5 } END { print n + 0 }' profile/*
}

# "M of N": how many of the operations have all their ranks.
matched() {
    awk -F'\t' '$1 == "operation" { wanted[$2] = $5; if (!seen[$2, FILENAME]++) ranks[$2]++ }
        END { for (name in wanted) { n++; m += ranks[name] == wanted[name] } print m " of " n }' profile/*
}

# called_from NAME SOURCE: the place of that function is its line in the source.
called_from() {
    local module offset
    read -r module offset < <(awk -F'\t' -v name="MPI_$1" '$2 == name { print $3, $4 }' profile/*)
    same "$(addr2line -se "$module" "$(printf %x "$offset")" | cut -d' ' -f1)" \
        "$2:$(grep -n "MPI_$1(" "$cases/$2" | cut -d: -f1)"
}

# For calls.c on 3 ranks, which makes 33 messages and 13 collectives.
counted_all() {
    says 'total 42'
    same "$(awk -F'\t' '$1 == "rank" { print $5 "/" $6 }' profile/* | sort | xargs)" '0/3 1/3 2/3'
    same "$(for name in Barrier Allreduce Ssend Isend Wait Win_fence; do calls $name; done | xargs)" \
        '3 3 1 18 27 6'
    same "$(matched)" '46 of 46'
    called_from Allreduce calls.c
}

check_c() {
    use "$1"
    compile "$cases/calls.c" -o calls
    profile -np 3 ./calls
    counted_all
}

check_fortran() {
    local binding
    use "$1"
    needs gfortran
    for binding in HEADER MODULE=mpi MODULE=mpi_f08; do
        expect 0 "mpif90.$mpi" -g "-D$binding" "$cases/bindings.F90" -o bindings
        profile -np 2 ./bindings
        says 'total 41'
        same "$(calls Sendrecv) $(calls Allreduce) $(calls Barrier), $(matched)" '2 2 2, 4 of 4'
        called_from Allreduce bindings.F90
        called_from Barrier bindings.F90
    done
}

test_c_with_open_mpi() { check_c openmpi; }
test_c_with_mpich() { check_c mpich; }
test_fortran_with_open_mpi() { check_fortran openmpi; }
test_fortran_with_mpich() { check_fortran mpich; }

test_a_programs_own_tool_keeps_working() {
    use openmpi
    compile -shared -fPIC "$cases/tool.c" -o tool.so
    compile "$cases/calls.c" -o plain
    compile "$cases/calls.c" "$PWD/tool.so" -o linked
    PRELOAD=$PWD/tool.so profile -np 3 ./plain
    same "$(grep -c 'the tool saw' output)" 3
    counted_all
    profile -np 3 ./linked
    same "$(grep -c 'the tool saw' output)" 3
    counted_all
}

test_mpi_may_come_by_dlopen() {
    use openmpi
    compile -shared -fPIC "$cases/calls.c" -o calls.so
    expect 0 cc "$cases/loader.c" -ldl -o loader
    profile -np 3 ./loader ./calls.so
    counted_all
}

test_a_rank_without_the_library_holds_nobody_up() {
    use openmpi
    compile "$cases/calls.c" -o calls
    profile -np 2 ./calls : -np 1 env -u LD_PRELOAD ./calls
    says 'total 42'
    same "$(calls Allreduce)" 2
}

test_threads_may_call_at_once() {
    use openmpi
    compile -fopenmp "$cases/threads.c" -o threads
    profile -np 2 --bind-to none ./threads
    same "$(grep -c 'found 20000' output) $(calls Sendrecv)" '2 40000'
    same "$(grep -c ^operation profile/* | cut -d: -f2 | xargs)" '4096 4096'
    same "$(awk -F'\t' '$1 == "mpi" { print $2, ($6 > 0), ($7 > 0) }' profile/* | sort -u | xargs)" \
        'MPI_Barrier 1 0 MPI_Sendrecv 0 1'
}

# The program looks for the large-count form, which this library lacks.
test_an_unknown_library_is_passed_through() {
    echo 'int MPI_Init(void) { return 0; } int MPI_Send(int n) { return n; }' >stubs.c
    echo 'int MPI_Init(void), MPI_Send(int), MPI_Send_c(long) __attribute__((weak));
        int main(void) { return MPI_Init() + (MPI_Send_c ? MPI_Send_c(7) : MPI_Send(7)); }' >main.c
    expect 0 cc -shared -fPIC stubs.c -o stubs.so
    expect 0 cc main.c "$PWD/stubs.so" -o main
    mkdir profile
    expect 7 env SPEEDUP_PROFILE="$PWD/profile" LD_PRELOAD="$INSTRUMENTS" ./main
    grep -q '^unseen.*neither Open MPI nor MPICH' profile/* || fail "no reason is given"
}

# on_other_node ARGUMENT...: the node is this machine, behind an ssh that passes no environment on.
on_other_node() {
    local further settings=("LD_PRELOAD=$INSTRUMENTS" "SPEEDUP_PROFILE=$PWD/profile" "ODD=it's \$a *")
    script agent <<'END'
shift
exec env -i PATH="$PATH" UCX_TLS="$UCX_TLS" sh -c "$*"
END
    rm -rf profile && mkdir profile
    mapfile -t further < <("$MPI_SETTINGS" "$PWD" "${settings[@]}")
    expect 0 timeout 60 env "${settings[@]}" "${further[@]}" mpirun.openmpi \
        --mca plm_rsh_agent "$PWD/agent" --host 127.0.0.2:3 "$@"
}

test_ranks_on_other_nodes_get_the_library() {
    use openmpi
    compile "$cases/calls.c" -o calls
    compile -shared -fPIC "$cases/tool.c" -o tool.so
    on_other_node -np 3 -x LD_PRELOAD="$PWD/tool.so" calls
    says 'the tool saw'
    keep_ranks
    counted_all
    on_other_node -np 1 -x LD_PRELOAD printenv LD_PRELOAD ODD
    same "$(<output)" "$INSTRUMENTS"$'\n'"it's \$a *"
    on_other_node -np 1 --mca mca_base_env_list OWN=1 printenv OWN LD_PRELOAD
    same "$(<output)" $'1\n'"$INSTRUMENTS"
}

test_binding_can_be_stopped() {
    use openmpi
    needs_two_cpus
    local further
    mapfile -t further < <("$MPI_SETTINGS" "$PWD")
    expect 0 env "${further[@]}" mpirun.openmpi -np 1 grep Cpus_allowed: /proc/self/status
    says "$(grep Cpus_allowed: /proc/self/status)"
}

run_tests
