#!/bin/bash
# Builds the programs in $BUILD, after installing what they and any further package groups need.
#
#   scripts/build.sh [GROUP]...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=${BUILD:-build}

scripts/packages.sh build render "$@"

# Meson looks for optional parts only when it configures, so a change in them must make it do so.
found="nvcc: $(command -v nvcc || true); lacks: $(scripts/packages.sh --missing render test)"
if [[ ! -f $build/build.ninja ]]; then
    meson setup "$build"
elif [[ $found != "$(cat "$build/optional-parts" 2>/dev/null)" ]]; then
    meson configure --clearcache "$build"
    meson setup --reconfigure "$build"
fi
echo "$found" >"$build/optional-parts"

ninja -C "$build" speedup speedup-view
