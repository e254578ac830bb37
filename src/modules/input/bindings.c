/* The `input` section, and the names of the controls. */
#include "modules/input/bindings.h"

#include "base/bytes.h"

#include <string.h>

/* clang-format off */
#define GAMEPAD_NAMES(pad, stick) \
    pad "a", pad "b", pad "x", pad "y", pad "back", pad "guide", pad "start", pad "left_stick", \
    pad "right_stick", pad "left_shoulder", pad "right_shoulder", pad "up", pad "down", \
    pad "left", pad "right", stick "left_stick_left", stick "left_stick_right", \
    stick "left_stick_up", stick "left_stick_down", stick "right_stick_left", \
    stick "right_stick_right", stick "right_stick_up", stick "right_stick_down", \
    pad "left_trigger", pad "right_trigger"

const char *const CONTROL_NAMES[CONTROL_COUNT] = {
    [4] = "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r",
    "s", "t", "u", "v", "w", "x", "y", "z", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0",
    "enter", "escape", "backspace", "tab", "space", "minus", "equals", "left_bracket",
    "right_bracket", "backslash",
    [51] = "semicolon", "apostrophe", "grave", "comma", "period", "slash", "caps_lock", "f1", "f2",
    "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12", "print_screen", "scroll_lock",
    "pause", "insert", "home", "page_up", "delete", "end", "page_down", "right", "left", "down",
    "up", "num_lock", "keypad_divide", "keypad_multiply", "keypad_minus", "keypad_plus",
    "keypad_enter", "keypad_1", "keypad_2", "keypad_3", "keypad_4", "keypad_5", "keypad_6",
    "keypad_7", "keypad_8", "keypad_9", "keypad_0", "keypad_period",
    [224] = "left_ctrl", "left_shift", "left_alt", "left_super", "right_ctrl", "right_shift",
    "right_alt", "right_super",
    [CONTROL_MOUSE] = "mouse_left", "mouse_middle", "mouse_right", "mouse_back", "mouse_forward",
    [CONTROL_PAD] = GAMEPAD_NAMES("pad_", ""),
    [CONTROL_NUMBERED] = GAMEPAD_NAMES("pad1_", "pad1_"), GAMEPAD_NAMES("pad2_", "pad2_"),
    GAMEPAD_NAMES("pad3_", "pad3_"), GAMEPAD_NAMES("pad4_", "pad4_"),
};
/* clang-format on */

uint32_t control_find(const char *name, size_t length)
{
    for (uint32_t control = 0; control < CONTROL_COUNT; control++) {
        if (CONTROL_NAMES[control] && bytes_spell(name, length, CONTROL_NAMES[control])) {
            return control;
        }
    }
    return NOT_FOUND;
}

void control_explain_unknown(const char *name, Buffer *out)
{
    Suggestion suggestion = suggestion_for(name);
    for (uint32_t control = 0; control < CONTROL_COUNT; control++) {
        const char *known = CONTROL_NAMES[control];
        const char *side_ends = known ? strchr(known, '_') : NULL;
        if (side_ends && strcmp(name, side_ends + 1) == 0) {
            suggestion = suggestion_for(known); /* `shift` is far from `left_shift` in letters. */
            suggestion.nearest = known;
            break;
        }
        if (known) {
            suggestion_offer(&suggestion, known);
        }
    }
    buffer_format(out, "there is no key or button '%s'%s", name, suggestion_hint(&suggestion));
}

uint32_t control_read(Reader *reader, const Node *name)
{
    if (!reader_expect_word(reader, name, "a key")) {
        return NOT_FOUND;
    }
    uint32_t control = control_find(name->text, name->count);
    if (control == NOT_FOUND) {
        control_explain_unknown(name->text, reader_message(reader));
        reader_report(reader, name->place);
    }
    return control;
}

static void read_binding(Reader *reader, Bindings *bindings, const Node *action, const Node *keys)
{
    InputBinding *binding = names_find(&bindings->names, action->text, action->count);
    if (!binding) {
        binding = ARENA_NEW(reader->arena, InputBinding, 1);
        binding->action = arena_string(reader->arena, action->text, action->count);
        binding->index = bindings->list.count;
        ARENA_PUSH(reader->arena, bindings->list, binding);
        names_add(&bindings->names, reader->arena, binding->action, action->count, binding);
    }
    binding->controls.count = 0;
    if (node_is_blank(keys)) {
        reader_error(reader, action->place, "'%s' needs its keys, as in [space, w], or [] for none",
                     action->text);
    }
    NodeSpan names = reader_items(reader, keys, "an action");
    for (uint32_t i = 0; i < names.count; i++) {
        uint32_t control = control_read(reader, &names.items[i]);
        if (control != NOT_FOUND) {
            ARENA_PUSH(reader->arena, binding->controls, control);
        }
    }
}

static bool check_action_name(Reader *reader, const Node *name)
{
    static const char ALLOWED[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (name->count > 0 && strspn(name->text, ALLOWED) == name->count) {
        return true;
    }
    reader_error(reader, name->place, "an action's name is made of letters, digits and _, not '%s'",
                 name->text);
    return false;
}

const void *bindings_read(Reader *reader, const Node *const *sections, uint32_t count)
{
    Bindings *bindings = ARENA_NEW(reader->arena, Bindings, 1);
    for (uint32_t i = 0; i < count; i++) {
        if (!reader_expect_map(reader, sections[i], "'input'")) {
            continue;
        }
        for (uint32_t j = 0; j < sections[i]->count; j++) {
            if (check_action_name(reader, node_key(sections[i], j))) {
                read_binding(reader, bindings, node_key(sections[i], j),
                             node_value(sections[i], j));
            }
        }
    }
    return bindings;
}

uint32_t bindings_find(const Bindings *bindings, const char *action, size_t length)
{
    const InputBinding *binding = names_find(&bindings->names, action, length);
    return binding ? binding->index : NOT_FOUND;
}

void bindings_explain_unknown(const Bindings *bindings, const char *action, Buffer *out)
{
    Suggestion suggestion = suggestion_for(action);
    for (uint32_t i = 0; i < bindings->list.count; i++) {
        suggestion_offer(&suggestion, bindings->list.items[i]->action);
    }
    buffer_format(out, "there is no action '%s'%s", action,
                  suggestion.nearest ? suggestion_hint(&suggestion)
                                     : "; the scene's 'input' section declares them");
}

const char *bindings_action_at(const void *bindings, uint32_t index)
{
    const Bindings *all = bindings;
    return index < all->list.count ? all->list.items[index]->action : NULL;
}

/* A digit is a number to a validator. No control's name needs escaping. */
void bindings_write_schema(Buffer *out)
{
    buffer_add(
        out,
        "{\"description\": \"Action: its keys and buttons.\", \"type\": [\"object\", \"null\"], "
        "\"definitions\": {\"control\": {\"enum\": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9");
    for (uint32_t control = 0; control < CONTROL_COUNT; control++) {
        if (CONTROL_NAMES[control]) {
            buffer_format(out, ", \"%s\"", CONTROL_NAMES[control]);
        }
    }
    buffer_add(out, "]}}, \"additionalProperties\": {\"anyOf\": [{\"type\": \"null\"}, "
                    "{\"$ref\": \"#/properties/input/definitions/control\"}, "
                    "{\"type\": \"array\", \"items\": {\"$ref\": "
                    "\"#/properties/input/definitions/control\"}}]}}");
}
