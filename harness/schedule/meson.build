schedule_sources = files(
  'admission.c',
  'answer.c',
  'budget.c',
  'forecast.c',
  'progress.c',
  'rounds.c',
  'run.c',
  'trial.c',
  'verify.c',
  'witnesses.c',
)
