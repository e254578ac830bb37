/* Reads a recording, and plays it to the input module in place of the controls. */
#include "modules/input/replay.h"

#include "modules/input/state.h"
#include "os/disk.h"
#include "scene/read/value.h"

#include <inttypes.h>
#include <string.h>

typedef enum ChangeKind {
    CHANGE_DOWN,
    CHANGE_UP,
    CHANGE_MOUSE,
    CHANGE_SEED,
    CHANGE_KEY,
    CHANGE_KINDS,
} ChangeKind;

typedef struct Change {
    int64_t step;
    ChangeKind kind;
    const Node *action;
    ActionState *state;
    union {
        double strength;
        Mouse mouse;
        int64_t seed;
        uint32_t key;
    };
} Change;

struct Replay {
    Arena arena;
    FileSet files;
    Reader reader;
    NameTable states;
    ARRAY(Change) changes;
    uint32_t next_change;
    Mouse mouse;
    uint32_t key;
    const char *player;
    int64_t seed;
    int64_t step;
    int64_t length;
};

static const Type WHOLE = {.kind = KIND_INT};
static const Type REAL = {.kind = KIND_FLOAT};

static int64_t read_whole(Reader *reader, const Node *map, const char *key, int64_t least)
{
    const Node *node = node_get(map, key);
    Value value = {.integer = least};
    if (!node) {
        reader_error(reader, map->place, "'%s' is missing here", key);
    } else if (read_scalar(reader, &WHOLE, node, key, &value) && value.integer < least) {
        reader_error(reader, node->place, "'%s' must be %" PRId64 " or more here", key, least);
    }
    return value.integer < least ? least : value.integer;
}

static Mouse read_mouse(Reader *reader, const Node *node)
{
    Value values[4] = {{0}};
    bool fits = node->kind == NODE_LIST && node->count == COUNT_OF(values);
    for (uint32_t i = 0; fits && i < COUNT_OF(values); i++) {
        read_scalar(reader, &REAL, &node->items[i], "mouse", &values[i]);
        fits = isfinite(values[i].real);
    }
    if (!fits) {
        reader_error(reader, node->place, "'mouse' takes four numbers: [x, y, screen x, screen y]");
    }
    return (Mouse){values[0].real, values[1].real, values[2].real, values[3].real};
}

static double read_strength(Reader *reader, const Node *node, ChangeKind kind)
{
    Value value = {.real = kind == CHANGE_DOWN ? 1 : 0};
    if (!node || !read_scalar(reader, &REAL, node, "strength", &value)) {
        return value.real;
    }
    if (!(kind == CHANGE_DOWN && value.real > 0 && value.real <= 1)) {
        reader_error(reader, node->place, "'strength' goes with 'down', above 0 and up to 1");
    }
    return value.real;
}

static ActionState *state_of(Replay *replay, const Node *action)
{
    ActionState *state = names_find(&replay->states, action->text, action->count);
    if (!state) {
        state = ARENA_NEW(&replay->arena, ActionState, 1);
        names_add(&replay->states, &replay->arena, action->text, action->count, state);
    }
    return state;
}

static void read_change(Replay *replay, const Node *map)
{
    static const char *const KEYS[] = {"down", "up", "mouse", "seed", "key", "step", "strength"};
    Reader *reader = &replay->reader;
    Change change = {0};
    uint32_t kinds = 0;
    for (uint32_t i = 0; map->kind == NODE_MAP && i < map->count; i++) {
        uint32_t key = reader_key_among(reader, map, i, "key", KEYS, COUNT_OF(KEYS));
        if (key == NOT_FOUND) {
            return;
        }
        if (key < CHANGE_KINDS) {
            kinds++;
            change.kind = key;
        }
    }
    if (kinds != 1) {
        reader_error(reader, map->place,
                     "a change has a 'step' and one of down, up, mouse, seed and key");
        return;
    }
    const Node *value = node_get(map, KEYS[change.kind]);
    change.step = read_whole(reader, map, "step", replay->length > 0 ? replay->length : 1);
    change.strength = read_strength(reader, node_get(map, "strength"), change.kind);
    if (change.kind == CHANGE_MOUSE) {
        change.mouse = read_mouse(reader, value);
    } else if (change.kind == CHANGE_SEED) {
        change.seed = read_whole(reader, map, "seed", INT64_MIN);
    } else if (change.kind == CHANGE_KEY) {
        change.key = control_read(reader, value);
    } else if (reader_expect_word(reader, value, "an action")) {
        change.action = value;
        change.state = state_of(replay, value);
    }
    replay->length = change.step;
    ARENA_PUSH(&replay->arena, replay->changes, change);
}

