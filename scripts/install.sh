#!/bin/bash
# `make install`: installs under $PREFIX, within $DESTDIR if that is set.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=${BUILD:-build}

prefix=${PREFIX:-/usr/local}
prefix=$(realpath -ms -- "${prefix/#\~/$HOME}") # make leaves a ~ as it is

scripts/build.sh figures
meson configure "$build" --prefix "$prefix"
ninja -C "$build" speedup speedup-view
meson install -C "$build" --no-rebuild --quiet
echo "Installed ${DESTDIR:-}$prefix/bin/speedup"
