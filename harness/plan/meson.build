plan_sources = files(
  'axis.c',
  'command.c',
  'command_parameters.c',
  'command_warnings.c',
  'design.c',
  'placeholder.c',
  'plan.c',
  'problem.c',
  'range.c',
  'regex_text.c',
  'typed_paths.c',
  'values.c',
)
