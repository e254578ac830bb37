/* The player's own keys. They go by name, so they outlast scenes that lack their actions. */
#include "modules/input/state.h"

#include <string.h>

static size_t word_length(const char *at)
{
    return strcspn(at, " \n");
}

static const char *next_line(const char *line)
{
    return strchr(line, '\n') + 1;
}

static void read_keys(Action *action, const char *at)
{
    action->is_rebound = true;
    action->key_count = 0;
    for (; *at == ' ' && action->key_count < MOST_REBOUND_KEYS; at += word_length(at)) {
        at++;
        uint32_t control = control_find(at, word_length(at));
        if (control != NOT_FOUND) {
            action->keys[action->key_count++] = control;
        }
    }
}

void input_apply_rebindings(Input *input)
{
    for (uint32_t i = 0; i < input->bindings->list.count; i++) {
        input->actions[i].is_rebound = false;
    }
    for (const char *line = string_bytes(input->controls->rebindings); *line;
         line = next_line(line)) {
        uint32_t index = bindings_find(input->bindings, line, word_length(line));
        if (index != NOT_FOUND) {
            read_keys(&input->actions[index], line + word_length(line));
        }
    }
}

void input_set_rebindings(Controls *controls, String *rebindings)
{
    bool differs = string_compare(controls->rebindings, rebindings) != 0;
    string_release(controls->rebindings);
    controls->rebindings = rebindings;
    if (differs && controls->input) {
        input_apply_rebindings(controls->input);
        input_refresh(controls->input);
    }
}

const char *input_find_unknown_key(const String *rebindings, size_t *length)
{
    for (const char *at = string_bytes(rebindings); (at = strchr(at, ' '));) {
        *length = word_length(++at);
        if (control_find(at, *length) == NOT_FOUND) {
            return at;
        }
    }
    return NULL;
}

bool input_rebind(Input *input, const char *action, const KeyList *keys)
{
    Buffer lines = {.memory = mem_owner(input)};
    for (const char *line = string_bytes(input->controls->rebindings); *line;
         line = next_line(line)) {
        if (word_length(line) != strlen(action) || strncmp(line, action, strlen(action)) != 0) {
            buffer_append(&lines, line, (size_t)(next_line(line) - line));
        }
    }
    if (keys) {
        buffer_add(&lines, action);
        for (uint32_t i = 0; i < keys->count; i++) {
            buffer_format(&lines, " %s", CONTROL_NAMES[keys->items[i]]);
        }
        buffer_add(&lines, "\n");
    }
    String *rebindings;
    bool made =
        !lines.failed && string_create(lines.memory, lines.bytes, lines.length, &rebindings);
    if (made) {
        input_set_rebindings(input->controls, rebindings);
    }
    buffer_free(&lines);
    return made;
}
