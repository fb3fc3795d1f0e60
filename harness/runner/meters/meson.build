runner_sources += files(
  'energy.c',
  'energy_case.c',
  'energy_gpus.c',
  'energy_loop.c',
)
