plan_sources = files(
  'axis.c',
  'command.c',
  'command_parameters.c',
  'design.c',
  'placeholder.c',
  'plan.c',
  'problem.c',
  'range.c',
  'regex_size.c',
  'typed_paths.c',
  'values.c',
)
