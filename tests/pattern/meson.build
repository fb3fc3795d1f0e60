foreach name : ['rle', 'golly']
  test(
    'pattern-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), 'pattern_file.c', dependencies: life_checks),
    env: life_environment,
    suite: 'pattern',
    timeout: 300,
  )
endforeach
