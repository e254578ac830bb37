sources += files('insertion.c', 'layout.c', 'objects.c')
