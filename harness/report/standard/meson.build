report_sources += files(
  'answer.c',
  'builds.c',
  'cases.c',
  'caveats.c',
  'devices.c',
  'energy.c',
  'headline.c',
  'machine.c',
  'metrics.c',
  'published.c',
  'sweeps.c',
)
