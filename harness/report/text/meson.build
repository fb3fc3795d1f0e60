report_sources += files(
  'definitions.c',
  'digits.c',
  'escape.c',
  'wording.c',
)
