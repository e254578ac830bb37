/* The command line. */
#ifndef TESSERA_ARGUMENTS_H
#define TESSERA_ARGUMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    EXIT_MISTAKE = 1,
    EXIT_USAGE = 2,
    EXIT_INTERRUPTED = 130,
};

typedef struct Arguments Arguments;

typedef struct Command {
    const char *name;
    const char *operands; /* As the usage line shows them. */
    int least_operands;
    int most_operands;
    const char *summary;
    int (*run)(const Arguments *arguments);
} Command;

struct Arguments {
    const Command *command;
    const char **operands;
    int operand_count;
    const char **overrides;
    size_t override_count;
    const char *dump;
    const char *save;
    const char *screenshot;
    const char *load;
    const char *trace;
    const char *template_name;
    const char *system;
    const char *out;
    const char *game_name; /* These two are NULL unless the program is an exported game. */
    const char *game_id;
    const char *record;
    const char *replay;
    int64_t ticks; /* Negative: in real time. */
    int64_t seed;
    int64_t script_mib;
    double script_seconds;
    int64_t history_mib;
    double history_seconds;
    bool has_seed;
    bool no_kernels;
    bool watch;
    bool no_watch;
    bool console;
    bool profile;
    bool json;
    bool tap;
};

/* False if there is nothing to run: it has then printed help or a mistake, and set *status. */
bool arguments_read(int count, char **words, Arguments *arguments, int *status);
/* The same for an exported game, which plays its scene, or with `run` as its first word runs it. */
bool arguments_read_for_game(int count, char **words, const char *scene, Arguments *arguments,
                             int *status);
void arguments_free(Arguments *arguments);

int command_run(const Arguments *arguments);
int command_play(const Arguments *arguments);
int command_explain(const Arguments *arguments);
int command_test(const Arguments *arguments);
int command_new(const Arguments *arguments);
int command_editor(const Arguments *arguments);
int command_export(const Arguments *arguments);
int command_game(const Arguments *arguments);
int command_check(const Arguments *arguments);
int command_console(const Arguments *arguments);

#endif
