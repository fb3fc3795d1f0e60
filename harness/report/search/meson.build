report_sources += files(
  'figure.c',
  'search.c',
  'settings.c',
  'tables.c',
)
