#include "runtime/window/field_editor.h"

#include "instance/entity_paths.h"
#include "runtime/keep/keep.h"
#include "runtime/runtime.h"

#include <math.h>
#include <string.h>

static const double PIXELS_A_WHOLE_STEP = 4;
static const double PIXELS_AN_ENUM_VALUE = 24;

enum {
    MOST_MESSAGE_ROWS = 6
};

void field_editor_free(FieldEditor *editor)
{
    buffer_free(&editor->typed.text);
    buffer_free(&editor->message);
}

void field_editor_focus(FieldEditor *editor, const LiveField *field)
{
    editor->field = field ? *field : (LiveField){0};
    editor->is_typing = false;
    buffer_clear(&editor->message);
}

static Buffer *begin_message(FieldEditor *editor, tess_world *world, bool is_error)
{
    editor->message.memory = &world->memory;
    editor->message_is_error = is_error;
    buffer_clear(&editor->message);
    return &editor->message;
}

bool field_editor_may_write(FieldEditor *editor, tess_world *world)
{
    Buffer *message = begin_message(editor, world, true);
    if (world->recorder) {
        buffer_add(message, "nothing can be changed while recording, since the recording "
                            "wouldn't replay");
    } else if (world->is_stopped) {
        buffer_add(message, "a script is stopped; change this at the prompt, or continue() first");
    } else if (!field_editor_has_field(editor) ||
               !live_field_get(world->current.instance, &editor->field).type) {
        buffer_add(message, "that value is gone");
    }
    return message->length == 0 && !message->failed;
}

void field_editor_note_write(tess_world *world)
{
    world->current.instance->ecs.turn_number++;
    runtime_note_write(world);
    field_log_look(world, "the inspector", NULL);
}

static void write_value(const FieldEditor *editor, tess_world *world, Value value)
{
    live_field_set(world->current.instance, &editor->field, value);
    field_editor_note_write(world);
}

void field_editor_click(FieldEditor *editor, tess_world *world)
{
    if (!field_editor_may_write(editor, world)) {
        return;
    }
    TypedValue live = live_field_get(world->current.instance, &editor->field);
    if (live.type->kind == KIND_BOOL) {
        write_value(editor, world, (Value){.integer = !live.value.integer});
    } else if (!kind_is_container(live.type->kind)) {
        Buffer *text = &editor->typed.text;
        text->memory = &world->memory;
        buffer_clear(text);
        live_field_format(world->current.instance, &editor->field, text);
        text_field_begin(&editor->typed);
        editor->is_typing = !text->failed;
        editor->message.failed = text->failed;
    }
}

bool field_editor_enter(FieldEditor *editor, tess_world *world)
{
    const Buffer *text = &editor->typed.text;
    /* Play may have moved the value on since it was copied here. */
    if (editor->typed.is_edited && field_editor_may_write(editor, world)) {
        Value value;
        if (!live_field_parse(world->current.instance, &editor->field, buffer_string(text),
                              text->length, &value, &editor->message)) {
            text_field_begin(&editor->typed);
            editor->typed.is_edited = true;
            return false;
        }
        write_value(editor, world, value);
    }
    editor->is_typing = false;
    return true;
}

bool field_editor_begin_drag(FieldEditor *editor, const tess_world *world)
{
    TypedValue live = live_field_get(world->current.instance, &editor->field);
    if (!live.type) {
        return false;
    }
    editor->dragged_from = live.value;
    TypeKind kind = live.type->kind;
    return kind == KIND_ENUM || kind_is_integer(kind) ||
           (kind_is_real(kind) && isfinite(live.value.real));
}

static double as_real(const Type *type, Value value)
{
    return kind_is_real(type->kind) ? value.real : (double)value.integer;
}

/* The power of ten that one pixel is worth: about a hundredth of the range, or else of the value.
 */
static double exponent_of_step(const Type *type, double from)
{
    double range = as_real(type, type->max) - as_real(type, type->min);
    if (type->has_min && type->has_max && range > 0 && range <= 1000) {
        return floor(log10(range)) - 2;
    }
    return from == 0 ? -1 : fmax(floor(log10(fabs(from))), -2) - 2 + (fabs(from) < 100);
}

/* Dividing by a whole power gives 0.3, where multiplying by 0.1 would give 0.30000000000000004. */
static double drag_real(const Type *type, double from, double pixels)
{
    double exponent = exponent_of_step(type, from);
    double power = pow(10, fabs(exponent));
    if (exponent < 0) {
        return (round(from * power) + round(pixels)) / power;
    }
    return (round(from / power) + round(pixels)) * power;
}

