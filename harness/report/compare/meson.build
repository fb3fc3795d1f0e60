report_sources += files(
  'compare.c',
  'conclusion.c',
  'gate.c',
  'inputs.c',
  'tables.c',
)
