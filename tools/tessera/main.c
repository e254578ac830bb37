/* The `tessera` command: reads the command line and runs the subcommand. */
#include "arguments.h"

#include <signal.h>
#include <stdio.h>

int main(int count, char **words)
{
    /* A full quota should be an error that leaves the old save, like a full disk. */
    signal(SIGXFSZ, SIG_IGN);
    Arguments arguments;
    int status;
    if (arguments_read(count, words, &arguments, &status)) {
        status = arguments.command->run(&arguments);
    }
    arguments_free(&arguments);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("error: the output couldn't be written\n", stderr);
        return EXIT_MISTAKE;
    }
    return status;
}
