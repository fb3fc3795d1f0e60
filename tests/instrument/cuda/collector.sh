#!/bin/bash
# The CUDA collector, over a fake CUPTI. INSTRUMENT is the library, and CUPTI_INCLUDE may name a
# folder with the headers of another CUPTI.
# shellcheck source=tests/cli/common.sh
source "$SOURCE/tests/cli/common.sh"
unset CUDA_HOME CUDA_PATH

FAKE=$FIXTURES/libcupti.so.12
TAKEN='unseen the program uses CUPTI itself'
INCOMPLETE='unseen CUPTI lost some GPU work, or that work had not finished'

# play STEP...: see program.c. The records are left in the folder `profile`.
play() {
    rm -rf profile
    mkdir profile
    expect 0 env SPEEDUP_PROFILE=profile LD_PRELOAD="$INSTRUMENT" "$FIXTURES/program" "$@"
}

traced() {
    play "load:$FAKE" init "$@"
    same "$(cat output)" ''
}

# records [FILE]: those about the GPU, with spaces between their names and numbers.
records() {
    awk -F'\t' '$1 ~ /^(gpu|kernel|copy|unseen)$/ { $3 = $4 = ""; print }' "${@:-profile/$(ls profile)}" |
        tr -s ' ' | sed 's/ $//' | paste -sd';'
}

