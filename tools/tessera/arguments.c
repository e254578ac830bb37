#include "arguments.h"

#include "base/suggest.h"
#include "os/disk.h"
#include "os/path.h"
#include "outputs.h"
#include "tessera/tessera.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Command COMMANDS[] = {
    {"run", "SCENE", 1, 1, "Run a scene with no window", command_run},
    {"play", "SCENE", 1, 1, "Play a scene in a window, applying each saved edit", command_play},
    {"check", "SCENE", 1, 1, "Report every mistake in a scene, running no tick", command_check},
    {"console", "SCENE", 1, 1, "A Lua prompt on a world that moves only when told",
     command_console},
    {"test", "FILE...", 1, INT_MAX, "Run scene tests written in Lua", command_test},
    {"explain", "SCENE [NAME]", 1, 2, "Show the schedule, or where NAME's fields come from",
     command_explain},
    {"new", "DIR", 1, 1, "Start a project from a template", command_new},
    {"editor", "SCENE", 1, 1, "Write completion files for editors", command_editor},
    {"export", "SCENE", 1, 1, "Write a game for players, as a folder and a zip", command_export},
};

/* An exported game's. The scene is its first operand already. */
static const Command GAME_PLAY = {"game", "", 1, 1, "Play the game", command_game};
static const Command GAME_RUN = {"game-run", "", 1, 1, "Run the game with no window", command_run};

typedef enum Takes {
    TAKES_NOTHING,
    TAKES_PATH,
    TAKES_COUNT,
    TAKES_SIZE,
    TAKES_SEED,
    TAKES_SECONDS,
    TAKES_SECONDS_OR_ZERO,
    TAKES_PATCH,
} Takes;

typedef struct Flag {
    const char *name;
    const char *value_name;
    Takes takes;
    size_t offset;        /* Of its member in Arguments. */
    const char *commands; /* Each with a space on both sides. */
    const char *summary;
} Flag;

#define AT(member) offsetof(Arguments, member)
#define ON_A_WORLD " run play console "
#define ON_A_GAME "game game-run "
#define ON_A_SCENE ON_A_WORLD "check explain "

static const Flag FLAGS[] = {
    {"ticks", "N", TAKES_COUNT, AT(ticks), " run game-run ",
     "Run N ticks flat out, not in real time until quit"},
    {"watch", "", TAKES_NOTHING, AT(watch), " run ", "Apply each saved edit to the running world"},
    {"no-watch", "", TAKES_NOTHING, AT(no_watch), " play ", "Don't apply saved edits"},
    {"console", "", TAKES_NOTHING, AT(console), " run play ",
     "Take Lua from stdin, and stop at breakpoints and errors"},
    {"dump", "FILE", TAKES_PATH, AT(dump), " run game-run ",
     "At the end, write the world as JSON; - is stdout"},
    {"save", "FILE", TAKES_PATH, AT(save), " run game-run ", "At the end, write a save"},
    {"screenshot", "PNG", TAKES_PATH, AT(screenshot), " run game-run ",
     "At the end, draw the world to an image"},
    {"profile", "", TAKES_NOTHING, AT(profile), " run play " ON_A_GAME,
     "At the end, print each system's time on stderr"},
    {"trace", "FILE", TAKES_PATH, AT(trace), " run play ",
     "As --profile, and write each turn as a Chrome trace"},
    {"json", "", TAKES_NOTHING, AT(json), " check ", "Report as JSON on stdout"},
    {"tap", "", TAKES_NOTHING, AT(tap), " test ", "Report in the Test Anything Protocol"},
    {"template", "NAME", TAKES_PATH, AT(template_name), " new ",
     "The example scene to copy (starter)"},
    {"to", "SYSTEM", TAKES_PATH, AT(system), " export ", "The players' system: linux or windows"},
    {"out", "DIR", TAKES_PATH, AT(out), " export ", "Where to write the folder and the zip"},
    {"load", "FILE", TAKES_PATH, AT(load), ON_A_WORLD ON_A_GAME, "Start from a save"},
    {"record", "FILE", TAKES_PATH, AT(record), " play game ", "Write the input to a recording"},
    {"replay", "FILE", TAKES_PATH, AT(replay), ON_A_WORLD ON_A_GAME,
     "Take the input and the seed from a recording"},
    {"seed", "N", TAKES_SEED, AT(seed), ON_A_WORLD ON_A_GAME, "Seed the world's generator"},
    {"set", "PATH=VALUE", TAKES_PATCH, AT(overrides), ON_A_SCENE,
     "Patch a value, as in Orc.Health.hp=20; may be repeated"},
    {"history", "SECONDS", TAKES_SECONDS_OR_ZERO, AT(history_seconds), ON_A_WORLD "test ",
     "The play that is kept for rewinding; 0 for none (30)"},
    {"history-mib", "N", TAKES_SIZE, AT(history_mib), ON_A_WORLD "test ",
     "The memory that the history may take (256)"},
    {"no-kernels", "", TAKES_NOTHING, AT(no_kernels), ON_A_WORLD "test ",
     "Run every system on the Lua VM"},
    {"script-seconds", "S", TAKES_SECONDS, AT(script_seconds), ON_A_SCENE "test ",
     "The time that a tick's scripts get (5)"},
    {"script-mib", "N", TAKES_SIZE, AT(script_mib), ON_A_SCENE "test ",
     "The memory that scripts may cause to be held (2048)"},
};

