verify_sources = files(
  'answer.c',
  'answer_parts.c',
  'answer_store.c',
)
