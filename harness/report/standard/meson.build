report_sources += files(
  'builds.c',
  'cases.c',
  'caveats.c',
  'conclusion.c',
  'devices.c',
  'energy.c',
  'headline.c',
  'machine.c',
  'published.c',
  'resources.c',
  'sweeps.c',
)
