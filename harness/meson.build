# Everything that works from stored results alone.
subdir('model')
subdir('config')
subdir('results')
subdir('analysis')
subdir('report')
reporting_library = static_library(
  'reporting',
  [model_sources, config_sources, results_sources, analysis_sources, report_sources],
  dependencies: [base, json_c, libyaml, zlib],
)
reporting = declare_dependency(link_with: reporting_library, dependencies: base)

# From a config and a machine to samples.
subdir('instrument')
subdir('machine')
subdir('runner')
subdir('plan')
subdir('verify')
subdir('search')
subdir('schedule')
subdir('artifact')
have_omp_pause = cc.has_header_symbol('omp.h', 'omp_pause_resource_all', dependencies: openmp)
running_library = static_library(
  'running',
  [machine_sources, runner_sources, plan_sources, verify_sources, search_sources, schedule_sources],
  artifact_sources,
  embedded_instruments,
  c_args: '-DHAVE_OMP_PAUSE=@0@'.format(have_omp_pause.to_int()),
  dependencies: [reporting, build_information, hwloc, libdl, openmp, threads],
)
running = declare_dependency(link_with: running_library, dependencies: reporting)

subdir('cli')
