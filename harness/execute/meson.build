execute_sources = files(
  'capture.c',
  'child.c',
  'executor.c',
  'guardian.c',
  'placement.c',
  'program.c',
  'scrape.c',
  'signals.c',
  'worker_pool.c',
)
