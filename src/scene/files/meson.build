sources += files('file_parse.c', 'file_set.c', 'test_edits.c', 'watcher.c')
