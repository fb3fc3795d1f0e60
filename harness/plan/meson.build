plan_sources = files(
  'design.c',
  'first_build.c',
  'formulas.c',
  'names.c',
  'plan.c',
  'problem.c',
  'record.c',
  'space.c',
  'typed_paths.c',
)
