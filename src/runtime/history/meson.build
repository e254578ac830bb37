sources += files('edits.c', 'history.c', 'keyframes.c', 'rewind.c')
