store_sources = files(
  'contents.c',
  'inputs.c',
  'interleave.c',
  'journal.c',
  'lock.c',
  'merge.c',
  'snapshot.c',
)
