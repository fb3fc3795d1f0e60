#!/bin/bash
# Figures: their data, their files, and what happens when gnuplot is missing or fails.
# shellcheck source=tests/report/drawn.sh
source "$SOURCE/tests/report/drawn.sh"

one_figure() {
    sweep_run run
    configure run <<<'figures: [{name: f, x: size, y: speedup, series: [implementation, threads]}]'
}

test_without_gnuplot_the_scripts_and_tables_are_written() {
    one_figure
    without_gnuplot
    says 'gnuplot is not installed'
    same "$(echo run/e/figures/*)" 'run/e/figures/f.dat run/e/figures/f.gp'
    same "$(curve run/e/figures/f.dat cuda/paper)" '10:0.5 100:5 1000:50'
    same "$(curve run/e/figures/f.dat 'openmp/paper, 4 threads')" '10:2.5 100:2.5 1000:2.5'
    holds run/e/summary.tex '\toprule'
}

test_splitting_and_pooling() {
    sweep_run run
    configure run <<'END'
figures:
  - {name: split, x: size, y: seconds}
  - {name: pooled, x: threads, y: seconds, pool: size}
END
    without_gnuplot
    same "$(cd run/e/figures && echo ./*.gp)" './pooled.gp ./split-threads-2.gp ./split-threads-4.gp'
    same "$(curve run/e/figures/split-threads-4.dat serial/paper)" '10:10 100:100 1000:1000'
    same "$(curve run/e/figures/pooled.dat openmp/paper)" '2:222 4:148'
}

test_ratios_are_pooled_geometrically() {
    new_run run
    rows serial/paper 1 1
    size=20 rows serial/paper 1 1
    threads=2 rows openmp/paper 0.25 0.25
    size=20 threads=2 rows openmp/paper 16 16
    configure run <<<'figures: [{name: f, x: threads, y: speedup, pool: size}]'
    without_gnuplot
    same "$(curve run/e/figures/f.dat openmp/paper)" 2:0.5
    holds run/e/figures/f.gp 'Geometric mean over size'
}

test_a_curve_that_lacks_a_pooled_problem_is_left_out() {
    sweep_run run
    steady serial/slow 20
    size=100 steady serial/slow 200
    size=1000 state=timeout rows serial/slow ''
    configure run <<<'figures: [{name: f, x: threads, y: seconds, pool: size}]'
    without_gnuplot
    same "$(curve run/e/figures/f.dat serial/paper)" '1.92:370 4.08:370'
    same "$(curve run/e/figures/f.dat serial/slow)" ''
    holds run/e/figures/f.gp 'serial/slow'
}

test_default_figures_carry_the_ideal_line_and_the_fit() {
    sweep_run run
    configure run </dev/null
    without_gnuplot
    same "$(cd run/e/figures && echo ./*.gp)" './efficiency.gp ./scaling.gp ./speedup.gp ./time.gp'
    holds run/e/figures/scaling.gp '1 * x with lines' 'amdahl(0.20000000, x)'
}

test_large_values_along_x_keep_their_digits() {
    new_run run
    size=1000000001 steady serial/paper 1
    size=1000000002 steady serial/paper 2
    configure run <<<'figures: [{name: f, x: size, y: seconds}]'
    without_gnuplot
    holds run/e/figures/f.gp '"1000000001" 1000000001' 'xrange [1000000000.96:1000000002.04]'
}

test_results_of_any_size_get_a_finite_axis() {
    new_run run
    answer=1e-300 steady serial/paper 1
    size=20 answer=1e300 steady serial/paper 1
    configure run <<<'figures: [{name: y, x: size, y: answer}, {name: x, x: answer, y: seconds, pool: size, log: x}]'
    expect 0 timeout 60 env PATH=/nonexistent "$SPEEDUP" report run
    holds run/e/figures/y.gp 'yrange [1e-106:1e+106]' 'Points beyond 1e100'
    holds run/e/figures/x.gp 'xrange [1e-108:1e+108]'
}

