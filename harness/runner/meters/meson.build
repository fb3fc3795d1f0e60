runner_sources += files(
  'attribution.c',
  'energy.c',
  'energy_loop.c',
)
