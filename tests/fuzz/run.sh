#!/bin/sh
# Fuzzes one reader under ASan and UBSan: tests/fuzz/run.sh NAME [SECONDS]
# A finding is left in build-fuzz/findings. Once it is fixed, move it to tests/fuzz/inputs/NAME.
set -eu

name=${1:?usage: $0 NAME [SECONDS]}
seconds=${2:-600}
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$root/build-fuzz

[ -f "$build/build.ninja" ] ||
    CC=clang meson setup "$build" "$root" -Dfuzzers=true -Dcuda=disabled -Dopengl=disabled \
        -Db_sanitize=address,undefined -Db_lundef=false -Dbuildtype=debugoptimized
ninja -C "$build" "tests/fuzz/fuzz_$name"

mkdir -p "$build/corpus/$name" "$build/findings"
set -- "$build/corpus/$name" "$root/tests/fuzz/inputs/$name"
[ "$name" != rle ] || set -- "$@" "$root/tests/cases/life/forms"
exec "$build/tests/fuzz/fuzz_$name" -max_total_time="$seconds" -max_len=4096 -timeout=10 \
    -print_final_stats=1 -artifact_prefix="$build/findings/$name-" "$@"
