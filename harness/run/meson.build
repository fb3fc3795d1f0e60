run_sources = files(
  'admission.c',
  'answer.c',
  'budget.c',
  'forecast.c',
  'progress.c',
  'run.c',
  'schedule.c',
  'trial.c',
  'verify.c',
)
