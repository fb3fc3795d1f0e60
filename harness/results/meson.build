results_sources = files(
  'columns_file.c',
  'folder.c',
  'interleave.c',
  'journal.c',
  'lock.c',
  'merge.c',
  'provenance.c',
  'published.c',
  'sample_row.c',
  'samples.c',
  'sheet.c',
  'snapshot.c',
)
