/* Another program, spoken to through pipes. */
#ifndef BENCHMARK_CHILD_H
#define BENCHMARK_CHILD_H

#include <stdio.h>
#include <sys/types.h>

typedef struct Child {
    pid_t id;
    FILE *input;
    FILE *output;
} Child;

/* `command` is run by sh. */
Child child_start(const char *command);
void child_end(Child *child);

#endif
