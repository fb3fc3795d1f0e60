model_sources = files('backend.c', 'case_key.c', 'cell.c', 'schema.c', 'status.c')
