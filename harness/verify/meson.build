verify_sources = files('answer.c', 'answer_store.c', 'checks.c', 'verifier.c')
