# Everything that works from stored results alone.
subdir('config')
subdir('results')
subdir('analysis')
subdir('report')
reporting_library = static_library(
  'reporting',
  [config_sources, results_sources, analysis_sources, report_sources],
  dependencies: [base, libyaml],
)
reporting = declare_dependency(link_with: reporting_library, dependencies: base)

# From a config and a machine to cases.
subdir('machine')
subdir('loader')
subdir('plan')
planning_library = static_library(
  'planning',
  [machine_sources, loader_sources, plan_sources],
  dependencies: [reporting, build_information, hwloc, libdl, zlib],
)
planning = declare_dependency(link_with: planning_library, dependencies: reporting)

# From cases to samples.
subdir('worker')
subdir('execute')
subdir('store')
subdir('run')
running_library = static_library(
  'running',
  [worker_sources, execute_sources, store_sources, run_sources],
  dependencies: [planning, openmp],
)
running = declare_dependency(link_with: running_library, dependencies: planning)

subdir('cli')
