test_film = executable('test_film', 'test_film.c', dependencies: life_checks)
foreach backends : ['cpu', 'cuda']
  test('render-' + backends, test_film, args: backends, env: life_environment, suite: 'render', timeout: 300)
endforeach

if have_opengl
  test(
    'render-pool',
    executable('test_pool', 'test_pool.c', dependencies: life_checks),
    env: life_environment,
    suite: 'render',
  )
endif
