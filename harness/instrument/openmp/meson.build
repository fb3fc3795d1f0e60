openmp_accounting_sources = files('team.c', 'timeline.c')
instrument_sources += openmp_accounting_sources + files(
  'binding.c',
  'collector.c',
  'cpu_time.c',
  'ompt.c',
  'ompt_start.c',
  'stand_ins.c',
  'thunks.c',
  'wrappers.c',
)
