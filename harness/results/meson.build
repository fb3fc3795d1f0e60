results_sources = files(
  'columns.c',
  'format.c',
  'provenance.c',
  'sample_row.c',
)
