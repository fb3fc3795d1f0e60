#!/bin/bash
# The OpenMP collector in real programs: that they do what they did, and what it counts, and where.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"

cases=$SOURCE/tests/cases/openmp
unset "${!OMP_@}" "${!GOMP_@}" "${!KMP_@}"
export OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive OMP_SCHEDULE=dynamic,4 OMP_CANCELLATION=true
export KMP_TEAMS_THREAD_LIMIT=8 # or else the number of CPUs limits the teams

# compile COMPILER ARGUMENT...: inlining would give a region several places, or none.
compile() {
    needs "$1"
    [[ $1 != clang* ]] || "$1" -fopenmp -E -include omp.h -x c /dev/null >/dev/null 2>&1 ||
        skip "$1 has no OpenMP"
    expect 0 "$1" -g -O1 -fno-inline -w -fopenmp -pthread "${@:2}"
}

# plugin COMPILER ARGUMENT...: makes COMPILER.so.
plugin() {
    compile "$1" -O2 -shared -fPIC "$cases/plugin.c" -o "$1.so" "${@:2}"
}

# profile COMMAND...: it must print the same as without the instruments.
profile() {
    expect 0 timeout 60 env LD_PRELOAD="${PRELOAD:-}" "$@"
    mv output plain
    rm -rf profile && mkdir profile
    expect 0 timeout 60 env SPEEDUP_PROFILE="$PWD/profile" LD_PRELOAD="$INSTRUMENTS ${PRELOAD:-}" "$@"
    same "$(<output)" "$(<plain)"
    same "$(cat profile/* | grep -c ^process)" 1
}

# "FILE:LINE CALLS THREADS" of each region. THREADS is work, imbalance and overhead over seconds.
regions() {
    local module offset rest
    lacks -r ^unseen profile >&2 || fail "something was not seen"
    awk -F'\t' '$1 == "region" {
        if ($7 < 0 || $8 <= 0 || $9 < 0 || $10 < 0) exit 2
        printf "%s\t%x\t%d %.9g\n", $3 ? $3 : "-", $4, $5, ($8 + $9 + $10) / $6 }' profile/* |
        while IFS=$'\t' read -r module offset rest; do
            if [[ $module == - ]]; then
                echo "unknown $rest"
            else
                echo "$(addr2line -se "$module" "$offset" | cut -d' ' -f1) $rest"
            fi
        done | sort
}

# at SOURCE PATTERN CALLS THREADS: the same for the lines that match.
at() {
    grep -n -- "$2" "$cases/$1" | sed "s/:.*/ $3 $4/; s/^/$1:/" | sort
}

unseen() {
    same "$(cat profile/* | cut -f1 | xargs)" 'unseen process'
    grep -q "^unseen.*$1" profile/* || fail "the reason is not '$1' but: $(grep ^unseen profile/*)"
}

# ---- Constructs ----------------------------------------------------------------------------------

# check_constructs COMPILER ARGUMENT...
check_constructs() {
    local threads
    compile "$1" "$cases/constructs.c" -o constructs "${@:2}"
    for threads in 1 3 5; do # from 5 on, LLVM's reductions use a barrier
        OMP_NUM_THREADS=$threads profile ./constructs
        same "$(regions)" "$({
            at constructs.c 'omp parallel\($\| [^in]\)' 3 "$threads"
            at constructs.c 'omp parallel if' 3 1
            at constructs.c 'omp parallel num_threads(2)' 3 2
        } | sort)"
    done
}

test_constructs_with_gcc() { check_constructs gcc; }
test_constructs_with_clang() { check_constructs clang -latomic; }

test_fortran() {
    compile gfortran "$cases/constructs.f90" -o constructs
    profile ./constructs
    says 'answer 600 300 600'
    same "$(regions)" "$(at constructs.f90 'omp parallel' 3 3)"
}

check_exceptions() {
    compile "$1" "$cases/exceptions.cpp" -o exceptions
    profile ./exceptions
    says 'answer 335'
    same "$(regions)" "$(at exceptions.cpp 'omp parallel' 1 3)"
}

test_exceptions_with_gcc() { check_exceptions g++; }
test_exceptions_with_clang() { check_exceptions clang++; }

# More regions than there are thunks.
test_many_regions() {
    {
        echo 'int printf(const char *, ...); int main(void) { static int sum;'
        seq 600 | sed 's/.*/_Pragma("omp parallel") __sync_fetch_and_add(\&sum, &);/'
        echo 'return printf("answer %d", sum) < 0; }'
    } >many.c
    compile gcc -O0 -g0 many.c -o many
    profile ./many
    says 'answer 540900'
    same "$(awk -F'\t' '$1 == "region" && $8 > 0 { print $5 }' profile/* | uniq -c | xargs)" '600 1'
}

