sources += files('bindings.c', 'input.c', 'packed.c', 'rebinding.c', 'recorder.c', 'replay.c')
