#!/bin/sh
# The viewer without a window: test_export.sh VIEWER
set -eu
# shellcheck source=tests/view/support.sh
. "$(dirname "$0")/support.sh"

glider="pattern=$TEST_CASES/life/glider.rle"

"$viewer" --set "$glider" --set size=5 --set boundary=torus --set generations=4 --print >grid
printf '%s\n' ..... ..... ...O. ....O ..OOO | cmp - grid || fail "the glider did not move on"

for form in "$TEST_CASES"/life/forms/bad-*; do
    [ -e "$form" ] || fail "there is no $form"
    expect_status 2 "$(basename "$form"):[0-9]" --set "pattern=$form" --set rule=B3/S23 --print
done

expect_status 0 "population 5, crc32 0x1e50bb87" --implementation openmp/paper --set threads=2 \
    --set "$glider" --set params.size=33 --set boundary=torus --set generations=7 --print

printf '%s\n' 'x = 3, y = 3, rule = B3/S23:T20,20' "bo\$2bo\$3o!" >round.rle
round="--set pattern=round.rle --set size=20 --set generations=100 --print"
# shellcheck disable=SC2086 # several words
{
    expect_status 0 "^warning: .*round.rle:1: .*boundary. to torus" $round
    grep -q "population 4," said || fail "the suffix changed the boundary"
    expect_status 0 "population 5," $round --set boundary=torus
    ! grep warning said || fail "the pattern's own grid got a warning"
}
expect_status 0 "^warning: b0.rle: the rule has B0" --set size=9 --set rule=B03/S238 --save b0.rle

soup="--set width=77 --set height=41 --set radius=2"
# shellcheck disable=SC2086 # several words
{
    "$viewer" $soup --set seed=9 --set generations=20 --print --save a.rle --save a.png >at-20
    "$viewer" $soup --set seed=9 --set generations=31 --print >at-31
    "$viewer" $soup --set pattern=a.rle --set generations=11 --print >resumed
    "$viewer" $soup --set generations=31 --print >other-seed
}
for grid in at-20 at-31 resumed other-seed; do
    [ -s "$grid" ] || fail "nothing was printed for $grid"
done
cmp at-31 resumed || fail "a saved pattern did not carry on as the run did"
! cmp -s at-31 other-seed || fail "the seed changed nothing"

[ "$(head -c 4 a.png | tail -c 3)" = PNG ] || fail "a.png is no PNG"
if has_imagemagick; then
    cells_of_image a.png | cmp - at-20 || fail "the image is not the grid"
else
    echo "SKIP: the pixels of the image, which need ImageMagick"
fi

expect_status 0 "^usage: speedup view" --help
! "$viewer" --help >/dev/full 2>said || fail "help that was lost counts as printed"
expect_status 2 "did you mean 'size'" --set sise=64
expect_status 2 "unknown parameter 'repeats'" --set repeats=3
expect_status 2 "takes one value" --set 'size=[64,128]'
expect_status 2 "density" --set density=2
expect_status 2 "unknown implementation" --implementation serial/fast
expect_status 2 "unknown option '--bogus'" --bogus
expect_status 2 "needs a value" --save
expect_status 2 "must end in .png or .rle" --save grid.jpg
expect_status 2 "of memory" --set size=16777216 --print
expect_status 1 "cannot write absent/a.png" --set size=9 --save absent/a.png
unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR
expect_status 1 "[-]-print" --set size=9
