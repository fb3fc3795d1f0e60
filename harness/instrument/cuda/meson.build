instrument_sources += files('collector.c', 'cupti.c', 'timeline.c', 'totals.c')
