foreach name : ['samples', 'statistics', 'digits', 'import', 'losses', 'profiles', 'verdict']
  test(
    'report-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      dependencies: [unit_test, json_c, reporting, workload_common],
    ),
    env: test_environment,
    suite: 'report',
  )
endforeach

foreach name : ['summary', 'tables', 'console', 'page', 'figures', 'latex', 'compare', 'hardware', 'reference', 'scaling', 'suite', 'importing', 'timings', 'claims', 'disturbed', 'explained']
  test('report-' + name, files(name + '.sh'), env: cli_environment, suite: 'report', timeout: 600)
endforeach

# Figures as a paper needs them.
foreach name : ['article', 'charts', 'stale']
  test('report-' + name, files(name + '.sh'), env: cli_environment, suite: 'report', timeout: 600)
endforeach
