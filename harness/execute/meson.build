execute_sources = files(
  'capture.c',
  'child.c',
  'executor.c',
  'placement.c',
  'program.c',
  'scrape.c',
  'signals.c',
  'worker_pool.c',
)
