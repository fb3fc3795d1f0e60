# shellcheck shell=bash
# What the tests of the command line share. A test file defines functions named test_*, and ends
# with `run_tests`; each function runs in an empty folder of its own. Arguments select functions.
# The environment gives SPEEDUP (the program), SOURCE (the source tree) and FIXTURES (built helpers).
set -uo pipefail
shopt -s inherit_errexit
export LC_ALL=C
unset COLUMNS           # it would wrap the lines that tests look for
unset OCL_ICD_FILENAMES # it would add OpenCL devices to those that a test chooses
selected=("$@")

# The message goes to a file, so that it also fails the test from within a $(...) or a pipe.
failures=/dev/stdout
fail() {
    {
        echo "$*"
        [[ ! -f output ]] || printf -- '--- last output\n%s\n' "$(tail -n 30 output)"
    } >>"$failures"
    exit 1
}

skip() {
    echo "SKIP: $*"
    exit 77
}

# expect STATUS COMMAND...: runs it, and leaves what it printed in the file `output`.
expect() {
    local wanted=$1 status=0
    shift
    "$@" >output 2>&1 || status=$?
    ((status == wanted)) || fail "exit status $status instead of $wanted from: $*"
}

speedup() {
    "$SPEEDUP" "$@"
}

# says TEXT...: the last output holds each.
says() {
    local text
    for text; do
        grep -qF -- "$text" output || fail "the output lacks: $text"
    done
}

# notes_say TEXT: for a table's notes, which wrap according to the flags that the timings earned.
notes_say() {
    grep -qF -- "$1" <(tr -s ' \n' ' ' <output) || fail "the notes lack: $1"
}

