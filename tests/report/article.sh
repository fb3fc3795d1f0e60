#!/bin/bash
# A two-column article takes a run's files unedited: nothing sticks out, and all of it can be read.
# shellcheck source=tests/report/drawn.sh
source "$SOURCE/tests/report/drawn.sh"

needs_tools() {
    local tool
    for tool in gnuplot pdflatex pdftohtml pdftotext pdfinfo; do
        needs "$tool"
    done
    kpsewhich graphicx.sty booktabs.sty >/dev/null || skip "LaTeX lacks graphicx or booktabs"
}

# inputs FORMAT FIND_TEST...: a line of the article for each such file of the run.
inputs() {
    find run -name '*.tex' "${@:2}" -printf "$1\\n" | sort
}

figure_floats() {
    inputs '\\input{%p}\\filler' '(' -path '*/figures/*' -o -name '*-figure.tex' ')'
}

# Figures and tables in the order of their paths, and so mixed.
all_floats() {
    inputs '\\input{%p}\\filler' ! -name '*-bare.tex'
}

# typeset_article [CLASS_OPTIONS]: article.pdf, with standard input as its body.
typeset_article() {
    {
        printf '%s\n' "\\documentclass[${1-twocolumn}]{article}" '\usepackage{graphicx,booktabs}' \
            '\newcommand\filler{\par Some text.\par\ifnum\numexpr\value{figure}+\value{table}>\flushed' \
            '  \clearpage\edef\flushed{\the\numexpr\value{figure}+\value{table}+8\relax\space}\fi}' \
            '\def\flushed{8 }\begin{document}\listoffigures\listoftables'
        cat
        printf '%s\n' '\end{document}'
    } >article.tex
    for _ in 1 2; do
        expect 0 pdflatex -interaction=nonstopmode -halt-on-error -no-shell-escape article.tex
    done
}

# The sizes of a PDF's text in points, to a third of one, from the smallest. Poppler only guesses
# those of bitmap fonts, which have no subset's name.
text_sizes() {
    pdftohtml -xml -i -zoom 3 -stdout "$1" |
        sed -n 's/.*<fontspec .* size="\([0-9-]*\)" family="[A-Z]*+.*/\1/p' | sort -nu | awk '{ printf "%.1f\n", $1 / 3 }'
}

is_legible() {
    text_sizes "$1" | awk 'NR == 1 { smallest = $1 } END { exit !(smallest >= 7) }'
}

check_article() {
    all_floats | typeset_article
    lacks -E 'Overfull|too large|multiply.defined|is shrunk' article.log ||
        fail "something does not fit"
    is_legible article.pdf || fail "there is text of $(text_sizes article.pdf | head -n 1) points"
}

# misplaced_words PDF: those that leave the page or run into another.
misplaced_words() {
    pdftotext -bbox "$1" - | awk -F'"' '
        /<page / { width = $2; height = $4 }
        /<word / {
            n++; left[n] = $2; top[n] = $4; right[n] = $6; bottom[n] = $8; word[n] = $9
            if ($2 < -0.5 || $4 < -0.5 || $6 > width + 0.5 || $8 > height + 0.5) print "outside", $9
            for (i = 1; i < n; i++)
                if (left[i] + 1.5 < $6 && $2 + 1.5 < right[i] && top[i] + 1.5 < $8 && $4 + 1.5 < bottom[i])
                    print word[i], "under", $9
        }
        END { if (!n) print "no words" }'
}

# The box of a slanted word says little about where its letters are.
check_pictures() {
    local picture
    for picture; do
        grep -q 'rotate by 40' "${picture%.pdf}.gp" || same "$picture:$(misplaced_words "$picture")" "$picture:"
    done
}

test_the_reference_run_fits_columns() {
    needs_tools
    local config
    copy_measurements "$reference_run"
    for config in run/*/config.yaml; do
        printf 'figure_width: 3.3in\nbare: true\n' >>"$config"
    done
    expect 0 speedup report run
    check_article
    check_pictures run/*/figures/*.pdf
    same "$(grep -c 'newlabel{fig:' article.aux)" "$(find run -name '*.svg' | wc -l)"
    same "$(grep -c 'newlabel{tab:' article.aux)" "$(find run -name '*-bare.tex' | wc -l)"
    holds article.aux '\newlabel{fig:life-grid-fig4-speedup}' '\newlabel{tab:life-grid-speedup}'
}

test_the_reference_run_fits_as_it_is() {
    needs_tools
    copy_measurements "$reference_run"
    expect 0 speedup report run
    check_article
    check_pictures run/*/figures/*.pdf
}

test_every_type_and_any_text_fits() {
    needs_tools
    local word=/a/path/without/any/space/that/is/far/longer/than/a/column/could/ever/hold/in/one/line
    launch_run run "$awkward Wałęsa"
    configure run <<END
suite: all
figure_width: 8.5cm
figures:
  - {name: heat, type: heatmap, x: blocks, series: threads, y: seconds, panels: size}
  - {name: bars, type: bars, x: size, series: threads, y: speedup, best: blocks, bare: true, title: 中文}
  - {name: launch.1_a, x: blocks, series: threads, y: seconds, title: '$awkward ] } # ę', note: $word}
  - {name: wide, type: bars, x: blocks, series: threads, y: seconds, panels: size, width: 7in}
END
    expect 0 speedup report run
    check_article
    check_pictures run/e/figures/*.pdf run/suite-all.pdf
    holds article.aux '{fig:e-heat}' '{fig:e-launch.1_a-size-100}' '{fig:suite-all}' '{tab:suite-all}'
    holds run/suite-all.tex '\toprule'
    same "$(pdfinfo run/suite-all.pdf | awk '/^Page size/ { print $3 }')" 240
}

test_text_keeps_its_size_and_place_at_any_width() {
    needs_tools
    local width
    crowded_run run
    for width in 160pt:159 3.3in:237 120mm:340 '10 in:720'; do
        configure run <<END
figure_width: ${width%:*}
figures:
  - {name: curves, x: size, y: seconds, series: threads, y_label: A label that is longer than a short axis}
  - {name: panels, x: threads, y: seconds, panels: size, where: {backend: openmp}}
  - {name: names, x: implementation, y: seconds, best: threads, where: {size: 8}}
  - {name: heat, type: heatmap, x: size, series: implementation, y: seconds, best: threads}
END
        expect 0 speedup report run
        check_pictures run/e/figures/{curves,panels,names,heat}.pdf
        same "$(pdfinfo run/e/figures/panels.pdf | awk '/^Page size/ { print $3 }')" "${width#*:}"
        same "$(text_sizes run/e/figures/panels.pdf | paste -sd' ')" '7.7 8.0 9.7'
    done
    holds run/e/figures/panels.svg 'width="960"'
}

test_a_figure_too_wide_for_the_paper_is_shrunk_with_a_warning() {
    needs_tools
    sweep_run run
    configure run <<<'figures: [{name: f, x: size, y: speedup, series: threads}]'
    expect 0 speedup report run
    figure_floats | typeset_article onecolumn
    lacks -F Overfull article.log || fail "it sticks out"
    tr -d '\n' <article.log >joined
    holds joined 'set figure_width: 345.0pt'
    ! is_legible article.pdf || fail "small text goes unseen"
}

run_tests
