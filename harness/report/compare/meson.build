report_sources += files(
  'compare.c',
  'conclusion.c',
  'gate.c',
  'inputs.c',
  'portability.c',
  'reproduction.c',
  'tables.c',
)