# written PATH...: each is a file, or a folder of files, with something in it.
written() {
    local path
    (($# > 0)) || fail "no file to check"
    for path; do
        [[ -n $(find -H "$path" -type f -size +0 -print -quit) ]] || fail "$path is missing or empty"
    done
}

# lacks -GREP_OPTIONS PATTERN PATH...: true if nothing matches. Use it instead of `! grep`, which is
# also true when there is nothing to search or the pattern is bad.
lacks() {
    local status=0
    written "${@:3}"
    grep "$1" -- "${@:2}" || status=$?
    ((status <= 1)) || fail "grep could not search for: $2"
    ((status == 1))
}

same() {
    [[ $1 == "$2" ]] || fail "got '$1' instead of '$2'"
}

# cells FILE COLUMN[,COLUMN]... [COLUMN=VALUE]...: those cells of the matching rows, a row a line.
cells() {
    awk -v wanted="$2" -v filters="${*:3}" '
        function parse(line, cell,    count, at, character, quoted) {
            split("", cell)
            cell[count = 1] = ""
            for (at = 1; at <= length(line); at++) {
                character = substr(line, at, 1)
                if (character == "\"" && quoted && substr(line, at + 1, 1) == "\"")
                    cell[count] = cell[count] substr(line, ++at, 1)
                else if (character == "\"")
                    quoted = !quoted
                else if (character == "," && !quoted)
                    cell[++count] = ""
                else
                    cell[count] = cell[count] character
            }
            return count
        }
        function place(name) {
            if (!(name in position)) exit 1
            return position[name]
        }
        NR == 1 {
            for (i = parse($0, row); i > 0; i--) position[row[i]] = i
            for (i = count = split(wanted, names, ","); i > 0; i--) shown[i] = place(names[i])
            for (i = split(filters, filter, " "); i > 0; i--) {
                split(filter[i], pair, "=")
                required[place(pair[1])] = pair[2]
            }
            next
        }
        {
            parse($0, row)
            for (i in required) if (row[i] != required[i]) next
            for (i = 1; i <= count; i++) printf "%s%s", row[shown[i]], i < count ? "," : "\n"
        }
        END { if (NR == 0) exit 1 }' "$1" || (($? == 141)) || # the reader may have seen enough
        fail "$1 is missing, or lacks a column of: ${*:2}"
}

# The same on one line, with repeated neighbours left out.
distinct() {
    cells "$@" | uniq | paste -sd' '
}

# The same, sorted, for samples.csv, whose cases come in a shuffled order.
sorted() {
    cells "$@" | sort -u | paste -sd' '
}

has_column() {
    written "$1"
    [[ ,$(head -n 1 "$1"), == *,"$2",* ]]
}

# with_column FILE COLUMN AWK_EXPRESSION: the file with that column replaced. No cell may be quoted.
with_column() {
    awk -F, -v OFS=, -v name="$2" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; if (!at) exit 1 }
        NR > 1 { $at = '"$3"' } 1' "$1" || fail "$1 is missing, or lacks the column $2"
}

# script NAME: an executable shell script from standard input.
script() {
    { echo '#!/bin/sh'; cat; } >"$1"
    chmod +x "$1"
}

# await COMMAND...: until it succeeds, for a minute at most.
await() {
    local tries
    for ((tries = 0; tries < 1200; tries++)); do
        ! "$@" 2>/dev/null || return 0
        sleep 0.05
    done
    fail "gave up waiting for: $*"
}

is_gone() {
    [[ ! -e /proc/$1 ]] || grep -q '^State:.Z' "/proc/$1/status"
}

machine_value() {
    speedup info | sed -n "s/^$1  *//p"
}

needs_two_cpus() {
    local cpus
    cpus=$(machine_value usable_cpus)
    [[ -n $cpus ]] || fail "speedup info gives no usable_cpus"
    ((cpus >= 2)) || skip "needs two CPUs"
}

needs() {
    command -v "$1" >/dev/null || skip "$1 is not installed"
}

# stand_in FIXTURE LIBRARY: from here on, a library built with forward.h is loaded in the other's place.
stand_in() {
    REAL_LIBRARY=$(PATH=$PATH:/sbin ldconfig -p | awk -v name="$2" '$1 == name && !seen++ { print $NF }')
    [[ -n $REAL_LIBRARY ]] || skip "$2 is not among the system's libraries"
    ln -s "$FIXTURES/lib$1.so" "$2"
    export REAL_LIBRARY LD_LIBRARY_PATH=$PWD:${LD_LIBRARY_PATH:-}
}

use_pocl() {
    [[ -f /etc/OpenCL/vendors/pocl.icd ]] || skip 'PoCL is not installed'
    mkdir vendors
    cp /etc/OpenCL/vendors/pocl.icd vendors
    export OCL_ICD_VENDORS=$PWD/vendors/ # CUDA's loader needs the slash
}

# note_error STATUS WHERE. `set -e` cannot see into an argument such as "$(awk ... missing-file)".
# Status 1 is also grep's "no match", and 141 a closed pipe, so those count only where it can.
note_error() {
    case $1 in
    1 | 141) echo "status $1 from $2" >"$failures.last" ;;
    *) echo "status $1 from $2" >>"$failures" ;;
    esac
}

run_tests() {
    local name folder status passed=0 failed=0
    ((${#selected[@]} > 0)) || mapfile -t selected < <(compgen -A function test_)
    for name in "${selected[@]}"; do
        folder=$(mktemp -d)
        failures=$folder.failures
        (
            set -eE
            trap 'note_error $? "line $LINENO: $BASH_COMMAND"' ERR
            cd "$folder"
            "$name"
        )
        status=$?
        if [[ -e $failures ]]; then
            status=1
            cat "$failures"
        elif ((status != 0 && status != 77)); then
            cat "$failures.last"
        fi
        rm -rf "$folder" "$failures" "$failures.last"
        case $status in
        0)
            echo "ok $name"
            passed=$((passed + 1))
            ;;
        77) ;;
        *)
            echo "FAILED $name"
            failed=$((failed + 1))
            ;;
        esac
    done
    ((failed == 0)) || exit 1
    ((passed > 0)) || exit 77
}
