report_sources += files(
  'explain.c',
  'sentence.c',
  'tables.c',
)
