report_sources += files(
  'console.c',
  'csv.c',
  'files.c',
  'html.c',
  'latex.c',
  'markdown.c',
  'pivot.c',
  'table.c',
)
