analysis_sources = files(
  'comparison.c',
  'dimension.c',
  'experiment.c',
  'measure.c',
  'ratios.c',
  'resolution.c',
  'spelling.c',
  'statistics.c',
  'stored.c',
  'suite.c',
  'summary.c',
  'sweep.c',
)
