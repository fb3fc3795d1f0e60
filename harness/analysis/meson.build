analysis_sources = files(
  'comparison.c',
  'dimension.c',
  'experiment.c',
  'measure.c',
  'ratios.c',
  'statistics.c',
  'stored.c',
  'summary.c',
  'sweep.c',
)
