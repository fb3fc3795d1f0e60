#!/bin/bash
# Gets the three UCI tables of the mlp workload, each from the first source whose copy has the right
# SHA-256: $SPEEDUP_DATA, the UCI repository, or the R package in Debian that holds the same rows.
#
#   scripts/data.sh           fails if a table is still missing
#   scripts/data.sh --once    never fails, and downloads nothing if an earlier attempt failed. It
#                             leaves the warning about a missing table to the run that follows
#
# OFFLINE=1 forbids all downloading. SPEEDUP_DATA_MIRROR replaces the repository's address.
set -uo pipefail

scripts=$(dirname "${BASH_SOURCE[0]}")
folder=${XDG_DATA_HOME:-${HOME:-}/.local/share}/speedup/data
failure_mark=$folder/download-failed
mirror=${SPEEDUP_DATA_MIRROR:-https://archive.ics.uci.edu/ml/machine-learning-databases}

# Sets the variables that describe one table.
describe() {
    case $1 in
    cancer)
        address=breast-cancer-wisconsin/breast-cancer-wisconsin.data
        checksum=402c585309c399237740f635ef9919dc512cca12cbeb20de5e563a4593f22b64
        r_file=mlbench/data/BreastCancer.rda classes='2 4' line_end='\n'
        ;;
    car)
        address=car/car.data
        checksum=b703a9ac69f11e64ce8c223c0a40de4d2e9d769f7fb20be5f8f2e8a619893d83
        r_file=
        ;;
    spam)
        address=spambase/spambase.data
        checksum=b1ef93de71f97714d3d7d4f58fc9f718da7bbc8ac8a150eff2778616a8097b12
        r_file=kernlab/data/spam.rda classes='0 1' line_end='\r\n'
        ;;
    esac
    file=${address#*/}
}

is_intact() {
    [[ -f $1 && $(sha256sum <"$1") == "$checksum "* ]]
}

# R compresses its files in one of three ways.
export_table() {
    { xz -dc "$1" || bzip2 -dc "$1" || gzip -dc "$1"; } 2>/dev/null | od -An -v -tu1 |
        LC_ALL=C awk -v classes="$classes" -v ORS="$line_end" -f "$scripts/rda-to-csv.awk"
}

# Each source writes the table to standard output and names itself in $origin, or fails.

from_given_folder() {
    origin=${SPEEDUP_DATA:-}/$file
    [[ -n ${SPEEDUP_DATA:-} && -f $origin ]] && cat "$origin"
}

from_repository() {
    origin=$mirror/$address
    $may_download || return
    if command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --connect-timeout 5 --max-time 30 "$origin"
    else
        timeout 30 wget --quiet --tries=1 --timeout=5 --output-document=- "$origin"
    fi
}

from_installed_package() {
    local library libraries
    IFS=: read -ra libraries <<<"${R_LIBS:-}"
    for library in "${libraries[@]}" /usr/lib/R/site-library /usr/local/lib/R/site-library; do
        origin=$library/$r_file
        [[ -f $origin ]] && export_table "$origin" && return
    done
}

# The package is only unpacked, which takes neither root nor R.
from_downloaded_package() {
    local package=r-cran-${r_file%%/*}
    origin="the Debian package $package"
    $may_download && [[ -n $r_file ]] &&
        (cd "$scratch" && timeout 60 apt-get download "$package") >/dev/null 2>&1 &&
        dpkg-deb --extract "$scratch/$package"_*.deb "$scratch" &&
        export_table "$scratch/usr/lib/R/site-library/$r_file"
}

get_table() {
    local source
    for source in from_given_folder from_repository from_installed_package from_downloaded_package; do
        "$source" >"$scratch/$file" || continue
        if is_intact "$scratch/$file"; then
            mv "$scratch/$file" "$folder/$file" && echo "$file: from $origin"
            return
        fi
        echo "warning: $file from $origin has the wrong SHA-256" >&2
    done
    return 1
}

once=false
case $* in
'') ;;
--once) once=true ;;
*)
    echo "usage: $0 [--once]" >&2
    exit 2
    ;;
esac

may_download=true
if [[ ${OFFLINE:-0} != 0 ]] || { $once && [[ -e $failure_mark ]]; }; then
    may_download=false
fi

scratch=
trap '[[ -z $scratch ]] || rm -rf "$scratch"' EXIT
missing=()
for name in cancer car spam; do
    describe "$name"
    given=${SPEEDUP_DATA:-$folder}/$file
    if $once && is_intact "$given"; then
        continue
    elif [[ -f $given && $given != "$folder/$file" ]] && ! is_intact "$given"; then
        echo "warning: $given is not the UCI table, but speedup looks there first" >&2
    fi
    is_intact "$folder/$file" && continue
    [[ -n $scratch ]] || scratch=$(mkdir -p "$folder" && mktemp -d "$folder/.partial.XXXXXX")
    [[ -n $scratch ]] && get_table || missing+=("$name")
done

if ((${#missing[@]} == 0)); then
    rm -f "$failure_mark"
    $once || echo "All three tables are in $folder"
    exit 0
fi
if $may_download && [[ -n $scratch ]]; then
    : >"$failure_mark"
fi
if ! $once; then
    echo "warning: could not get ${missing[*]}, so generated rows will stand in as" \
        "${missing[*]/%/-standin}. Run 'make data' with a network, or set SPEEDUP_DATA." >&2
    exit 1
fi
