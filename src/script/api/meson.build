sources += files(
  'aspects.c',
  'direct_calls.c',
  'entity.c',
  'handles.c',
  'handles_fast.c',
  'marshal.c',
  'module_calls.c',
  'names.c',
  'prefabs_and_systems.c',
  'proxies.c',
  'requests.c',
  'world.c',
)
