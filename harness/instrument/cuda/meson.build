instrument_sources += files('collector.c', 'cupti.c', 'intervals.c', 'totals.c')
