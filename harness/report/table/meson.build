report_sources += files(
  'console.c',
  'csv.c',
  'files.c',
  'html.c',
  'latex.c',
  'markdown.c',
  'marks.c',
  'pivot.c',
  'table.c',
)
