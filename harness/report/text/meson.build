report_sources += files(
  'digits.c',
  'escape.c',
  'wording.c',
  'wording_scaling.c',
)
