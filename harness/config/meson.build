config_sources = files(
  'config.c',
  'difference.c',
  'expression.c',
  'expression_text.c',
  'node.c',
  'range.c',
  'search.c',
  'value.c',
  'value_list.c',
  'yaml_read.c',
  'yaml_write.c',
)
