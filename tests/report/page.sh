#!/bin/bash
# index.html opens with the answer.
# shellcheck source=tests/report/folders.sh
source "$SOURCE/tests/report/folders.sh"

# answers FOLDER: the sentences, a line for each section.
answers() {
    sed -n 's|^<p class="answer">\(.*\)</p>$|\1|p' "$1/index.html"
}

answer_is() {
    expect 0 env PATH=/nonexistent "$SPEEDUP" report run
    same "$(answers run)" "$1"
}

test_every_experiment_has_a_sentence_and_a_figure_before_any_table() {
    needs gnuplot
    sweep_run run
    configure run <<'END'
figures: [{name: time, x: size, best: threads, y: seconds}, {name: gain, x: size, best: threads, y: speedup}]
END
    cp -r run/e run/f
    echo 'workload: toy
figures: [{name: first, x: size, best: threads, y: seconds}, {name: second, x: size, best: threads, y: efficiency}]' >run/f/config.yaml
    expect 0 speedup report run
    same "$(grep -oE 'class="answer"|figures/[a-z]+|<table' run/index.html | uniq | head -n 6 | paste -sd' ')" \
        'class="answer" figures/gain class="answer" figures/first <table figures/time'
    same "$(grep -c '<img' run/index.html)" 4
    grep -qE '<summary>Speedup[^<]*</summary>[^<]*Measured on run' run/index.html ||
        fail "a figure's notes are not there as text"
}

test_a_bare_figure_has_its_title_and_notes_in_view_and_keeps_its_width() {
    needs gnuplot
    sweep_run run
    configure run <<'END'
figures:
  - {name: a, x: size, best: threads, y: speedup, title: <b>Bare, note: <i>Mine., bare: true, width: 3.3in}
  - {name: b, x: size, best: threads, y: seconds, title: Whole}
END
    expect 0 speedup report run
    holds run/index.html '<figure style="--inches: 3.30"><p class="title">&lt;b&gt;Bare</p>' \
        '<figure><div' '<summary>Whole</summary>'
    grep -qE '^<p class="notes">.*&lt;i&gt;Mine' run/index.html || fail "the notes are not in view"
    lacks -E 'Bare</summary>|"title">Whole' run/index.html || fail "a title shows twice"
}

test_long_tables_are_folded() {
    sweep_run run
    expect 0 speedup report run
    holds run/index.html '<details open><summary>Speedup <small>4 rows' '<details><summary>Every case'
    for threads in {5..13}; do
        steady openmp/paper 1
    done
    expect 0 speedup report run
    holds run/index.html '<details><summary>Speedup <small>13 rows'
}

test_the_answer_is_the_highest_speedup() {
    sweep_run run
    answer_is 'The highest speedup over serial/paper is 50.0 (95% interval 49.5 to 50.5), by cuda/paper (size 1000).'
    size=1000 steady serial/tuned 100
    state=crashed rows serial/other 0.001
    state=skipped rows cuda/other ''
    answer_is 'The highest speedup over serial/paper is 50.0 (95% interval 49.5 to 50.5), by cuda/paper (size 1000). Over serial/tuned, the best serial code, it is 5.00 (95% interval 4.95 to 5.05). Of 15 cases, 1 failed and 1 was skipped.'
}

test_the_answer_claims_no_more_than_the_samples() {
    new_run run
    steps=2 flags=cut steady serial/paper 0.2
    threads=2 steady openmp/paper 2
    answer_is 'Nothing beats serial/paper: the highest speedup is 0.500 (95% interval 0.495 to 0.505), by openmp/paper. This rests on runs that the budget cut short.'
    threads=4 rows openmp/paper 0.5 1.5 0.6 1 0.9
    expect 0 speedup report run
    holds run/index.html 'The two cannot be told apart.' 'That case is flagged: noisy.'
}

test_a_search_and_weak_scaling_have_answers_of_their_own() {
    cat >search.yaml <<'END'
workload: command
params: {tile: [1, 2, 4]}
tuning: [tile]
implementations: {serial: {run: [echo, "took {tile}.000"]}}
time: 'took ([0-9.]+)'
search: {evaluations: 3}
END
    expect 0 speedup run search.yaml --out search
    holds search/index.html 'The best of 3 cases tried for serial is tile=1. Time: 1.00'
    cat >weak.yaml <<'END'
workload: command
params: {ranks: [1, 2]}
tuning: [ranks]
derived: {n: 3 + ranks}
scaling: weak
oversubscribe: true
implementations: {mpi: {run: [echo, "took {n}.000"], processors: ranks}}
baseline: {implementation: mpi, ranks: 1}
time: 'took ([0-9.]+)'
END
    expect 0 speedup run weak.yaml --out weak
    holds weak/index.html 'On 2 processors, with a problem grown to match, efficiency reaches 0.800'
}

test_without_a_speedup_the_answer_is_the_time() {
    new_run run
    state=error rows serial/paper ''
    answer_is 'No case has a time. Of 1 case, 1 failed.'
    new_run run
    steady serial/paper 0.005
    answer_is 'serial/paper takes 5.00 ms (95% interval 4.96 to 5.04 ms).'
    size=20 rows serial/paper 3
    answer_is 'At the least, serial/paper (size 10) takes 5.00 ms (95% interval 4.96 to 5.04 ms). At the most, serial/paper (size 20) takes 3.00 s.'
}

test_a_suite_has_an_answer() {
    sweep_run run
    echo 'suite: all' >>run/e/config.yaml
    expect 0 speedup report run
    [[ $(answers run | tail -n 1) == 'The highest mean speedup over serial/paper is 5.00 (95% '*', by cuda/paper.' ]] ||
        fail "the suite's answer is: $(answers run)"
}

test_a_comparison_opens_with_its_verdict() {
    sweep_run old
    sweep_run same
    new_run new
    steady serial/paper 20
    size=100 steady serial/paper 50
    size=1000 rows serial/paper 100 9000 100 100 9000
    expect 0 speedup compare old same --out out
    same "$(answers out)" 'same cannot be told apart from old in any of 12 cases. On the geometric mean, it is 1.00 times as fast. Its own speedups are 1.00 times those of old, on the geometric mean.'
    lacks -F 'class="verdict' out/index.html || fail "a verdict that nobody asked for"
    expect 0 speedup compare old same --out out --strict
    holds out/index.html '"verdict">The comparison passes.'
    expect 1 speedup compare old new --out out --fail-if-slower 10
    holds out/index.html 'new is faster than old in 1 of 3 cases, and slower in 1.' \
        'to a ratio of 0.500 (95% interval 0.495 to 0.505), for size 10, serial/paper.' \
        '"verdict bad">The comparison fails.' 'href="#warnings">'
}

test_an_answer_stays_text() {
    new_run run
    steady serial/paper 2
    steady 'serial/<b>&' 1
    echo 'title: <i>mine' >>run/e/config.yaml
    expect 0 speedup report run
    holds run/index.html 'by serial/&lt;b&gt;&amp;.' '&lt;i&gt;mine</a></h2>'
    lacks -E '<[bi]>' run/index.html || fail "text became markup"
}

run_tests
