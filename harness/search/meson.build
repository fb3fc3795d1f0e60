search_sources = files('finalists.c', 'optimizer.c', 'search.c', 'surrogate.c')
