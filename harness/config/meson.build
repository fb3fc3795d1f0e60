config_sources = files(
  'arithmetic.c',
  'config.c',
  'difference.c',
  'expression.c',
  'expression_tree.c',
  'node.c',
  'range.c',
  'search.c',
  'value.c',
  'value_list.c',
  'yaml_read.c',
  'yaml_write.c',
)
