#!/bin/bash
# Builds the programs in $BUILD, after installing what they and any further package groups need.
#
#   scripts/build.sh [GROUP]...
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=${BUILD:-build}

optional_parts() {
    echo "nvcc: $(command -v nvcc || true); lacks: $(scripts/packages.sh --missing render test)"
}

before=$(cat "$build/optional-parts" 2>/dev/null || optional_parts)
scripts/packages.sh build render "$@"
found=$(optional_parts)

# Meson remembers what it did not find. Wiping makes it look again, and keeps the user's options.
if [[ ! -f $build/build.ninja ]]; then
    meson setup "$build"
elif [[ $found != "$before" ]]; then
    meson setup --wipe "$build"
fi
echo "$found" >"$build/optional-parts"

ninja -C "$build" speedup speedup-view
