model_sources = files(
  'backend.c',
  'case_key.c',
  'cell.c',
  'disturbance.c',
  'element.c',
  'schema.c',
  'status.c',
)
