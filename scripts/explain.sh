#!/bin/bash
# Measures, on this machine, how well `explain: true` reads planted causes. Leave it otherwise idle.
#
#   scripts/explain.sh DIR [CASE]...
#
# A case is PROGRAM:CAUSE, a mix such as openmp:serial+lock, or a program for all its usual cases.
#
#   openmp    serial, imbalance, turns, tasks, lock, dynamic, bandwidth, sharing
#   fortran   serial, turns, lock, dynamic, bandwidth, sharing
#   mpi       late, relay, messages
#   hybrid    those of mpi, and serial, with two threads in each rank
#   regions   time: what the instruments add to regions of 100 us; memory: to ten million regions
#
# Programs and runs that DIR already holds are used again. CC, FC, MPICC and MPIRUN name the tools,
# and SPEEDUP a program other than build/speedup. CPUS is how many to use, if not all, and
# MPI_REPEATS how many rounds MPI gets, if not 3.
set -euo pipefail
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")/explain")
program=${SPEEDUP:-$here/../../build/speedup}
folder=${1:-}
cpus=${CPUS:-$(env -u OMP_NUM_THREADS nproc)}

usual=(openmp:{serial,imbalance,turns,tasks,lock,dynamic,bandwidth,sharing}
    openmp:{serial+imbalance+lock,turns+dynamic+sharing,serial+bandwidth}
    fortran:{serial+turns+lock,dynamic+bandwidth+sharing}
    mpi:{late,messages,relay+messages} hybrid:late+messages+serial regions:{time,memory})

# Open MPI may run as root, and on every hardware thread. Both MPIs keep to shared memory.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo UCX_TLS=self,sm
# Huge pages, or `bandwidth` would mostly measure page faults.
export GLIBC_TUNABLES=glibc.malloc.hugetlb=1

must() {
    "$program" "$@" >log 2>&1 || { cat log >&2 && exit 1; }
}

# compile COMPILER SOURCE: fails only if the program is missing, and the compiler too.
compile() {
    [[ ! -x ${2%.*} ]] || return 0
    command -v "$1" >/dev/null || { echo "Skipped, since there is no $1." >&2 && return 1; }
    "$1" -O2 -g -fopenmp -o "${2%.*}" "$here/$2" || exit 1
}

# measure NAME LINE...: runs a config with those lines into the folder NAME, unless that is done.
measure() {
    [[ ! -f $1/index.html ]] || return 0
    printf '%s\n' 'name: planted' 'workload: command' 'explain: true' 'max_wait: 50%' \
        "${@:2}" >"$1.yaml"
    rm -rf "$1"
    must run "$1.yaml" --out "$1" --no-report
    # Figures would take longer than the numbers.
    PATH=/nonexistent must report "$1"
}

# summarise PROGRAM NAME FILE: runs one of the awk programs on a run's samples and another file.
summarise() {
    awk -F, -f "$here/../reproducibility/summaries.awk" -f "$here/$1.awk" -v name="$2" \
        "$2/planted/samples.csv" "$2/planted/$3"
}

# plant NAME LINE...
plant() {
    local share metrics=
    for share in imbalance overhead communication contention extra_work; do
        metrics+="in_$share: '$share +(\S+)', "
    done
    measure "$@" "metrics: {$metrics}" "check: 'checksum (\S+)'"
    summarise shares "$1" losses.csv | tee -a shares.txt
}

# on_threads PROGRAM CAUSES
on_threads() {
    plant "$1-$2" "params: {threads: [1, $cpus]}" "implementations: {openmp: {run: [./$1, $2]}}"
}

# on_ranks NAME CAUSES THREADS. MPI is slow to start, hence fewer rounds.
on_ranks() {
    local ranks=$((cpus / $3))
    plant "$1-$2" "repeats: ${MPI_REPEATS:-3}" 'tuning: [ranks]' "params: {ranks: 1..$ranks, threads: 1..$3}" \
        "where: ranks * threads == 1 or ranks == $ranks and threads == $3" \
        "implementations: {mpi: {processors: ranks * threads,
            run: [${MPIRUN:-mpirun}, --bind-to, none, -np, '{ranks}', ./mpi, $2]}}"
}

regions_time() {
    measure regions-time "params: {threads: $cpus}" \
        'implementations: {openmp: {run: [./regions, 2000, 100]}}'
    summarise slowdown regions-time profiles.csv
}

# Only the instrumented run, which has SPEEDUP_PROFILE, takes the time for all the regions.
regions_memory() {
    measure regions-memory 'repeats: 1' 'params: {threads: 2}' "implementations: {openmp: {run:
        [sh, -c, './regions \${SPEEDUP_PROFILE:+1000}0000 0 >peaks']}}"
    awk '{ printf "Peak memory after %d regions: %d KiB; after %d: %d KiB\n",
        $1 / 1000, $2, $1, $3 }' peaks
}

run_case() {
    local causes=${1#*:} each
    case $1 in
    openmp:*) if compile "${CC:-cc}" openmp.c; then on_threads openmp "$causes"; fi ;;
    fortran:*) if compile "${FC:-gfortran}" fortran.f90; then on_threads fortran "$causes"; fi ;;
    mpi:*) if compile "${MPICC:-mpicc}" mpi.c; then on_ranks mpi "$causes" 1; fi ;;
    hybrid:*) if compile "${MPICC:-mpicc}" mpi.c; then on_ranks hybrid "$causes" 2; fi ;;
    regions:time | regions:memory) if compile "${CC:-cc}" regions.c; then "regions_$causes"; fi ;;
    openmp | fortran | mpi | hybrid | regions)
        for each in "${usual[@]}"; do [[ $each != "$1":* ]] || run_case "$each"; done
        ;;
    *) usage ;;
    esac
}

usage() {
    sed -n '4s/^#  /usage:/p; 5,16s/^# \?//p' "$here.sh" >&2
    exit 2
}

[[ $folder == [!-]* ]] || usage
((cpus > 1)) || { echo 'This takes two CPUs or more.' >&2 && exit 2; }
program=$(realpath "$program")
mkdir -p "$folder"
cd "$folder"
shift
(($# > 0)) || set -- "${usual[@]}"
printf '%-36s %-13s %8s %8s %10s\n' "On $cpus CPUs" share expected read difference | tee shares.txt
for each; do run_case "$each"; done
awk 'NR > 1 && $5 ^ 2 >= worst ^ 2 { worst = $5; where = $2 " of " $1 }
    END { if (where) print "Worst difference: " worst ", in " where }' shares.txt