test_a_figure_without_data_is_reported_not_drawn() {
    new_run run
    steady serial/paper 1
    blocks=1 state=skipped reason='no GPU here' rows cuda/paper ''
    blocks=2 state=skipped reason='no GPU here' rows cuda/paper ''
    configure run <<<'figures: [{name: f, x: blocks, y: seconds}]'
    expect 0 speedup report run
    says 'Figure f is not drawn: cuda/paper: skipped: no GPU here'
    holds run/index.html 'Figure f is not drawn'
    absent run/e/figures
}

test_a_failed_plot_leaves_no_partial_file() {
    one_figure
    mkdir tools
    script tools/gnuplot <<<'echo half >f.svg.partial; echo out of ink >&2; exit 1'
    expect 1 env PATH="$PWD/tools" "$SPEEDUP" report run
    says 'out of ink'
    same "$(echo run/e/figures/*)" 'run/e/figures/f.dat run/e/figures/f.gp'
    holds run/index.html 'out of ink'
}

# No gnuplot has the terminals that this one is asked for.
test_without_cairo_the_figures_are_svg() {
    needs gnuplot
    sweep_run run
    configure run </dev/null
    mkdir tools run/e/figures
    script tools/gnuplot <<END
sed s/cairo/absent/g "\$4" | $(command -v gnuplot) "\$1" "\$2" "\$3" /dev/stdin
END
    echo half >run/e/figures/time.pdf.partial
    expect 0 env PATH="$PWD/tools:$PATH" "$SPEEDUP" report run
    same "$(grep -c 'warning: this gnuplot was built without cairo' output)" 1
    same "$(cd run/e/figures && echo time.*)" 'time.dat time.gp time.svg'
    holds run/index.html "base64,$(base64 -w0 run/e/figures/time.svg)\"" 'figures/time.svg</figcaption>'

    expect 0 speedup report run
    lacks -F cairo output run/index.html || fail "a complete gnuplot got the warning"
    holds run/index.html 'figures/time.svg, .pdf and .png</figcaption>'
}

test_a_figure_redraws_from_its_own_files() {
    needs gnuplot
    one_figure
    expect 0 speedup report run
    same "$(head -c 4 run/e/figures/f.pdf)$(head -c 4 run/e/figures/f.png | tail -c 3)" %PDFPNG
    mkdir elsewhere
    cp run/e/figures/f.{gp,dat} elsewhere
    (cd elsewhere && expect 0 env LC_ALL=C.UTF-8 gnuplot f.gp && same "$(cat output)" '')
    cmp elsewhere/f.svg run/e/figures/f.svg || fail "the figure came out differently"

    holds run/index.html "base64,$(base64 -w0 run/e/figures/f.svg)\""
    lacks -E '(src|href)="[^d#]|url\(|@import' run/index.html || fail "index.html needs other files"

    # Images outlive a report without gnuplot only while their data is the same.
    without_gnuplot
    [[ -s run/e/figures/f.svg ]] || fail "an image that was up to date is gone"
    size=5000 steady serial/paper 5000
    without_gnuplot
    absent run/e/figures/f.{svg,pdf,png}
}

test_text_stays_text() {
    needs gnuplot
    new_run run "$awkward"
    # shellcheck disable=SC2016 # the backquotes are text
    local name='serial/`touch ran`%s@name\1&#x3c;'
    steady "$name" 1
    steady serial/b 2
    configure run <<'END'
figures:
  - {name: f, x: implementation, y: seconds, log: y, title: "\"; system('touch ran') } '#\nnext"}
  - {name: bars, x: implementation, y: speedup, title: "it's { # 中文", note: "\\"}
END
    expect 0 speedup report run
    absent run/e/figures/ran ran
    # shellcheck disable=SC2016
    holds run/e/figures/f.svg 'a_b^2 &amp; 50% "x" &lt;i> `echo hi` =1+1' \
        'serial/`touch ran`%s@name\1&amp;' "\"; system('touch ran') } '#"
    written run/e/figures/bars.svg
    lacks -F '<i>' run/e/figures/*.svg || fail "the label became markup"
}

run_tests
