life_simd_sources = files(
  'simd/any_rule_binary.c',
  'simd/any_rule_ternary.c',
  'simd/conway.c',
  'simd/draw.c',
  'simd/interleave.c',
  'simd/level.c',
  'simd/running_sums.c',
)

life_levels = []
foreach level, flags : isa_levels
  life_levels += static_library(
    'life_' + level,
    life_simd_sources,
    c_args: [flags, kernel_flags],
    implicit_include_directories: false,
    dependencies: workload_common,
  )
endforeach

life_tuned_sources = files(
  'balance.c',
  'band.c',
  'bits.c',
  'circuit.c',
  'kernels.c',
  'layout.c',
  'team.c',
  'tuned.c',
)
