cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

unit_test = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: [base, cmocka],
)
test_environment = {'TEST_CASES': meson.current_source_dir() / 'cases', 'OFFLINE': '1'}
oclgrind = find_program('support/oclgrind.sh')

subdir('fuzz')
subdir('cli')
subdir('harness')
subdir('life')
subdir('pattern')
subdir('render')
subdir('view')
subdir('mlp')
subdir('report')
subdir('released')
subdir('instrument')
