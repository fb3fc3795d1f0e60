report_sources += files(
  'article.c',
  'definitions.c',
  'digits.c',
  'escape.c',
  'wording.c',
)
