report_sources += files(
  'answer.c',
  'compare.c',
  'gate.c',
  'inputs.c',
  'metrics.c',
  'tables.c',
)
