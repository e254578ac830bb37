#include "modules/view/ui/text_field.h"

#include "modules/input/input.h"

#include <string.h>

/* By USB HID usage. */
enum {
    KEY_ENTER = 40,
    KEY_ESCAPE = 41,
    KEY_BACKSPACE = 42,
    KEY_F1 = 58,
    KEY_F12 = 69,
    KEY_HOME = 74,
    KEY_DELETE = 76,
    KEY_END = 77,
    KEY_RIGHT = 79,
    KEY_LEFT = 80,
    KEY_KEYPAD_ENTER = 88,
};

void text_field_begin(TextField *field)
{
    field->cursor = field->text.length;
    field->is_selected = true;
    field->is_edited = false;
}

static bool continues_letter(const TextField *field, size_t at)
{
    return at < field->text.length && (field->text.bytes[at] & 0xc0) == 0x80;
}

static size_t letter_before(const TextField *field)
{
    size_t at = field->cursor;
    while (at > 0 && continues_letter(field, --at)) {
    }
    return at;
}

static size_t letter_after(const TextField *field)
{
    size_t at = field->cursor;
    while (at < field->text.length && continues_letter(field, ++at)) {
    }
    return at;
}

/* A selection is replaced instead. Without the memory, the key does nothing. */
static void replace(TextField *field, size_t start, size_t end, const char *typed)
{
    Buffer *text = &field->text;
    size_t length = strlen(typed);
    if (field->is_selected) {
        start = 0;
        end = text->length;
    }
    if (!buffer_reserve(text, length)) {
        text->failed = false;
        return;
    }
    memmove(text->bytes + start + length, text->bytes + end, text->length - end);
    memcpy(text->bytes + start, typed, length);
    text->length = text->length - (end - start) + length;
    text->bytes[text->length] = '\0';
    field->cursor = start + length;
    field->is_selected = false;
    field->is_edited = true;
}

static void move(TextField *field, size_t to)
{
    field->cursor = to;
    field->is_selected = false;
}

static Typing press(TextField *field, const WindowEvent *event)
{
    switch (event->control) {
    case KEY_ENTER:
    case KEY_KEYPAD_ENTER:
        if (!event->is_shifted) {
            return TYPING_ENTERED;
        }
        replace(field, field->cursor, field->cursor, "\n");
        break;
    case KEY_ESCAPE:
        return TYPING_CANCELLED;
    case KEY_BACKSPACE:
        replace(field, letter_before(field), field->cursor, "");
        break;
    case KEY_DELETE:
        replace(field, field->cursor, letter_after(field), "");
        break;
    case KEY_LEFT:
        move(field, field->is_selected ? 0 : letter_before(field));
        break;
    case KEY_RIGHT:
        move(field, letter_after(field));
        break;
    case KEY_HOME:
        move(field, 0);
        break;
    case KEY_END:
        move(field, field->text.length);
        break;
    default:
        break;
    }
    return TYPING_GOES_ON;
}

Typing text_field_take(TextField *field, const WindowEvent *event)
{
    if (event->typed[0] != '\0') {
        replace(field, field->cursor, field->cursor, event->typed);
        return TYPING_GOES_ON;
    }
    bool is_key = event->count > 0 && event->control < CONTROL_MOUSE && event->strengths[0] > 0;
    if (!is_key || (event->control >= KEY_F1 && event->control <= KEY_F12)) {
        return TYPING_NOT_MINE;
    }
    return press(field, event);
}
