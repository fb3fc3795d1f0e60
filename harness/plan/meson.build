plan_sources = files('design.c', 'plan.c', 'problem.c', 'record.c', 'typed_paths.c')
