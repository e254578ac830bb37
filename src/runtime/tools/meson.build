sources += files(
  'check.c',
  'check_switches.c',
  'dump.c',
  'eval.c',
  'explain_body.c',
  'explain_values.c',
  'field_log.c',
  'json.c',
  'schedule_report.c',
  'stop.c',
  'test_runner.c',
)
