search_sources = files(
  'search.c',
  'surrogate.c',
)
