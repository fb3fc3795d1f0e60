#!/bin/bash
# Builds the programs in $BUILD, after installing what they and any further package groups need.
#
#   scripts/build.sh [GROUP]...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=${BUILD:-build}
record=$build/tools-found # what `describe_tools` said when the folder was set up

# describe_tools C_COMPILER
describe_tools() {
    printf '%s\n%s\nlacks: %s\n' "$1" "$(command -v nvcc || true)" \
        "$(scripts/packages.sh --missing render)"
}

# As after installing cuRAND, or naming another host compiler.
toolkit_is_mended() {
    grep -qs 'TOOLKIT_WAS_REFUSED 1' "$build/workloads/common/toolkit/cuda_settings.h" &&
        workloads/common/toolkit/probe.sh nvcc >/dev/null
}

# The folder was set up before cmocka was installed.
lacks_its_tests() {
    [[ " $* " == *" test "* && $(meson introspect --tests "$build") == '[]' ]]
}

# The last build's compilers serve until others are named, as sudo drops both CC and the PATH.
if [[ -f $record ]]; then
    { read -r last_cc && read -r last_nvcc; } <"$record"
    [[ -n ${CC:-} || -z $last_cc ]] || export CC=$last_cc
    [[ -z $last_nvcc ]] || PATH=$PATH:${last_nvcc%/*}
fi
PATH=$PATH:/usr/local/cuda/bin

before=$(cat "$record" 2>/dev/null || describe_tools '')
scripts/packages.sh build cuda render "$@"
found=$(describe_tools "${CC:-}")

# Meson remembers what it found and what it did not. Wiping makes it look again, and keeps the
# user's options.
if [[ ! -f $build/build.ninja ]]; then
    meson setup "$build"
elif [[ $found != "$before" ]] || toolkit_is_mended; then
    meson setup --wipe "$build"
elif lacks_its_tests "$@"; then
    meson setup --reconfigure "$build" # keeps what is compiled
fi
echo "$found" >"$record"

ninja -C "$build" speedup speedup-view
