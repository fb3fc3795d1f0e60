#!/bin/bash
# The standard tables, those that a config asks for, and published figures.
# shellcheck source=tests/report/folders.sh
source "$SOURCE/tests/report/folders.sh"

test_speedup_and_crossover() {
    sweep_run run
    expect 0 speedup report run
    says 'Speedup is over serial/paper' 'Report: run/index.html'
    holds run/e/tables/speedup.md '| cuda/paper |  | 0.500 [0.495, 0.505] | 5.00 [4.95, 5.05] |'
    same "$(cells run/e/tables/crossover.csv implementation,beats_best_serial_from | paste -sd' ')" \
        'cuda/paper,100 openmp/paper,10 openmp/paper,10'
    near "$(cells run/e/tables/amdahl.csv amdahl_serial_fraction,speedup_limit size=100)" 0.2,5
}

test_a_lead_within_the_noise_is_no_crossover() {
    new_run run
    for size in 10 100; do
        rows serial/paper 1 1.2 0.8 1 1
        threads=2 rows openmp/paper 0.9 1.1 0.8 1 1
    done
    expect 0 speedup report run
    same "$(cells run/e/tables/crossover.csv beats_own_serial_from)" never
}

test_the_best_launch_and_its_equals() {
    new_run run
    steady serial/paper 10
    blocks=1 steady cuda/paper 4
    blocks=8 steady cuda/paper 1.004
    blocks=64 steady cuda/paper 1
    steady cuda/paper 1.002
    blocks=512 state=crashed rows cuda/paper 0.1
    expect 0 speedup report run
    same "$(cells run/e/tables/launch.csv blocks,seconds,slowest_over_best,tied)" '64,1,4,8, auto'
}

test_what_was_skipped_or_cut_is_said() {
    new_run run
    steps=2 flags=cut steady serial/paper 2
    threads=2 steady openmp/paper 5
    state=skipped reason='no GPU here' rows cuda/paper ''
    expect 0 speedup report run
    says '†' 'Skipped: cuda/paper'
    holds run/index.html 'no GPU here' 'only 2 sweeps ran'
    holds run/e/summary.md '| 2 of 10 | 10.000 ± 0.071 s |' 'cut by the budget'
}

test_tables_of_an_earlier_report_do_not_linger() {
    sweep_run run
    expect 0 speedup report run
    sed -i '/,openmp\/\|,cuda\//d' run/e/samples.csv
    expect 0 speedup report run
    same "$(cd run/e/tables && echo ./*.csv)" './speedup.csv ./time.csv'
    absent run/e/tables/amdahl.tex run/e/tables/amdahl-bare.tex
    mkdir run/e/tables/amdahl.md
    expect 1 speedup report run
    says 'cannot remove run/e/tables/amdahl.md'
}

test_a_table_from_the_config() {
    sweep_run run
    configure run <<'END'
figures: []
tables:
  - {name: times, rows: size, columns: implementation, values: [seconds, speedup], best: threads,
     where: {size: [10, 1e3], implementation: ["serial/*", openmp/paper]}, errors: none}
  - {name: facts, values: [answer, sweeps, seed], where: {backend: serial}}
END
    expect 0 speedup report run
    same "$(grep '^|' run/e/tables/times.md)" \
        '| Size | openmp/paper: Time | openmp/paper: Speedup | serial/paper: Time |
|--:|--:|--:|--:|
| 10 | 4.00 s | 2.50 | 10.0 s |
| 1000 | 400 s | 2.50 | 1000 s |'
    same "$(cells run/e/tables/facts.csv answer,sweeps,seed size=100)" 0.5,10,1
}

test_a_long_note_is_kept_whole() {
    sweep_run run
    echo "tables: {name: t, values: speedup, note: $(printf 'é%.0s' {1..2000}) end}" >>run/e/config.yaml
    expect 0 speedup report run
    holds run/e/tables/t.md 'é end'
}

test_published_figures_stand_beside_ours() {
    sweep_run run
    expect 0 speedup report run
    cp run/e/summary.csv before.csv
    printf '%s\n' implementation,size,measure,value,source,hardware \
        'cuda/paper,,speedup,627,A. Author,Old GPU' 'serial/paper,7,seconds,0.239,A. Author,Old CPU' \
        >run/e/published.csv
    expect 0 speedup report run
    same "$(cells run/e/tables/published.csv published,this_run | paste -sd' ')" '627,50 0.239,'
    holds run/index.html 'Source: A. Author' 'Old GPU' 'not samples of this run'
    cmp before.csv run/e/summary.csv || fail "published figures changed the summary"
}

test_text_stays_text() {
    new_run run "$awkward"
    steady serial/paper 1
    state=error reason="'=1+1 <b>|" rows cuda/paper ''
    expect 0 speedup report run
    # shellcheck disable=SC2016 # the backquotes are text
    {
        holds run/index.html 'a_b^2 &amp; 50% &quot;x&quot; &lt;i&gt; `echo hi` =1+1' '&lt;b&gt;'
        holds run/e/summary.md 'a\_b^2 \& 50% "x" \<i\> \`echo hi\` =1+1' '=1+1 \<b\>\|'
    }
    holds run/e/summary.csv ",'=1+1 <b>|,"
    holds run/e/tables/caveats.csv ",'=1+1 <b>|"
}

