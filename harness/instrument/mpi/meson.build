instrument_sources += files('collector.c', 'library.c', 'operations.c', 'sample.c', 'wrappers.c')