/* How the command is typed: "tessera run", or an exported game's own name. */
static char typed[256] = "tessera";

static bool applies_to(const Flag *flag, const Command *command)
{
    char padded[32];
    snprintf(padded, sizeof padded, " %s ", command->name);
    return strstr(flag->commands, padded) != NULL;
}

static void print_overview(FILE *out)
{
    fputs("Usage: tessera COMMAND ... [OPTION...]\n\n"
          "Runs scenes written in YAML and Lua. A SCENE is a file, or a folder with a "
          "scene.yaml.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        fprintf(out, "  %-8s %-13s %s\n", COMMANDS[i].name, COMMANDS[i].operands,
                COMMANDS[i].summary);
    }
    fputs("\nOptions:\n", out);
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        fprintf(out, "  --%s %-*s %s\n", FLAGS[i].name, 19 - (int)strlen(FLAGS[i].name),
                FLAGS[i].value_name, FLAGS[i].summary);
    }
    fputs("  --help                 After a command: the options that it takes\n"
          "  --version              Print the version\n",
          out);
}

static void print_help(const Command *command)
{
    printf("Usage: %s%s%s [OPTION...]\n\n%s.\n", typed, command->operands[0] ? " " : "",
           command->operands, command->summary);
    const char *gap = "\n";
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        if (applies_to(&FLAGS[i], command)) {
            printf("%s  --%s %-*s %s\n", gap, FLAGS[i].name, 19 - (int)strlen(FLAGS[i].name),
                   FLAGS[i].value_name, FLAGS[i].summary);
            gap = "";
        }
    }
}

static bool misuse(const char *format, ...) PRINTF_LIKE(1, 2);

static bool misuse(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("tessera: ", stderr);
    vfprintf(stderr, format, values);
    va_end(values);
    fprintf(stderr, "\nTry '%s --help'.\n", typed);
    return false;
}

static const Command *find_command(const char *name)
{
    Suggestion suggestion = suggestion_for(name);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i].name) == 0) {
            return &COMMANDS[i];
        }
        suggestion_offer(&suggestion, COMMANDS[i].name);
    }
    Suggestion option = suggestion_for(name + strspn(name, "-"));
    suggestion_offer(&option, "help");
    suggestion_offer(&option, "version");
    if (option.nearest && !suggestion.nearest) {
        misuse("unknown %s '%s'; did you mean '--%s'?", name[0] == '-' ? "option" : "command", name,
               option.nearest);
    } else if (name[0] == '-') {
        misuse("the command comes before '%s', as in 'tessera run SCENE %s'", name, name);
    } else if (disk_has(name)) {
        misuse("unknown command '%s'; did you mean 'tessera run %s'?", name, name);
    } else {
        misuse("unknown command '%s'%s", name, suggestion_hint(&suggestion));
    }
    return NULL;
}

