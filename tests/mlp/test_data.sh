#!/bin/bash
# Tests scripts/data.sh against a mirror in a folder and an apt-get that only counts its calls.
#
#   test_data.sh failures     needs no data
#   test_data.sh successes    needs the UCI tables, from 'make data' or in $SPEEDUP_DATA
set -euo pipefail

scripts=$(dirname "$0")/../../scripts
tables=${SPEEDUP_DATA:-${XDG_DATA_HOME:-$HOME/.local/share}/speedup/data}
addresses=(breast-cancer-wisconsin/breast-cancer-wisconsin.data car/car.data spambase/spambase.data)
if ! command -v curl >/dev/null; then
    echo "SKIP: no curl to read a file:// mirror"
    exit 77
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "line $LINENO failed after this output:"; cat "$work/output"' ERR
set -E
mkdir -p "$work"/{bin,mirror/{breast-cancer-wisconsin,car,spambase}}
printf '#!/bin/sh\necho "$*" >>"%s"\nexit 100\n' "$work/apt-calls" >"$work/bin/apt-get"
chmod +x "$work/bin/apt-get"
unset SPEEDUP_DATA OFFLINE
export PATH=$work/bin:$PATH XDG_DATA_HOME="$work/my data" SPEEDUP_DATA_MIRROR=file://$work/mirror
folder=$XDG_DATA_HOME/speedup/data

expect_status() {
    local status=0
    "$scripts/data.sh" "${@:2}" >"$work/output" 2>&1 || status=$?
    ((status == $1))
}

said() {
    grep -q -- "$1" "$work/output"
}

downloaded_nothing() {
    if said SHA-256 || [[ -e $work/apt-calls ]]; then
        return 1
    fi
}

failures() {
    echo 'low,low,2,2,small,low,unacc' >"$work/mirror/car/car.data"
    expect_status 2 --twice

    OFFLINE=1 expect_status 0 --once
    test ! -s "$work/output"
    downloaded_nothing

    expect_status 0 --once
    said 'car.data from file:.* has the wrong SHA-256'
    test ! -e "$folder/car.data"

    rm -f "$work/apt-calls"
    expect_status 0 --once
    downloaded_nothing

    expect_status 1
    said 'wrong SHA-256'
    said 'could not get cancer car spam'

    SPEEDUP_DATA=$work/mirror/car OFFLINE=1 expect_status 1
    said 'is not the UCI table'

    XDG_DATA_HOME=$work/mirror/car/car.data expect_status 0 --once
}

# A frame of two rows: the reals 1.5 and -0.25, and a factor whose first value is missing.
export_from_r() {
    local nil='0 0 0 254' two='0 0 0 2' symbol='0 0 0 1' string='0 4 0 9 0 0 0'
    local header="82 68 88 50 10 88 10 $two 0 0 0 0 0 0 0 0"
    local reals="0 0 0 14 $two 63 248 0 0 0 0 0 0 191 208 0 0 0 0 0 0"
    local names="0 0 0 16 $two $string 1 97 $string 1 98"
    local factor="0 0 3 13 $two 128 0 0 0 $two 0 0 4 2 $symbol $string 6 108 101 118 101 108 115"
    echo "$header 0 0 4 2 $symbol $string 1 120 0 0 0 19 $two $reals $factor $names $nil $nil" |
        awk -v classes='no yes' -f "$scripts/rda-to-csv.awk" >"$work/output"
    test "$(cat "$work/output")" = $'1.5,?\n-0.25,yes'
}

successes() {
    for address in "${addresses[@]}"; do
        if [[ ! -f $tables/${address#*/} ]]; then
            echo "SKIP: no ${address#*/}; run 'make data'"
            exit 77
        fi
        cp "$tables/${address#*/}" "$work/mirror/$address"
    done

    expect_status 0
    cmp "$tables/spambase.data" "$folder/spambase.data"
    test "$(find "$folder" -mindepth 1 | wc -l)" = 3

    echo damaged >"$folder/car.data"
    SPEEDUP_DATA=$tables OFFLINE=1 expect_status 0
    cmp "$tables/car.data" "$folder/car.data"

    expect_status 0 --once
    test ! -s "$work/output" -a ! -e "$work/apt-calls"
}

if [[ $1 == successes ]]; then
    successes
else
    failures
    export_from_r
fi