static Value drag_number(const Type *type, Value from, double pixels)
{
    double start = as_real(type, from);
    double moved = drag_real(type, start, pixels);
    if (kind_is_integer(type->kind) && exponent_of_step(type, start) < 0) {
        moved = start + trunc(pixels / PIXELS_A_WHOLE_STEP);
    }
    Value value;
    if (pixels == 0 || scalar_from_real(type->kind, moved + 0.0, &value) != FIT_OK) {
        return from;
    }
    if (!value_in_range(type, value)) {
        return type->has_min && moved < as_real(type, type->min) ? type->min : type->max;
    }
    return value;
}

void field_editor_drag(FieldEditor *editor, tess_world *world, double pixels)
{
    if (!field_editor_may_write(editor, world)) {
        return;
    }
    const Type *type = live_field_get(world->current.instance, &editor->field).type;
    Value value = editor->dragged_from;
    if (type->kind == KIND_ENUM) {
        double index = (double)value.integer + trunc(pixels / PIXELS_AN_ENUM_VALUE);
        value.integer = (int64_t)fmax(fmin(index, type->count - 1), 0);
    } else {
        value = drag_number(type, value, pixels);
    }
    write_value(editor, world, value);
}

static const char *hint_for(const FieldEditor *editor, const Type *type)
{
    if (editor->is_typing) {
        return "Enter sets it, Esc cancels";
    }
    if (editor->field.is_point || kind_is_container(type->kind)) {
        return "";
    }
    if (type->kind == KIND_ENUM || kind_is_integer(type->kind) || kind_is_real(type->kind)) {
        return "drag it, or click to type";
    }
    return type->kind == KIND_BOOL ? "click to switch" : "click to type";
}

static void list_message(const FieldEditor *editor, int columns, TextTable *out)
{
    Row row = {.style = editor->message_is_error || editor->message.failed ? STYLE_ERROR
                                                                           : STYLE_SUCCESS};
    text_table_add_wrapped(
        out, row, editor->message.failed ? "out of memory" : buffer_string(&editor->message),
        columns, MOST_MESSAGE_ROWS);
}

static void list_targets(const LiveField *field, const Instance *instance, TextTable *out)
{
    KeepTarget targets[MOST_KEEP_TARGETS];
    uint32_t count = keep_targets_find(instance, field, targets);
    for (uint32_t i = 0; i < count; i++) {
        Buffer *label = text_table_add_row(out, (Row){.style = STYLE_BUTTON, .action = i + 1});
        buffer_add(label, "Keep ");
        keep_target_describe(instance, field, &targets[i], label);
        text_table_next_cell(out);
        keep_write_place(targets[i].place, text_table_next_cell(out));
    }
    if (count == 0) {
        buffer_add(text_table_add_row(out, (Row){0}), "No body in the files can keep this value");
    }
}

void field_editor_list(const FieldEditor *editor, const Instance *instance, int columns,
                       TextTable *out)
{
    const Type *type =
        field_editor_has_field(editor) ? live_field_get(instance, &editor->field).type : NULL;
    text_table_begin(out, instance->memory);
    if (!type && editor->message.length == 0 && !editor->message.failed) {
        return;
    }
    Buffer *title = text_table_add_row(out, (Row){.style = STYLE_HEADING});
    if (type) {
        live_field_write_name(instance, &editor->field, title);
        text_table_next_cell(out);
        buffer_add(text_table_next_cell(out), hint_for(editor, type));
    } else {
        buffer_add(title, editor->message_is_error ? "Not done" : "Done");
    }
    list_message(editor, columns, out);
    if (type) {
        list_targets(&editor->field, instance, out);
    }
}

bool field_editor_keep(FieldEditor *editor, tess_world *world, uint32_t action)
{
    KeepTarget targets[MOST_KEEP_TARGETS];
    if (!field_editor_may_write(editor, world) ||
        action > keep_targets_find(world->current.instance, &editor->field, targets)) {
        return false;
    }
    /* Its reload makes the editor let go. */
    const LiveField field = editor->field;
    Buffer message = {.memory = &world->memory};
    KeepResult result = keep_value(world, &field, &targets[action - 1], &message);
    Buffer errors = {.memory = &world->memory};
    runtime_flush(world, &errors);
    if (result == KEEP_WRITTEN) {
        buffer_format(&message, ", but the reload failed: %s", buffer_string(&errors));
    }
    if (result == KEEP_APPLIED) {
        runtime_note_write(world);
    }
    buffer_free(&errors);
    buffer_free(&editor->message);
    editor->message = message;
    editor->message_is_error = result == KEEP_REFUSED || result == KEEP_WRITTEN;
    return result == KEEP_APPLIED;
}
