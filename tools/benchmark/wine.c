/* The twelve programs on the Windows player under wine, against the same command on Linux. */
#include "child.h"
#include "programs.h"
#include "subject.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Returns the seconds until the console has carried the statements out. */
static double converse(Child *console, const char *statements, char *last_line, size_t size)
{
    char line[256];
    double started = wall_seconds();
    fprintf(console->input, "%s\nprint('done')\n", statements);
    fflush(console->input);
    while (fgets(line, sizeof line, console->output)) {
        if (strcmp(line, "done\n") == 0) {
            return wall_seconds() - started;
        }
        snprintf(last_line, size, "%s", line);
    }
    die("a console stopped at: %s", statements);
}

/* The restart reads the source and sets up again, now that the process has started. */
static double time_program(const char *command, const char *name, char *checksum, size_t size)
{
    char text[8500];
    snprintf(text, sizeof text, "cd '%s/programs' && exec %s console %s --history 0",
             BENCHMARK_FOLDER, command, name);
    Child console = child_start(text);
    converse(&console, "", checksum, size);
    checksum[0] = '\0';
    double seconds = converse(&console, "world:restart()\nstep(100)", checksum, size);
    child_end(&console);
    if (strncmp(checksum, name, strlen(name)) != 0) {
        die("%s printed no checksum", name);
    }
    return seconds;
}

void measure_wine(int rounds)
{
    if (!getenv("WINDOWS_PLAYER")) {
        printf("\nwine is left out. Set WINDOWS_PLAYER to the full path of tessera.exe.\n");
        return;
    }
    printf("\nprograms under wine: time over that on Linux\n");
    double mean = 1;
    double worst = 0;
    for (int i = 0; i < PROGRAM_COUNT; i++) {
        double ratios[MOST_ROUNDS];
        char there[256] = "";
        char here[256] = "";
        for (int round = 0; round < rounds; round++) {
            ratios[round] =
                time_program("wine \"$WINDOWS_PLAYER\"", PROGRAM_NAMES[i], there, sizeof there) /
                time_program("'" TESSERA_COMMAND "'", PROGRAM_NAMES[i], here, sizeof here);
        }
        double ratio = median(ratios, rounds);
        printf("  %-16s %12.2f%s\n", PROGRAM_NAMES[i], ratio,
               strcmp(there, here) == 0 ? "" : "  (its maths rounds otherwise)");
        mean *= pow(ratio, 1.0 / PROGRAM_COUNT);
        worst = fmax(worst, ratio);
    }
    figure("programs under wine: time over Linux's, geometric mean", mean, AT_MOST, 1.3);
    figure("programs under wine: time over Linux's, the worst", worst, AT_MOST, 1.3);
}
