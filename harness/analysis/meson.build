analysis_sources = files(
  'dimension.c',
  'experiment.c',
  'measure.c',
  'ratios.c',
  'statistics.c',
  'stored.c',
  'summary.c',
  'sweep.c',
)