each_file() {
    local file
    for file in profile/*; do records "$file"; done | sort | paste -sd'|'
}

install_fake() {
    mkdir -p "$(dirname "$1")"
    cp "$FAKE" "$1"
}

# The loader finds only CUPTIs that do not work, whatever is installed.
hide_installed() {
    local version
    "${CC:-cc}" --version >/dev/null 2>&1 || skip 'needs a C compiler'
    mkdir broken
    "${CC:-cc}" -shared -fPIC -D_GNU_SOURCE -I"$SOURCE/harness" -o broken/libcupti.so.13 \
        "$SOURCE/tests/instrument/cuda/fake_cupti.c"
    for version in 12 11.{0..8}; do echo >"broken/libcupti.so.$version"; done
    export LD_LIBRARY_PATH=$PWD/broken
}

test_a_kernel_has_a_record_for_each_shape() {
    traced 'kernel:a 1 2 1' 'kernel:b 3 5 1' 'kernel:a 6 9 1' 'kernel:a 10 11 2147483647'
    same "$(records | tr ';' '\n' | sort | paste -sd';')" \
        'gpu 7;kernel a 1 1 0 12884901882 64 40;kernel a 2 4 0 6 64 40;kernel b 1 2 0 6 64 40'
}

test_copies_are_summed_by_direction() {
    traced 'record:1 1 2 1 100' 'record:1 2 3 3 11' 'record:1 3 4 2 200' 'record:1 4 5 8 300' \
        'record:22 5 6 10 400' 'record:2 6 7 1 500' 'record:1 7 8 99 600' 'record:9 8 9'
    same "$(records)" "gpu 0 7;copy device to device 1 1 300;copy device to host 1 1 200;$(
    )copy host to device 2 2 111;copy memset 1 1 500;copy other copies 1 1 600;copy peer to peer 1 1 400"
}

test_overlap_counts_once_and_for_kernels() {
    traced 'kernel:a 20 30 1' flush 'record:1 5 12 1 8' 'kernel:a 10 22 1' 'record:1 25 26 1 8' \
        'record:1 4 6 1 8'
    same "$(records)" 'gpu 20 6;kernel a 2 22 0 6 64 40;copy host to device 3 10 24'
}

test_only_a_process_that_started_cuda_has_records() {
    play "load:$FAKE"
    same "$(records)" ''
    traced
    same "$(records)" gpu
}

test_nothing_is_traced_without_a_folder() {
    expect 0 env LD_PRELOAD="$INSTRUMENT" LD_DEBUG=libs "$FIXTURES/program" init
    says libspeedup-instrument
    lacks -F libcupti output
}

test_a_window_has_only_its_own_work() {
    traced 'kernel:warm 1 2 1' drop begin 'kernel:a 3 5 1' end 'kernel:between 6 7 1' \
        begin 'kernel:b 8 11 1' end begin end 'kernel:after 12 13 1'
    same "$(each_file)" 'gpu|gpu 2;kernel a 1 2 0 6 64 40|gpu 3;kernel b 1 3 0 6 64 40'
    play "load:$FAKE" end init 'kernel:warm 1 2 1' begin 'kernel:a 3 5 1' end
    same "$(each_file)" '|gpu 2;kernel a 1 2 0 6 64 40'
}

test_a_forked_child_has_only_its_own_work() {
    traced 'kernel:a 1 2 1' fork:parent
    same "$(each_file)" 'gpu 1;kernel a 1 1 0 6 64 40'
    play fork:child "load:$FAKE" init 'kernel:a 1 2 1'
    same "$(each_file)" '|gpu 1;kernel a 1 1 0 6 64 40'
}

test_lost_work_is_remarked() {
    local step
    for step in drop 'kernel:untimed 0 0 1' 'kernel:backwards 5 4 1' 'kernel: 3 4 1'; do
        traced 'kernel:a 1 2 1' "$step"
        same "$(records)" "gpu 1;kernel a 1 1 0 6 64 40;$INCOMPLETE"
    done
}

test_a_program_keeps_its_own_tracing() {
    local steps=('kernel:a 3 4 1' 'record:1 5 6 1 8' flush)
    play "load:$FAKE" init 'kernel:a 1 2 1' trace:linked "${steps[@]}"
    same "$(cat output);$(records)" "1 in own buffer;$TAKEN"
    play "load:$FAKE" trace:linked init "${steps[@]}"
    same "$(cat output);$(records)" "1 in own buffer;$TAKEN"
    play "load:$FAKE" init record:9 trace:dlsym "${steps[@]}"
    same "$(cat output);$(records)" "3 in foreign buffer;$TAKEN"
}

test_ten_million_launches_take_no_more_memory() {
    local peaks=() count
    for count in 1000000 10000000; do
        traced "many $count 1 1"
        peaks+=("$(awk -F'\t' '$1 == "process" { print $9 }' profile/*)")
    done
    same "$(records)" 'gpu 10;kernel k0 10000000 10 0 6 64 40'
    ((peaks[0] > 0 && peaks[1] < peaks[0] + 4000000)) || fail "the peak grew: ${peaks[*]}"
}

test_work_that_is_reported_far_too_late_is_remarked() {
    traced 'many 1000000 1 1' 'record:1 1 3 1 8'
    same "$(records | tr ';' '\n' | awk '/^gpu/ { printf "%.3f %.3f", $2, $3 }')" '1.000 1.000'
    [[ $(records) == *'its overlap is estimated' ]]
}

test_every_launch_counts_among_too_many_shapes_and_names() {
    # shellcheck disable=SC2016 # for awk
    local summary='$1 == "kernel" { rows++; calls += $5 } END { print rows, calls }'
    traced 'many 20000 1 10000'
    same "$(awk -F'\t' "$summary" profile/*)" '4097 20000'
    traced 'many 20000 10000 1'
    same "$(awk -F'\t' "$summary" profile/*)" '8193 20000'
    [[ $(records) == *'kernel other kernels 3616 '* ]]
}

test_cupti_is_found_where_it_is_installed() {
    local folder runtime seen='gpu 1;kernel a 1 1 0 6 64 40'
    hide_installed
    for folder in lib64 lib targets/sbsa-linux/lib extras/CUPTI/lib64; do
        install_fake "toolkit/$folder/libcupti.so.12"
        CUDA_HOME=toolkit play init 'kernel:a 1 2 1'
        same "$(records)" "$seen"
        CUDA_HOME=nowhere CUDA_PATH=toolkit play init 'kernel:a 1 2 1'
        same "$(records)" "$seen"
        rm -r toolkit
    done
    while read -r runtime folder; do
        install_fake "home/$folder/libcupti.so.12"
        mkdir -p "home/$runtime"
        "${CC:-cc}" -shared -xc /dev/null -o "home/$runtime/libcudart.so.12"
        play "load:home/$runtime/libcudart.so.12" init 'kernel:a 1 2 1'
        same "$(records)" "$seen"
        rm -r home
    done <<'END'
nvidia/cu13/lib nvidia/cu13/lib
nvidia/cuda_runtime/lib nvidia/cuda_cupti/lib
cuda/lib64 cuda/extras/CUPTI/lib64
cuda/targets/x86_64-linux/lib cuda/extras/CUPTI/lib64
END
    LD_LIBRARY_PATH=$FIXTURES:$LD_LIBRARY_PATH play init 'kernel:a 1 2 1'
    same "$(records)" "$seen"
}

test_without_a_cupti_that_works_nothing_is_zero() {
    install_fake loaded/broken/libcupti.so.12
    play load:loaded/broken/libcupti.so.12 init
    [[ $(records) == 'unseen no CUPTI library was found'* ]]
    [[ ! -e /dev/nvidiactl ]] || skip 'the CUPTI in /usr/local/cuda may work'
    hide_installed
    play init
    [[ $(records) == 'unseen no CUPTI library was found'* ]]
}

# same_field OURS TYPE THEIRS
same_field() {
    echo "SAME(offsetof(union cupti_record, $1), offsetof($2, $3));"
    echo "SAME(sizeof ((union cupti_record *)0)->$1, sizeof (($2 *)0)->$3);"
}

# CUDA 11.0 has Kernel5, and no later release gives an earlier kernel record.
list_assertions() {
    local name type field
    for name in RESULT_{MAX_LIMIT_REACHED,NOT_INITIALIZED}; do echo "SAME($name, CUPTI_ERROR_${name#*_});"; done
    for name in KIND_{MEMCPY,MEMSET,CONTEXT,CONCURRENT_KERNEL,MEMCPY2}; do echo "SAME($name, CUPTI_ACTIVITY_$name);"; done
    for name in {H,D,A}TO{H,D,A} PTOP; do echo "SAME(COPY_$name, CUPTI_ACTIVITY_MEMCPY_KIND_$name);"; done
    echo 'SAME(RESULT_SUCCESS, CUPTI_SUCCESS); SAME(FLUSH_FORCED, CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);'
    grep -ohE '^} CUpti_Activity(Kernel([5-9]|[0-9]{2})|Mem(cpy|cpyPtoP|set)[0-9]*);' "$1"/cupti_activity*.h |
        tr -d '};' | while read -r type; do
        case $type in
        *Kernel*) set -- kernel.{kind,start,end,name} kernel.registers=registersPerThread \
            kernel.{'grid[0]=gridX','grid[1]=gridY','grid[2]=gridZ','block[0]=blockX','block[1]=blockY','block[2]=blockZ'} ;;
        *Memcpy*) set -- copy.{kind,bytes,start,end} copy.copy_kind=copyKind ;;
        *) set -- copy.{kind,bytes,start,end} ;;
        esac
        for field; do same_field "${field%=*}" "$type" "${field##*[.=]}"; done
    done
}

test_the_declarations_agree_with_the_headers_of_cupti() {
    local folder toolkit=/usr/local/cuda
    needs "${CC:-cc}"
    for folder in "${CUPTI_INCLUDE:-}" $toolkit/include $toolkit/extras/CUPTI/include ''; do
        [[ ! -f $folder/cupti_activity.h ]] || break
    done
    [[ -n $folder ]] || skip 'the headers of CUPTI are not installed'
    {
        printf '#include %s\n' '<cupti_activity.h>' '"instrument/cuda/cupti.h"'
        echo '#define SAME(a, b) _Static_assert((long)(a) == (long)(b), #a " and " #b)'
        list_assertions "$folder"
    } >layout.c
    grep -q 'Kernel[0-9]*, gridX' layout.c
    expect 0 "${CC:-cc}" -fsyntax-only -isystem "$folder" -isystem $toolkit/include -I"$SOURCE/harness" layout.c
}

run_tests
