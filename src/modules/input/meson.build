sources += files('bindings.c', 'input.c', 'packed.c', 'recorder.c', 'replay.c')
