# Fixtures, and the known answers and the property test for any engine.
life_checks = declare_dependency(
  include_directories: include_directories('.'),
  link_with: static_library(
    'life_checks',
    files('devices.c', 'fixtures.c', 'known_answers.c', 'property.c'),
    dependencies: [unit_test, life],
  ),
  dependencies: [unit_test, life],
)

# Lets any processor test the layout and the circuits of the AVX-512 level.
life_emulated = static_library(
  'life_emulated',
  life_simd_sources,
  c_args: ['-DISA_SUFFIX=emulated', '-DISA_VECTOR_BYTES=64', '-DCOMPACT_CODE', '-Wno-psabi'],
  dependencies: workload_common,
)

# The tests run more threads than a small machine has cores.
life_environment = test_environment + {'OMP_WAIT_POLICY': 'passive'}

life_tests = ['grid', 'paper', 'rule', 'tuned', 'workload']
if have_cuda
  life_tests += 'cuda'
endif

foreach name : life_tests
  test(
    'life-' + name,
    executable(
      'test_' + name,
      'test_@0@.c'.format(name),
      link_with: name == 'tuned' ? life_emulated : [],
      dependencies: life_checks,
    ),
    env: life_environment,
    suite: 'life',
    timeout: 600,
  )
endforeach

# The parts of cuda/tuned that are plain C, so these tests need neither nvcc nor a GPU.
foreach name : ['exchange', 'logic']
  test(
    'life-cuda-' + name,
    executable(
      'test_cuda_' + name,
      'test_cuda_@0@.c'.format(name),
      '../../workloads/life/cuda/plan.c',
      dependencies: life_checks,
    ),
    suite: 'life',
    timeout: 300,
  )
endforeach

life_opencl = executable('test_opencl', 'test_opencl.c', dependencies: life_checks)
foreach part : ['short', 'paper', 'tuned']
  test(
    'life-opencl-' + part,
    life_opencl,
    args: part,
    env: life_environment,
    suite: ['life', 'opencl'],
    timeout: 900,
  )
endforeach
test('life-oclgrind', oclgrind, args: life_opencl, suite: ['life', 'opencl'], timeout: 900)