static const Flag *find_flag(const Command *command, const char *word)
{
    char name[64];
    const char *bare = word + strspn(word, "-");
    snprintf(name, sizeof name, "%.*s", (int)strcspn(bare, "="), bare);
    Suggestion suggestion = suggestion_for(name);
    for (const Flag *flag = FLAGS; flag < FLAGS + COUNT_OF(FLAGS); flag++) {
        if (strcmp(name, flag->name) == 0 && bare == word + 2) {
            if (applies_to(flag, command)) {
                return flag;
            }
            if (command->operands[0]) { /* A game's players know of no other commands. */
                misuse("'%s' doesn't take --%s", command->name, name);
                return NULL;
            }
        }
        if (applies_to(flag, command)) {
            suggestion_offer(&suggestion, flag->name);
        }
    }
    if (suggestion.nearest) {
        misuse("unknown option '%s'; did you mean '--%s'?", word, suggestion.nearest);
    } else {
        misuse("unknown option '%s'", word);
    }
    return NULL;
}

static bool read_whole_number(const char *text, int64_t least, int64_t most, int64_t *out)
{
    char *end;
    errno = 0;
    *out = strtoll(text, &end, 10);
    return errno == 0 && end > text && *end == '\0' && *out >= least && *out <= most;
}

/* Returns what the value should have been, or NULL. */
static const char *store_value(Arguments *arguments, const Flag *flag, const char *text)
{
    void *member = (char *)arguments + flag->offset;
    char *end;
    switch (flag->takes) {
    case TAKES_NOTHING:
        *(bool *)member = true;
        return text ? "no value" : NULL;
    case TAKES_PATH:
        *(const char **)member = text;
        return text[0] == '\0' || strncmp(text, "--", 2) == 0 ? "a name or a path" : NULL;
    case TAKES_COUNT:
        return read_whole_number(text, 0, INT64_MAX, member) ? NULL
                                                             : "a whole number, zero or more";
    case TAKES_SIZE:
        return read_whole_number(text, 1, INT32_MAX, member) ? NULL : "a whole number above zero";
    case TAKES_SEED:
        arguments->has_seed = true;
        return read_whole_number(text, INT64_MIN, INT64_MAX, member) ? NULL : "a whole number";
    case TAKES_SECONDS_OR_ZERO:
        *(double *)member = strtod(text, &end);
        return end > text && *end == '\0' && isfinite(*(double *)member) && *(double *)member >= 0
                   ? NULL
                   : "a number, zero or more";
    case TAKES_SECONDS:
        *(double *)member = strtod(text, &end);
        return *end == '\0' && isfinite(*(double *)member) && *(double *)member > 0
                   ? NULL
                   : "a number above zero";
    default:
        arguments->overrides[arguments->override_count++] = text;
        bool may_be_constant = text[0] >= 'a' && text[0] <= 'z';
        return strchr(text, '=') && (may_be_constant || strcspn(text, ".") < strcspn(text, "="))
                   ? NULL
                   : "a patch such as Orc.Health.hp=20";
    }
}

