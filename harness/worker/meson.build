worker_sources = files('protocol.c', 'repetition.c', 'team.c', 'worker.c')
