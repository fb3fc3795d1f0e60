results_sources = files(
  'columns.c',
  'columns_infer.c',
  'format.c',
  'listing.c',
  'provenance.c',
  'published.c',
  'sample_row.c',
  'samples.c',
  'sheet.c',
)
