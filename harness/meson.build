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
