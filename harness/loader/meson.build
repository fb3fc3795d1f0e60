loader_sources = files('loader.c', 'tables.c')