test_bad_requests_are_refused_before_anything_runs() {
    local entry message
    echo implementation,sise,measure,value,source,hardware >published.csv
    while IFS='|' read -r entry message; do
        printf 'workload: life\nimplementations: [serial/tuned]\n%s\n' "$entry" >bad.yaml
        expect 2 speedup run bad.yaml --out run
        says bad.yaml:3: "$message"
        absent run
    done <<'END'
figures: [{name: a, x: sise, y: speedup}]|did you mean 'size'?
figures: [{name: a, x: size, y: sppedup}]|did you mean 'speedup'?
figures: [{name: a, x: size, y: speedup, serie: threads}]|did you mean 'series'?
figures: [{name: a, x: size}]|the key 'y' is missing
figures: [{name: ../a, x: size, y: speedup}]|cannot be a file's
figures: [{name: a, x: size, y: speedup, pool: size}]|only one of
figures: [{name: a, x: size, y: speedup, log: z}]|unknown log 'z'
tables: [{name: a, values: speedup}, {name: a, values: seconds}]|used twice
tables: [{name: a, values: speedup, best: size}]|best takes tuning parameters
published: missing.csv|cannot read
published: published.csv|published.csv:1: unknown column 'sise'
END
}

test_the_shipped_configs_are_valid() {
    expect 0 speedup plan "$SOURCE"/configs/{life,mlp}-*.yaml
}

test_a_baseline_with_tuning_values_is_said_to_be_its_own() {
    new_run run
    threads=1 blocks=16 steady openmp/paper 0.162
    threads=1 blocks=32 steady openmp/paper 0.642
    configure run <<<'tables: [{name: t, columns: blocks, values: [seconds, speedup]}]'
    expect 0 env PATH=/nonexistent "$SPEEDUP" report run
    same "$(distinct run/e/summary.csv speedup)" 1
    same "$(cells run/e/tables/t.csv 'blocks 16: speedup,blocks 32: speedup')" 1,1
    holds run/e/tables/t.md 'with the same blocks, so each of those cases is its own baseline' \
        'implementation: openmp/paper, blocks: 16'
}

test_the_baseline_is_named_with_its_threads() {
    new_run run
    threads=2 steady openmp/paper 2
    threads=4 steady openmp/paper 1
    expect 0 speedup report run
    holds run/e/tables/speedup.md 'Speedup is over openmp/paper, 2 threads.'
    holds run/index.html '>openmp/paper, 2 threads<'
    lacks -F 'its own baseline' run/index.html || fail "a false alarm"
}

test_people_read_fewer_digits_than_csv_keeps() {
    new_run run
    rows serial/paper 125211 130211 135211 128211 132211
    threads=2 rows openmp/paper 1 1 1 1 1
    expect 0 speedup report run
    holds run/e/tables/speedup.md '130000! [126000, 135000]'
    holds run/e/tables/speedup.tex '130000\mbox{!}~[126000, 135000]'
    says '130000'
    same "$(cells run/e/tables/speedup.csv speedup implementation=openmp/paper)" 130211
    threads=4 rows openmp/paper 60000 110000 160000 100000 105000
    expect 0 speedup report run
    holds run/e/summary.md '| 1.2 [0.8, 1.8] | 1.2 | 0.30 |'
}

test_notes_mention_only_what_is_in_the_table() {
    sweep_run run
    blocks=8 cores=100 steady cuda/paper 30
    size=7 steps=2 flags=cut steady serial/paper 1
    configure run <<'END'
figures: []
tables:
  - {name: cpu, values: efficiency, best: blocks, where: {backend: openmp}}
  - {name: gpu, values: efficiency, best: blocks, where: {backend: cuda}}
  - {name: ones, values: [speedup, seconds], errors: interval, where: {size: 7}}
  - {name: times, values: seconds, where: {size: 7}}
  - {name: baseline, values: speedup, where: {backend: serial}}
END
    expect 0 speedup report run
    cd run/e/tables
    holds efficiency.md 'divided by the threads or CUDA cores.'
    holds cpu.md 'Efficiency is the speedup over serial/paper, divided by the threads.'
    lacks -E 'CUDA|blocks|variant' cpu.md amdahl.md || fail "a note on CPUs speaks of more"
    holds gpu.md 'divided by the CUDA cores.' 'fastest choice of blocks.'
    holds ones.md 'in the case compared with'
    holds times.md 'Cut by the budget: scaled'
    lacks -E 'Brackets|±' baseline.md || fail "a note explains what is not there"
}

test_an_empty_column_is_only_in_csv() {
    sweep_run run
    echo 'suite: all' >>run/e/config.yaml
    expect 0 env PATH=/nonexistent "$SPEEDUP" report run
    lacks -E 'Remarks|Missing' run/e/summary.md run/suite-all.md output
    holds run/suite-all.csv ',reason'
}

test_our_csv_columns_give_way_to_a_parameter_of_their_name() {
    local name
    for name in speedup_limit speedup speedup_low; do
        sweep_run "$name"
        sed -i "s/\bsize\b/$name/" "$name"/e/{columns,samples}.csv
        expect 0 speedup report "$name"
    done
    holds speedup_limit/e/tables/amdahl.csv 'speedup_limit,implementation,' ',speedup.speedup_limit'
    holds speedup/e/tables/transfers.csv ',speedup,' ',speedup.speedup,speedup.speedup_low,'
    holds speedup_low/e/tables/transfers.csv ',speedup_low,' ',speedup,speedup.speedup_low,speedup_high,'
}

run_tests
