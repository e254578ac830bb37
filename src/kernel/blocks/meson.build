sources += files('block.c', 'loops.c', 'program_build.c', 'program_run.c', 'run_blocks.c')