static void read_recording(Replay *replay, const SceneFile *file)
{
    static const char *const KEYS[] = {"format", "seed", "player", "changes", "steps"};
    Reader *reader = &replay->reader;
    const Node *root = file->documents.count == 1 ? file->documents.items : NULL;
    if (root && node_get(root, "format") &&
        read_whole(reader, root, "format", 1) > RECORDING_FORMAT) {
        reader_error(reader, node_get(root, "format")->place,
                     "this recording is newer than format %d, which this Tessera reads",
                     RECORDING_FORMAT);
        return;
    }
    if (!root || !node_get(root, "format") || !node_get(root, "changes")) {
        reader_error(reader, (SourceLoc){&file->source, 1, 1},
                     "this isn't a recording, which has 'format', 'seed' and 'changes'");
        return;
    }
    for (uint32_t i = 0; i < root->count; i++) {
        reader_key_among(reader, root, i, "key", KEYS, COUNT_OF(KEYS));
    }
    replay->seed = read_whole(reader, root, "seed", INT64_MIN);
    const Node *player = node_get(root, "player");
    if (player && reader_expect_word(reader, player, "'player'")) {
        replay->player = player->text;
    }
    NodeSpan changes = reader_items(reader, node_get(root, "changes"), "'changes'");
    for (uint32_t i = 0; i < changes.count; i++) {
        read_change(replay, &changes.items[i]);
    }
    if (node_get(root, "steps")) {
        replay->length = read_whole(reader, root, "steps", replay->length);
    }
}

static void read_file(Replay *replay, const char *path, Diagnostics *diagnostics)
{
    jmp_buf escape;
    replay->arena.escape = &escape;
    if (setjmp(escape)) {
        diag_out_of_memory(diagnostics);
        return;
    }
    SceneFile *file = files_read(&replay->files, path, (SourceLoc){0}, diagnostics);
    if (file && files_parse(file, diagnostics)) {
        replay->reader.definition = ARENA_NEW(&replay->arena, Definition, 1);
        read_recording(replay, file);
    }
}

Replay *replay_open(const char *path, Diagnostics *diagnostics)
{
    Memory *memory = diagnostics->memory;
    uint32_t errors_before = diagnostics->error_count;
    Replay *replay = mem_alloc(memory, sizeof *replay);
    if (!replay) {
        diag_out_of_memory(diagnostics);
        return NULL;
    }
    *replay = (Replay){
        .arena = {.memory = memory},
        .files = {.memory = memory, .fs = &DISK_FS},
        .reader = {.arena = &replay->arena, .diagnostics = diagnostics, .message = {memory}}};
    read_file(replay, path, diagnostics);
    replay->arena.escape = NULL;
    diag_forget_sources(diagnostics);
    if (diagnostics->error_count != errors_before) {
        replay_free(replay);
        return NULL;
    }
    return replay;
}

void replay_free(Replay *replay)
{
    if (replay) {
        buffer_free(&replay->reader.message);
        files_free(&replay->files);
        arena_free(&replay->arena);
        mem_free(replay);
    }
}

int64_t replay_length(const Replay *replay)
{
    return replay->length;
}

const char *replay_player(const Replay *replay)
{
    return replay->player ? replay->player : "";
}

int64_t replay_seed(const Replay *replay)
{
    return replay->seed;
}

static void check_action(Replay *replay, const Input *input, const Node *action)
{
    if (!input) {
        reader_error(&replay->reader, action->place, "the scene has no 'use: [input]'");
    } else if (bindings_find(input->bindings, action->text, action->count) == NOT_FOUND) {
        /* Not by reader_report, since in play the arena has nowhere to escape to. */
        Buffer *message = reader_message(&replay->reader);
        bindings_explain_unknown(input->bindings, action->text, message);
        if (message->failed) {
            diag_out_of_memory(replay->reader.diagnostics);
        } else {
            reader_error(&replay->reader, action->place, "%s", buffer_string(message));
        }
    }
}

static void apply(Replay *replay, const Input *input, const Change *change)
{
    if (change->kind == CHANGE_MOUSE) {
        replay->mouse = change->mouse;
    } else if (change->kind == CHANGE_SEED) {
        replay->seed = change->seed;
    } else if (change->kind == CHANGE_KEY) {
        replay->key = change->key;
    } else {
        action_state_move(change->state, change->strength);
    }
    if (change->kind == CHANGE_DOWN) {
        check_action(replay, input, change->action);
    }
}

static void impose(const Replay *replay, Input *input)
{
    input->next_mouse = replay->mouse;
    input->controls->next_key = replay->key;
    for (uint32_t i = 0; i < input->bindings->list.count; i++) {
        const char *name = input->bindings->list.items[i]->action;
        const ActionState *state = names_find(&replay->states, name, strlen(name));
        input->actions[i].next = state ? *state : (ActionState){0};
    }
}

bool replay_begin_step(Replay *replay, Input *input, Diagnostics *diagnostics)
{
    bool goes_on = replay->step++ < replay->length;
    Change *changes = replay->changes.items;
    uint32_t first = replay->next_change;
    replay->key = 0;
    while (replay->next_change < replay->changes.count &&
           changes[replay->next_change].step == replay->step) {
        apply(replay, input, &changes[replay->next_change++]);
    }
    diag_forget_sources(diagnostics);
    if (input) {
        impose(replay, input);
    }
    if (input && !goes_on) {
        input_refresh(input);
    }
    for (uint32_t i = first; i < replay->next_change; i++) {
        if (changes[i].state) {
            *changes[i].state = (ActionState){.strength = changes[i].state->strength};
        }
    }
    return goes_on;
}
