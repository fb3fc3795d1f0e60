#!/bin/bash
# Cross-builds everything but CUDA for AArch64, and runs the known answers and other unit tests under
# qemu-user. The command line is not tested: a program there cannot start itself again as a worker.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
folder=$PWD/build-aarch64
root=$folder/root

libraries=(libc6-dev libgomp1 libhwloc-dev libyaml-dev libjson-c-dev libxxhash-dev
    opencl-c-headers zlib1g-dev libcmocka-dev)

# apt gets a state of its own and only downloads, so this machine gains no architecture.
unpack_libraries() {
    local state=$folder/apt package link
    rm -rf "$folder"
    mkdir -p "$state"/{lists,archives}/partial "$root"
    : >"$state/status"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state"
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=1)
    "${apt[@]}" update || true # one unreachable source should not stop the others
    "${apt[@]}" install -y --download-only --no-install-recommends "${libraries[@]}"
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$root"
    done
    find "$root" -type l -lname '/*' | while read -r link; do
        ln -sfn "$root$(readlink "$link")" "$link"
    done
    rm -rf "$state"
    echo "${libraries[*]}" >"$folder/unpacked"
}

describe_target() {
    cat <<INI
[binaries]
c = ['aarch64-linux-gnu-gcc', '--sysroot=$root']
ar = 'aarch64-linux-gnu-ar'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['qemu-aarch64', '-cpu', 'cortex-a72', '-L', '$root']

[properties]
sys_root = '$root'
pkg_config_libdir = '$root/usr/lib/aarch64-linux-gnu/pkgconfig'

[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
INI
}

scripts/packages.sh cross
[[ $(cat "$folder/unpacked" 2>/dev/null) == "${libraries[*]}" ]] || unpack_libraries
if [[ ! -f $folder/build/build.ninja ]]; then
    describe_target >"$folder/cross.ini"
    meson setup "$folder/build" --cross-file "$folder/cross.ini" -Dcuda=disabled -Dtests=enabled \
        -Dwerror=true
fi
ninja -C "$folder/build"
# life-paper would take minutes, and life-tuned compares with serial/paper too.
meson test -C "$folder/build" --no-rebuild --print-errorlogs base csv expression team \
    life-{grid,rule,tuned} pattern-rle mlp-table report-{digits,samples} \
    mlp-known-{serial,openmp}-{paper,tuned}-{generated,uci}
