catalog_sources = files('catalog.c', 'tables.c')
