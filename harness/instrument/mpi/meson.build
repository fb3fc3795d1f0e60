instrument_sources += files('collector.c')
