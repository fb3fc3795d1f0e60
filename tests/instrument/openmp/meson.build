test(
  'openmp_accounting',
  executable(
    'test_accounting',
    'test_accounting.c',
    openmp_accounting_sources,
    dependencies: unit_test,
  ),
  suite: 'instrument',
)
test(
  'openmp_collector',
  files('openmp.sh'),
  depends: instrument_library,
  env: cli_environment + {'INSTRUMENTS': instrument_library.full_path()},
  suite: 'instrument',
  timeout: 300,
)
