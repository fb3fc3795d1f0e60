instrument_sources = files('instrument.c', 'writes.c')
subdir('cuda')
subdir('mpi')
subdir('openmp')

# It is loaded into programs that were built without sanitizers, so it never has them.
instrument_library = shared_library(
  'speedup-instrument',
  instrument_sources,
  include_directories: harness_includes,
  dependencies: [libdl, libm, threads],
  gnu_symbol_visibility: 'hidden',
  c_args: cc.get_supported_arguments('-fno-sanitize=all', '-ftls-model=initial-exec'),
  override_options: ['b_sanitize=none', 'optimization=2'],
)

# The program stays one file, and writes the library out when it needs it.
embedded_instruments = custom_target(
  input: instrument_library,
  output: 'embedded.c',
  command: [find_program('embed.sh'), '@INPUT@'],
  capture: true,
)
