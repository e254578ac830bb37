sources += files('layout.c', 'objects.c')
