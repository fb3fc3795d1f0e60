foreach name : ['samples']
  test(
    'report-' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [unit_test, reporting]),
    env: test_environment,
    suite: 'report',
  )
endforeach