# ---- Surroundings --------------------------------------------------------------------------------

check_situations() {
    compile "$@" -o situations
    profile ./situations nested 1
    says 'answer 1500'
    same "$(regions)" "$(at situations.c '/\* outer' 1 3)"
    profile ./situations nested 2
    says 'answer 1500'
    unseen 'nested parallel regions'

    profile ./situations pthread 0
    says 'answer 1003'
    same "$(regions | cut -d' ' -f2- | xargs)" '1 3 1 3'
    profile ./situations pthread 1
    says 'answer 2003'
    unseen 'several threads start'

    profile ./situations fork
    says 'answer 7'
    same "$(regions | awk '{ calls += $2 } END { print calls }')" 2

    profile ./situations exit 0
    unseen 'ended inside a parallel region'
    profile ./situations exit 1
    unseen 'ended inside a parallel region'
}

# libgomp runs the teams one after another.
test_situations_with_gcc() {
    check_situations gcc "$cases/situations.c"
    profile ./situations teams 2
    says 'answer 4'
    same "$(regions)" "$(at situations.c '/\* plain' 4 2)"
}

test_situations_with_clang() {
    local count
    check_situations clang "$cases/situations.c"
    for count in 1 2; do
        profile ./situations teams $count
        says 'answer 4'
        unseen 'teams construct'
    done
}

test_gcc_with_llvms_runtime() {
    compile gcc -c "$cases/situations.c"
    check_situations clang situations.o
}

# ---- Finding the runtime -------------------------------------------------------------------------

test_runtimes_may_come_and_go_by_dlopen() {
    plugin gcc
    plugin clang
    expect 0 gcc "$cases/loader.c" -ldl -o loader
    profile ./loader ./gcc.so ./clang.so ./gcc.so
    same "$(xargs <output)" 'answer 303 answer 303 answer 303'
    same "$(regions)" "$(at plugin.c 'omp parallel' 1 3 && at plugin.c 'omp parallel' 2 3)"

    # Each takes the addresses of the last. The copies keep the runtimes loaded.
    cp gcc.so gcc-copy.so && cp clang.so clang-copy.so
    profile ./loader ./gcc-copy.so ./clang-copy.so ./gcc.so - ./clang.so - ./gcc.so
    same "$(uniq -c output | xargs)" '5 answer 303'
}

test_a_region_may_run_while_its_library_loads() {
    local compiler
    for compiler in gcc clang; do
        plugin $compiler -DRUNS_WHEN_LOADED
        expect 0 $compiler "$cases/loader.c" -ldl -o loader
        profile ./loader ./$compiler.so
        says 'answer 303'
        same "$(regions | awk '{ calls += $2 } END { print calls }')" 2
    done
}

test_a_region_may_call_a_library_with_another_runtime() {
    local pair
    for pair in gcc,clang clang,gcc; do
        plugin "${pair#*,}"
        compile "${pair%,*}" "$cases/caller.c" "$PWD/${pair#*,}.so" -o caller
        profile ./caller
        says 'answer 1000 1000'
        same "$(regions)" "$(at caller.c 'omp parallel' 1 3)"
    done
}

test_a_program_may_look_for_a_runtime_that_is_absent() {
    needs gcc
    expect 0 gcc -fPIE -pie "$cases/probe.c" -ldl -o probe
    profile ./probe
    says 'answer 42'
    unseen 'no library has'
}

# ---- Other tools ---------------------------------------------------------------------------------

tool_and_instruments_saw_all() {
    says 'the tool saw 1 regions and 3 threads'
    same "$(regions)" "$(at situations.c '/\* plain' 1 3)"
}

test_a_programs_own_tool_keeps_working() {
    compile clang -shared -fPIC "$cases/tool.c" -o tool.so
    compile clang -c "$cases/situations.c"
    compile clang situations.o -o alone
    compile clang situations.o -Wl,--no-as-needed "$PWD/tool.so" -o linked
    compile clang situations.o "$cases/tool.c" -o built-in
    profile ./linked
    tool_and_instruments_saw_all
    PRELOAD=$PWD/tool.so profile ./alone
    tool_and_instruments_saw_all
    OMP_TOOL_LIBRARIES=$PWD/missing.so:$PWD/tool.so profile ./alone
    tool_and_instruments_saw_all

    # The runtime finds this one before ours.
    profile ./built-in
    says 'the tool saw 1 regions and 3 threads'
    unseen 'OMPT tool of its own'
    OMP_TOOL=disabled profile ./alone
    unseen 'OMP_TOOL'
}

run_tests