static bool read_flag(Arguments *arguments, char ***word)
{
    const Flag *flag = find_flag(arguments->command, **word);
    if (!flag) {
        return false;
    }
    const char *equals = strchr(**word, '=');
    const char *text = NULL;
    if (equals) {
        text = equals + 1;
    } else if (flag->takes != TAKES_NOTHING) {
        (*word)++;
        text = **word;
    }
    if (!text && flag->takes != TAKES_NOTHING) {
        return misuse("--%s needs %s", flag->name, flag->value_name);
    }
    const char *expected = store_value(arguments, flag, text);
    if (expected) {
        return misuse("--%s takes %s, not '%s'", flag->name, expected, text);
    }
    return true;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool read_words(Arguments *arguments, char **word, int *status)
{
    const Command *command = arguments->command;
    for (bool flags_ended = false; *word; word++) {
        if ((*word)[0] == '\0') {
            /* Most likely an unset variable. Joined to a file's name, it would be the root. */
            return misuse("'%s' takes %s, not an empty word", command->name, command->operands);
        }
        if (flags_ended || (*word)[0] != '-' || (*word)[1] == '\0') {
            arguments->operands[arguments->operand_count++] = *word;
        } else if (strcmp(*word, "--") == 0) {
            flags_ended = true;
        } else if (asks_for_help(*word)) {
            print_help(command);
            *status = EXIT_SUCCESS;
            return false;
        } else if (!read_flag(arguments, &word)) {
            return false;
        }
    }
    if (arguments->operand_count > command->most_operands && !command->operands[0]) {
        return misuse("unknown word '%s'", arguments->operands[1]);
    }
    if (arguments->operand_count > command->most_operands) {
        return misuse("'%s' takes %s, so '%s' is one too many", command->name, command->operands,
                      arguments->operands[command->most_operands]);
    }
    if (arguments->replay && arguments->has_seed) {
        return misuse("--seed doesn't go with --replay, since a recording has its seed");
    }
    if (arguments->load && arguments->has_seed) {
        return misuse("--seed doesn't go with --load, since a save has its seed");
    }
    const char *output;
    const char *problem = outputs_find_problem(arguments, &output);
    if (problem) {
        fprintf(stderr, "error: can't write '%s': %s\n", output, problem);
        *status = EXIT_MISTAKE;
        return false;
    }
    if (arguments->operand_count < command->least_operands) {
        bool beside_scene = strstr(command->operands, "SCENE") && disk_has("scene.yaml");
        return misuse("'%s' needs %s%s", command->name, command->operands,
                      beside_scene ? "; the one in this folder is '.'" : "");
    }
    if (command->run == command_export && (!arguments->system || !arguments->out)) {
        return misuse("'export' needs --to and --out, as in --to windows --out dist");
    }
    if (arguments->system && strcmp(arguments->system, "linux") != 0 &&
        strcmp(arguments->system, "windows") != 0) {
        return misuse("--to takes linux or windows, not '%s'", arguments->system);
    }
    return true;
}

static bool begin(int count, Arguments *arguments, int *status)
{
    *arguments = (Arguments){.ticks = -1, .script_seconds = 5, .history_seconds = 30};
    *status = EXIT_USAGE;
    arguments->operands = calloc((size_t)count + 1, sizeof(char *));
    arguments->overrides = calloc((size_t)count + 1, sizeof(char *));
    return arguments->operands && arguments->overrides;
}

bool arguments_read_for_game(int count, char **words, const char *scene, Arguments *arguments,
                             int *status)
{
    if (!begin(count, arguments, status) || count < 1) {
        return false;
    }
    bool runs = count > 1 && strcmp(words[1], "run") == 0;
    snprintf(typed, sizeof typed, "%s%s", words[0] + path_folder_length(words[0]),
             runs ? " run" : "");
    arguments->command = runs ? &GAME_RUN : &GAME_PLAY;
    arguments->operands[arguments->operand_count++] = scene;
    return read_words(arguments, words + 1 + runs, status);
}

bool arguments_read(int count, char **words, Arguments *arguments, int *status)
{
    if (!begin(count, arguments, status)) {
        return false;
    }
    if (count < 2) {
        print_overview(stderr);
        return false;
    }
    if (asks_for_help(words[1]) || strcmp(words[1], "--version") == 0) {
        if (asks_for_help(words[1])) {
            print_overview(stdout);
        } else {
            printf("tessera %s\n", tess_version());
        }
        *status = EXIT_SUCCESS;
        return false;
    }
    arguments->command = find_command(words[1]);
    if (!arguments->command) {
        return false;
    }
    snprintf(typed, sizeof typed, "tessera %s", arguments->command->name);
    return read_words(arguments, words + 2, status);
}

void arguments_free(Arguments *arguments)
{
    free(arguments->operands);
    free(arguments->overrides);
}
