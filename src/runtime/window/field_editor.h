/* The one value that the inspector has in hand: typing it, dragging it and keeping it. These are
 * for within a public call. What goes wrong is left in `message`, and the world goes on. */
#ifndef RUNTIME_WINDOW_FIELD_EDITOR_H
#define RUNTIME_WINDOW_FIELD_EDITOR_H

#include "modules/view/ui/text_field.h"
#include "modules/view/ui/text_table.h"
#include "runtime/keep/targets.h"
#include "tessera/tessera.h"

typedef struct FieldEditor {
    LiveField field; /* Its schema is NULL while there is none. */
    bool is_typing;
    TextField typed;
    Value dragged_from; /* A number, or an enum's value. */
    Buffer message;
    bool message_is_error;
} FieldEditor;

static inline bool field_editor_has_field(const FieldEditor *editor)
{
    return editor->field.ref.schema != NULL;
}

void field_editor_free(FieldEditor *editor);

/* With NULL it lets go. Either ends any typing, and takes the message away. */
void field_editor_focus(FieldEditor *editor, const LiveField *field);

/* Whether the world may be changed now. If not, the message says why. */
bool field_editor_may_write(FieldEditor *editor, tess_world *world);

/* For after any change that the inspector makes. */
void field_editor_note_write(tess_world *world);

/* A click on the value: it turns a bool over, and starts typing any other scalar. */
void field_editor_click(FieldEditor *editor, tess_world *world);

/* Writes what has been typed. False if that is a mistake, and the typing goes on. */
bool field_editor_enter(FieldEditor *editor, tess_world *world);

/* The first is false if the value is of no kind that can be dragged. */
bool field_editor_begin_drag(FieldEditor *editor, const tess_world *world);
void field_editor_drag(FieldEditor *editor, tess_world *world, double pixels);

/* The field's name, the message, and a button for each place to keep it in, whose action is its
 * number from 1. The table is left empty if there is nothing to show. */
void field_editor_list(const FieldEditor *editor, const Instance *instance, int columns,
                       TextTable *out);

/* True if the files were applied. */
bool field_editor_keep(FieldEditor *editor, tess_world *world, uint32_t action);

#endif
