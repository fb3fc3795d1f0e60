#!/bin/sh
# Drives the window on a private X server, and compares screenshots with --print:
# test_window.sh VIEWER
set -eu
for tool in Xvfb xdotool import; do
    if ! command -v "$tool" >/dev/null; then
        echo "SKIP: $tool is not on the PATH (Debian packages xvfb, xdotool and imagemagick)"
        exit 77
    fi
done
# shellcheck source=tests/view/support.sh
. "$(dirname "$0")/support.sh"
if ! has_imagemagick; then
    echo "SKIP: the convert on the PATH is not ImageMagick's"
    exit 77
fi

eventually() {
    deadline=$(($(date +%s) + 60))
    until "$@"; do
        [ "$(date +%s)" -lt "$deadline" ] || fail "never: $* (title: ${title:-none})"
        sleep 0.05
    done
}

title_has() {
    title=$(xdotool getwindowname "$window")
    echo "$title" | grep -q "$1"
}

view() {
    "$viewer" --set size=60 --set boundary=torus "$@"
}

# shows GENERATION LEFT TOP CELLS: the window holds that square of the grid.
shows() {
    view --set "generations=$1" --print 2>/dev/null |
        cut -c "$(($2 + 1))-$(($2 + $4))" | sed -n "$(($3 + 1)),$(($3 + $4))p" >expected
    import -window "$window" screenshot.ppm
    cells_of_image screenshot.ppm -sample "$4x$4!" | cmp -s - expected
}

window_opened() {
    if grep -q "cannot open a window" messages; then
        echo "SKIP: $(cat messages)"
        exit 77
    fi
    window=$(xdotool search --name '^generation')
}

Xvfb -displayfd 3 -nolisten tcp -screen 0 800x700x24 3>display 2>/dev/null &
background=$!
eventually test -s display
DISPLAY=:$(cat display)
export DISPLAY
unset WAYLAND_DISPLAY

: >messages
# Mesa's GLX driver leaks, and is unloaded too early for a suppression to name it.
ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 \
    "$viewer" --set size=60 --set boundary=torus --set generations=30 --paused 2>messages &
shown=$!
background="$shown $background"
eventually window_opened
xdotool mousemove --window "$window" 300 300 windowfocus "$window"
eventually shows 0 0 0 60

xdotool key n n n
population=$(view --set generations=3 --print 2>/dev/null | tr -cd O | wc -c)
eventually title_has "^generation 3 | population $population | paused"
eventually shows 3 0 0 60

xdotool key plus
eventually shows 3 15 15 30
xdotool mousedown 1 mousemove_relative -- -100 60 mouseup 1
eventually shows 3 20 12 30
xdotool key Left Left Left Left Down Down Down Down
eventually shows 3 5 27 30
xdotool key f
eventually shows 3 0 0 60

xdotool key bracketright bracketright bracketright bracketleft space
eventually title_has "^generation 30 .* paused | 4 per frame"
eventually shows 30 0 0 60
xdotool key space
eventually title_has "[1-9][0-9.]* generations/s"
xdotool key n r
eventually title_has "^generation 0 "

xdotool windowsize "$window" 420 420
eventually shows 0 0 0 60

xdotool key q
wait "$shown" || fail "the viewer ended with status $?: $(cat messages)"
background=${background#* }
