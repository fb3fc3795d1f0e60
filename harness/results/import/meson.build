results_sources += files(
  'benchmark_context.c',
  'benchmark_entry.c',
  'benchmark_version.c',
  'command_template.c',
  'conversion.c',
  'google_benchmark.c',
  'hyperfine.c',
  'import.c',
  'imported.c',
  'json_read.c',
)
