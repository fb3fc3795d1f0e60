plan_sources = files(
  'case.c',
  'design.c',
  'design_open.c',
  'formulas.c',
  'implementations.c',
  'order.c',
  'parameters.c',
  'plan.c',
  'problem.c',
  'record.c',
  'sampler.c',
  'space.c',
)
