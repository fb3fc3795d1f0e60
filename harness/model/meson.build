model_sources = files('backend.c', 'cell.c', 'columns.c', 'metric.c', 'status.c')
