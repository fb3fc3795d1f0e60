#!/bin/bash
# `make test`: builds and runs the tests, then says which were skipped and why.
# Arguments go to `meson test`, as in `scripts/test.sh --suite cli`.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=${BUILD:-build}

scripts/build.sh figures test
ninja -C "$build"

status=0
meson test -C "$build" --no-rebuild --print-errorlogs "$@" || status=$?

# A line of JSON per test. A test that skips all or part of itself prints "SKIP: reason".
awk '
    {
        match($0, /"name": "[^"]*"/)
        name = substr($0, RSTART + 9, RLENGTH - 10)
        outcome = /"result": "OK"/ ? "passed" : /"result": "SKIP"/ ? "skipped" : "failed"
        count[outcome]++
        for (rest = $0; match(rest, /SKIP: [^\\"]*/); rest = substr(rest, RSTART + RLENGTH)) {
            line = name ": " substr(rest, RSTART + 6, RLENGTH - 6)
            if (!said[line]++)
                print (outcome == "skipped" ? "Skipped " : "Skipped part of ") line
        }
    }
    END { printf "%d passed, %d failed, %d skipped\n", count["passed"], count["failed"], count["skipped"] }
' "$build/meson-logs/testlog.json"
exit "$status"
