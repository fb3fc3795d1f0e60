artifact_sources = files(
  'choice.c',
  'named.c',
  'pack.c',
  'path_map.c',
  'source_tree.c',
  'study.c',
  'unpack.c',
)
