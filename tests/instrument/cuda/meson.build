# A program that has the instrument library preloaded cannot have a sanitizer.
plain = {
  'include_directories': harness_includes,
  'dependencies': libdl,
  'c_args': cc.get_supported_arguments('-fno-sanitize=all', '-Wno-missing-prototypes'),
  'override_options': ['b_sanitize=none'],
}
test(
  'cuda_collector',
  files('collector.sh'),
  depends: [
    instrument_library,
    shared_library('cupti', 'fake_cupti.c', soversion: 12, kwargs: plain),
    executable('program', 'program.c', kwargs: plain),
  ],
  env: {
    'SOURCE': meson.project_source_root(),
    'FIXTURES': meson.current_build_dir(),
    'INSTRUMENT': instrument_library.full_path(),
  },
  suite: 'instrument',
  timeout: 120,
)
test(
  'cuda_intervals',
  executable(
    'test_intervals',
    'test_intervals.c',
    meson.project_source_root() / 'harness/instrument/cuda/intervals.c',
    dependencies: unit_test,
  ),
  suite: 'instrument',
)
