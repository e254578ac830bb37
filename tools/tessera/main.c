/* The `tessera` command: reads the command line and runs the subcommand. */
#include "arguments.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* Otherwise the next file opened would take a closed stream's number, and all that is printed. Each
 * is opened the wrong way round, so that using it still fails. */
static void reserve_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            (void)open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

int main(int count, char **words)
{
    reserve_closed_streams();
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
