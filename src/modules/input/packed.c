/* The bytes are the mouse, and then for each action that isn't at rest, its state and its name. No
 * bytes at all are a mouse at zero and every action at rest. */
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

void input_unpack(Input *input, const String *packed)
{
    if (!input) {
        return;
    }
    input->next_mouse = (Mouse){0};
    for (uint32_t i = 0; i < input->bindings->list.count; i++) {
        input->actions[i].next = (ActionState){0};
    }
    if (!packed) {
        return;
    }
    memcpy(&input->next_mouse, packed->bytes, sizeof(Mouse));
    for (const char *at = packed->bytes + sizeof(Mouse); at < packed->bytes + packed->length;) {
        at = unpack_action(input, at);
    }
}

void input_resume_after(Input *input, const String *packed)
{
    if (!input) {
        return;
    }
    input_unpack(input, packed);
    INPUT_MODULE.begin_tick(input);
    input->next_mouse = input->controls->mouse;
    input_refresh(input);
}
