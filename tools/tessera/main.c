/* The `tessera` command: reads the command line and runs the subcommand. */
#include "arguments.h"

#include "os/process.h"

int main(int count, char **words)
{
    os_process_prepare();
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
