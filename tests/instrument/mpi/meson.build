test(
  'late-ranks',
  executable(
    'test_late_ranks',
    ['test_late_ranks.c', '../../../harness/instrument/mpi/sample.c'],
    dependencies: [unit_test, running, workload_common],
  ),
  suite: 'instrument',
)

mpi_settings = executable('settings', 'settings.c', dependencies: running)
test(
  'mpi',
  files('mpi.sh'),
  env: cli_environment + {
    'INSTRUMENTS': instrument_library.full_path(),
    'MPI_SETTINGS': mpi_settings.full_path(),
  },
  suite: 'instrument',
  timeout: 300,
)
