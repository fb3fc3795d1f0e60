# Only the frozen header is on the include path.
shared_module('released', 'plugin.c', include_directories: include_directories('include'))

test('released', files('released.sh'), env: cli_environment, suite: 'released', timeout: 600)
