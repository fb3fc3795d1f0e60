# Every build replays inputs/NAME through each target. -Dfuzzers=true also builds fuzz_NAME.
fuzz_targets = {
  'builds': reporting,
  'cache': base,
  'checksums': reporting,
  'config': declare_dependency(
    sources: files('../../workloads/builtin.c'),
    dependencies: [running, builtin_workloads],
  ),
  'cpu_times': running,
  'csv': base,
  'expression': reporting,
  'import': reporting,
  'kernel': running,
  'printed': running,
  'profiles': reporting,
  'rapl': running,
  'records': running,
  'rle': life,
  'rule': life,
  'samples': reporting,
  'table': mlp,
  'whole': running,
}

foreach name, reader : fuzz_targets
  test(
    'replay-' + name,
    executable('replay_' + name, name + '.c', 'replay.c', dependencies: reader),
    args: meson.current_source_dir() / 'inputs' / name,
    env: test_environment,
    suite: 'fuzz',
  )
  if get_option('fuzzers')
    executable('fuzz_' + name, name + '.c', link_args: '-fsanitize=fuzzer', dependencies: reader)
  endif
endforeach
