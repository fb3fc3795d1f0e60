# shellcheck shell=sh
# What the viewer's tests share. They run in a temporary folder.

viewer=$(realpath "$1")
scratch=$(mktemp -d)
cd "$scratch" || exit 1
background= # processes to end with the test

clean_up() {
    for process in $background; do
        kill "$process" 2>/dev/null || true
    done
    rm -rf "$scratch"
}
trap clean_up EXIT
trap 'exit 1' INT TERM

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

# expect_status STATUS PATTERN ARGUMENT...: the pattern is for what the viewer writes.
expect_status() {
    wanted=$1 pattern=$2 status=0
    shift 2
    "$viewer" "$@" >said 2>&1 || status=$?
    [ "$status" = "$wanted" ] || fail "status $status for $*: $(cat said)"
    grep -q "$pattern" said || fail "'$pattern' is not in: $(cat said)"
}

# Other programs are called `convert` too.
has_imagemagick() {
    convert -version 2>/dev/null | grep -q '^Version: ImageMagick'
}

# cells_of_image FILE [OPTION...]: its bright pixels, as --print would write them.
cells_of_image() {
    convert "$@" -colorspace Gray -threshold 50% -compress none pbm:- | {
        read -r _
        read -r width _
        tr -d ' \n' | tr 01 O. | fold -w "$width"
        echo
    }
}
