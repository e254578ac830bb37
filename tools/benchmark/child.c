#include "child.h"

#include "bench.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

Child child_start(const char *command)
{
    int input[2];
    int output[2];
    pid_t id = pipe(input) == 0 && pipe(output) == 0 ? fork() : -1;
    if (id < 0) {
        die("can't start %s", command);
    }
    if (id == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        close(input[1]);
        close(output[0]);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(1);
    }
    close(input[0]);
    close(output[1]);
    return (Child){id, fdopen(input[1], "w"), fdopen(output[0], "r")};
}

void child_end(Child *child)
{
    kill(child->id, SIGKILL);
    waitpid(child->id, NULL, 0);
    fclose(child->input);
    fclose(child->output);
}
