artifact_sources = files(
  'pack.c',
  'path_map.c',
  'source_tree.c',
  'unpack.c',
)
