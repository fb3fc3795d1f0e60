foreach name : ['samples', 'statistics', 'digits']
  test(
    'report-' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [unit_test, reporting]),
    env: test_environment,
    suite: 'report',
  )
endforeach

foreach name : ['summary', 'tables', 'figures', 'latex', 'compare', 'reference']
  test('report-' + name, files(name + '.sh'), env: cli_environment, suite: 'report', timeout: 600)
endforeach
