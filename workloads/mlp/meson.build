# cuda/meson.build sets mlp_cuda to the dependency that holds both CUDA trainers.
mlp_cuda = dependency('', required: false)
if have_cuda
  subdir('cuda')
endif

mlp_paper = static_library(
  'mlp_paper',
  files('paper/backpropagation.c', 'paper/trainer.c'),
  c_args: paper_flags,
  implicit_include_directories: false,
  dependencies: [workload_common, openmp],
)

mlp_library = static_library(
  'mlp',
  files(
    'catalogue.c',
    'dataset.c',
    'implementations.c',
    'network.c',
    'score.c',
    'setup.c',
    'table/dictionary.c',
    'table/grid.c',
    'table/header.c',
    'table/labels.c',
    'table/layout.c',
    'table/roles.c',
    'table/table.c',
    'workload.c',
  ),
  c_args: '-DMLP_HAVE_CUDA=@0@'.format(mlp_cuda.found().to_int()),
  implicit_include_directories: false,
  link_with: mlp_paper,
  dependencies: [workload_common, openmp, mlp_cuda],
)
mlp = declare_dependency(link_with: mlp_library, dependencies: [workload_common, openmp, mlp_cuda])
builtin_workloads += mlp
