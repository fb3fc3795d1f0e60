life_cuda = declare_dependency(
  link_with: static_library(
    'life_cuda',
    files('plan.c'),
    cuda_objects.process(
      'paper.cu',
      'pipeline.cu',
      'shared_tiles.cu',
      'sliding.cu',
      'storage.cu',
      'tiles.cu',
      'tuned.cu',
    ),
    implicit_include_directories: false,
    dependencies: [workload_common, cuda_runtime],
  ),
  dependencies: cuda_runtime,
)
