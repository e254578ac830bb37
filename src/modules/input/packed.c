/* The bytes are the mouse, the key that went down, the player's rebindings, and then for each
 * action that isn't at rest, its state and its name. No bytes at all are a mouse at zero and all at
 * rest. */
#include "modules/input/packed.h"

#include "modules/input/state.h"

#include <string.h>

enum {
    WAS_PRESSED = 1,
    WAS_RELEASED = 2,
};

static void pack_action(Buffer *bytes, const char *name, ActionState state)
{
    char edges = (char)(state.pressed * WAS_PRESSED | state.released * WAS_RELEASED);
    if (state.strength != 0 || edges != 0) {
        buffer_append(bytes, (const char *)&state.strength, sizeof state.strength);
        buffer_append(bytes, &edges, 1);
        buffer_append(bytes, name, strlen(name) + 1);
    }
}

bool input_pack(const Input *input, Memory *memory, String *earlier, String **out)
{
    *out = NULL;
    if (!input) {
        return true;
    }
    Buffer bytes = {.memory = memory};
    buffer_append(&bytes, (const char *)&input->next_mouse, sizeof(Mouse));
    const Controls *controls = input->controls;
    buffer_append(&bytes, (const char *)&controls->next_key, sizeof controls->next_key);
    buffer_append(&bytes, string_bytes(controls->rebindings),
                  string_length(controls->rebindings) + 1);
    for (uint32_t i = 0; i < input->bindings->list.count; i++) {
        pack_action(&bytes, input->bindings->list.items[i]->action, input->actions[i].next);
    }
    bool packed = !bytes.failed;
    if (packed && bytes.length == string_length(earlier) &&
        memcmp(bytes.bytes, string_bytes(earlier), bytes.length) == 0) {
        *out = string_retain(earlier);
    } else if (packed) {
        packed = string_create(memory, bytes.bytes, bytes.length, out);
    }
    buffer_free(&bytes);
    return packed;
}

/* Returns what follows it. */
static const char *unpack_action(Input *input, const char *at)
{
    ActionState state;
    memcpy(&state.strength, at, sizeof state.strength);
    at += sizeof state.strength;
    state.pressed = (*at & WAS_PRESSED) != 0;
    state.released = (*at & WAS_RELEASED) != 0;
    const char *name = at + 1;
    uint32_t index = bindings_find(input->bindings, name, strlen(name));
    if (index != NOT_FOUND) {
        input->actions[index].next = state;
    }
    return name + strlen(name) + 1;
}

static const char *rebindings_in(const String *packed)
{
    return packed->bytes + sizeof(Mouse) + sizeof(uint32_t);
}

static void unpack_states(Input *input, const String *packed)
{
    input->next_mouse = (Mouse){0};
    input->controls->next_key = 0;
    for (uint32_t i = 0; i < input->bindings->list.count; i++) {
        input->actions[i].next = (ActionState){0};
    }
    if (!packed) {
        return;
    }
    memcpy(&input->next_mouse, packed->bytes, sizeof(Mouse));
    memcpy(&input->controls->next_key, packed->bytes + sizeof(Mouse), sizeof(uint32_t));
    const char *at = rebindings_in(packed);
    for (at += strlen(at) + 1; at < packed->bytes + packed->length;) {
        at = unpack_action(input, at);
    }
}

void input_unpack(Input *input, const String *packed)
{
    if (!input) {
        return;
    }
    const char *lines = packed ? rebindings_in(packed) : NULL;
    String *rebindings;
    if (lines && strcmp(lines, string_bytes(input->controls->rebindings)) != 0 &&
        string_create(mem_owner(input), lines, strlen(lines), &rebindings)) {
        input_set_rebindings(input->controls, rebindings);
    }
    unpack_states(input, packed);
}

void input_resume_after(Input *input, const String *packed)
{
    if (!input) {
        return;
    }
    unpack_states(input, packed);
    INPUT_MODULE.begin_tick(input);
    input->next_mouse = input->controls->mouse;
    input_refresh(input);
}
