view_tests = have_window ? ['export', 'window'] : ['export']
foreach name : view_tests
  test(
    'view-' + name,
    find_program('test_@0@.sh'.format(name)),
    args: viewer,
    env: life_environment,
    suite: 'view',
    timeout: 300,
  )
endforeach
