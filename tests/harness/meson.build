foreach name : [
  'accounting',
  'base',
  'budget',
  'artifact',
  'builds',
  'cache',
  'csv',
  'energy',
  'expression',
  'intervals',
  'kernel',
  'machine',
  'noise',
  'printed',
  'process',
  'retake',
  'rounds',
  'run',
  'search',
  'surrogate',
  'underused',
  'verify',
  'whole',
]
  test(
    name,
    executable(
      'test_' + name,
      'test_@0@.c'.format(name),
      dependencies: [unit_test, running, workload_common],
    ),
    env: test_environment,
    suite: 'harness',
    timeout: 120,
  )
endforeach

foreach name : ['layers', 'make', 'packages', 'toolkit']
  test(name, files(name + '.sh'), env: cli_environment, suite: 'harness', timeout: 120)
endforeach

foreach name, can_pause : {'team': have_omp_pause, 'team-without-pause': false}
  test(
    name,
    executable(
      'test_' + name.underscorify(),
      ['test_team.c', '../../harness/runner/worker/team.c'],
      c_args: '-DHAVE_OMP_PAUSE=@0@'.format(can_pause.to_int()),
      dependencies: [unit_test, openmp, threads],
    ),
    env: {'OMP_WAIT_POLICY': 'active'},
    suite: 'harness',
  )
endforeach

if have_cuda
  test(
    'cuda-check',
    executable(
      'test_cuda_check',
      ['test_cuda_check.c', cuda_objects.process('pretend_gpu.cu')],
      dependencies: [unit_test, cuda_runtime],
    ),
    suite: 'harness',
  )
endif
