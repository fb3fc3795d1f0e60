#!/bin/bash
# Runs a test program's short cases on Oclgrind, a simulated device that reports races, accesses out
# of bounds and misused calls. Its reports do not change the exit status, so they are collected.
set -euo pipefail
command -v oclgrind >/dev/null || { echo 'SKIP: oclgrind is not installed' && exit 77; }
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# The `oclgrind` command preloads its library, which a loader that is opened by name does not see.
prefix=$(dirname "$(command -v oclgrind)")/..
find "$prefix/lib" -maxdepth 2 -name liboclgrind-rt-icd.so -print -quit >"$folder/oclgrind.icd"
OCL_ICD_VENDORS=$folder OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_CHECK_API=1 \
    OCLGRIND_LOG=$folder/reports "$1" short 2>&1 | tee "$folder/output"
grep -q '^On Oclgrind' "$folder/output"
! grep -m 60 -e . "$folder/reports" || exit 1
! grep -i 'OpenCL runtime error' "$folder/output" || exit 1
