# Only the frozen header is on the include path.
shared_module(
  'released',
  'plugin.c',
  c_args: '-Wno-missing-field-initializers', # GCC 8 takes a compound literal for the end of a row
  include_directories: include_directories('include'),
)

foreach name : ['released', 'd8c0ca4']
  test(name, files(name + '.sh'), env: cli_environment, suite: 'released', timeout: 600)
endforeach
