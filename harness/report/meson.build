report_sources = files(
  'report.c',
  'request.c',
  'summary_csv.c',
)
