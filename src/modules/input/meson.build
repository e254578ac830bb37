sources += files('bindings.c', 'input.c', 'recorder.c', 'replay.c')
