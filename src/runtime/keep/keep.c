#include "runtime/keep/keep.h"

#include "base/bytes.h"
#include "base/encoding.h"
#include "os/atomic_file.h"
#include "os/disk.h"
#include "reload/reload.h"
#include "runtime/keep/rewrite.h"
#include "runtime/transition.h"
#include "scene/override.h"
#include "scene/provenance.h"

#include <errno.h>
#include <string.h>

typedef struct Keep {
    tess_world *world;
    const Source *file; /* As it was loaded. */
    Buffer bytes;       /* As they are on disk. */
    Buffer text;        /* With the value in it. */
    Buffer *message;
    bool loads;
} Keep;

static bool refuse_for_errno(const Keep *keep, const char *action, int error)
{
    keep->message->failed |= error == ENOMEM;
    buffer_format(keep->message, "can't %s '%s': %s", action, keep->file->path, strerror(error));
    return false;
}

static bool is_as_loaded(const Keep *keep, const Buffer *text)
{
    return bytes_compare(buffer_string(text), text->length, keep->file->text, keep->file->length) ==
           0;
}

static bool read_unchanged(Keep *keep, const KeepTarget *target)
{
    buffer_clear(&keep->bytes);
    int error = fs_read(&DISK_FS, keep->file->path, MAX_FILE_BYTES, &keep->bytes);
    Buffer text = {.memory = keep->bytes.memory};
    buffer_append(&text, buffer_string(&keep->bytes), keep->bytes.length);
    encoding_to_utf8(&text);
    error = text.failed ? ENOMEM : error;
    bool is_unchanged = is_as_loaded(keep, &text);
    buffer_free(&text);
    if (error != 0) {
        return refuse_for_errno(keep, "read", error);
    }
    if (!is_unchanged) {
        keep_write_place(target->place, keep->message);
        buffer_add(keep->message, ": the file has changed on disk since it was last applied");
    }
    return is_unchanged;
}

static bool write_into_text(Keep *keep, const LiveField *field, const KeepTarget *target)
{
    Source file = *keep->file;
    file.text = buffer_string(&keep->text);
    file.length = keep->text.length;
    Buffer next = {.memory = keep->text.memory};
    bool written =
        keep_rewrite(keep->world->current.instance, field, target, &file, &next, keep->message);
    buffer_free(&keep->text);
    keep->text = next;
    return written;
}

static bool was_changed(const Instance *instance, const LiveField *field)
{
    return reload_field_was_changed(instance, store_pool(&instance->ecs.store, field->ref.schema),
                                    live_field_slot(field), field->ref.field);
}

/* Of a point that has moved along one axis, the other is left as it is written. */
static bool make_text(Keep *keep, const LiveField *field, const KeepTarget *target)
{
    const Instance *instance = keep->world->current.instance;
    buffer_append(&keep->text, keep->file->text, keep->file->length);
    if (keep->text.failed) {
        return refuse_for_errno(keep, "read", ENOMEM);
    }
    LiveField part = *field;
    for (; part.ref.field <= field->ref.field + field->is_point; part.ref.field++) {
        bool is_wanted = !field->is_point || was_changed(instance, &part);
        if (is_wanted && !write_into_text(keep, &part, target)) {
            return false;
        }
    }
    return true;
}

static void note_rehearsal(void *context, const SceneVersion *version, const Diagnostics *found)
{
    (void)version;
    Keep *keep = context;
    keep->loads = found->error_count == 0;
    for (uint32_t i = 0; i < found->list.count; i++) {
        const Diagnostic *entry = &found->list.items[i];
        if (entry->severity != SEVERITY_ERROR) {
            continue;
        }
        if (entry->path) {
            keep_write_place((SourceLoc){&(Source){.path = entry->path}, entry->line, 0},
                             keep->message);
            buffer_add(keep->message, ": ");
        }
        buffer_format(keep->message, "the scene wouldn't load: %.*s",
                      (int)strcspn(entry->message, "\n"), entry->message);
        return;
    }
}

/* Play may give a field what no file may, such as a number out of its range. */
static bool check_that_it_loads(Keep *keep)
{
    tess_world *world = keep->world;
    TestEdits *edits = &world->vm_config.test_edits;
    const Diagnostics before = world->diagnostics;
    if (test_edits_replace(edits, keep->file->path, keep->file->text, buffer_string(&keep->text),
                           keep->message)) {
        transition_rehearse(world, world->current.definition->path, note_rehearsal, keep);
    }
    test_edits_clear(edits);
    keep->message->failed |= world->diagnostics.out_of_memory;
    diag_rewind(&world->diagnostics, &before);
    return keep->loads;
}

/* A rename would replace even a file that its owner has made read-only. */
static int write_file(const char *path, const Buffer *bytes)
{
    FILE *probe = fopen(path, "r+b");
    if (!probe) {
        return errno;
    }
    fclose(probe);
    return atomic_file_write(path, bytes);
}

static bool write_text(Keep *keep)
{
    Buffer bytes = {.memory = keep->text.memory};
    int error = encoding_write_like(&keep->bytes, &keep->text, &bytes);
    if (error == 0) {
        error = write_file(keep->file->path, &bytes);
    }
    buffer_free(&bytes);
    return error == 0 || refuse_for_errno(keep, "write", error);
}

/* The reload took the live value for one of play's, and would have it overrule later edits too.
 * Returns whether the files now give it. */
static bool disown(Instance *instance, const LiveField *field)
{
    const Pool *pool = store_pool(&instance->ecs.store, field->ref.schema);
    uint32_t slot = live_field_slot(field);
    uint8_t *flags = &pool_field_flags(pool, pool_row(pool, slot))[field->ref.field];
    uint8_t flags_before = *flags;
    *flags = 0;
    if (was_changed(instance, field)) {
        *flags = flags_before;
        return false;
    }
    return true;
}

static void settle(Instance *instance, const LiveField *field, Buffer *message)
{
    bool is_overridden = false;
    LiveField part = {.entity = field->entity, .ref = field->ref};
    for (; part.ref.field <= field->ref.field + field->is_point; part.ref.field++) {
        if (part.ref.field < part.ref.schema->record.count &&
            live_field_get(instance, &part).type && !disown(instance, &part)) {
            is_overridden = field->depth == 0 && field->entity != 0;
        }
    }
    if (is_overridden) {
        const Blueprint *blueprint = instance_origin(instance, live_field_slot(field))->blueprint;
        buffer_add(message, ", but this entity takes its value from ");
        keep_write_place(provenance_place_of(blueprint, field->ref.schema, field->ref.field),
                         message);
    }
}

static KeepResult apply(tess_world *world, LiveField field, Buffer *message)
{
    char schema[MAX_NAME_BYTES + 1];
    char name[MAX_NAME_BYTES + 1];
    SchemaKind kind = field.ref.schema->kind;
    snprintf(schema, sizeof schema, "%s", field.ref.schema->name);
    snprintf(name, sizeof name, "%s", field_ref_declaration(field.ref)->name);
    if (!transition_reload(world)) {
        return KEEP_WRITTEN;
    }
    field.ref.schema =
        catalog_find(&world->current.definition->catalog, kind, schema, strlen(schema));
    field.ref.field = field.ref.schema
                          ? type_find_field(&field.ref.schema->record, name, strlen(name))
                          : NOT_FOUND;
    if (field.ref.field != NOT_FOUND) {
        settle(world->current.instance, &field, message);
    }
    return KEEP_APPLIED;
}

static KeepResult write_value(Keep *keep, const LiveField *field, const KeepTarget *target)
{
    if (override_is_source(keep->file)) {
        buffer_format(keep->message, "the value comes from --set %s", keep->file->text);
        return KEEP_REFUSED;
    }
    if (keep->file->is_data) {
        keep_write_place(target->place, keep->message);
        buffer_add(keep->message,
                   ": the value comes from a map; change it in the map's editor, or in 'classes'");
        return KEEP_REFUSED;
    }
    if (!read_unchanged(keep, target) || !make_text(keep, field, target)) {
        return KEEP_REFUSED;
    }
    if (is_as_loaded(keep, &keep->text)) {
        keep_write_place(target->place, keep->message);
        buffer_add(keep->message, " has that value already");
        return KEEP_NEEDLESS;
    }
    /* A large scene's rehearsal leaves time for an editor to save. */
    if (!check_that_it_loads(keep) || !read_unchanged(keep, target) || !write_text(keep)) {
        return KEEP_REFUSED;
    }
    size_t same = 0;
    while (keep->text.bytes[same] == keep->file->text[same]) {
        same++;
    }
    Source written = {
        .path = keep->file->path, .text = keep->text.bytes, .length = keep->text.length};
    buffer_add(keep->message, "kept in ");
    keep_write_place(source_place_at(&written, same + strspn(written.text + same, "\r\n")),
                     keep->message);
    return KEEP_WRITTEN;
}

KeepResult keep_value(tess_world *world, const LiveField *field, const KeepTarget *target,
                      Buffer *message)
{
    Keep keep = {.world = world,
                 .file = target->place.source,
                 .bytes = {.memory = &world->memory},
                 .text = {.memory = &world->memory},
                 .message = message};
    KeepResult result = write_value(&keep, field, target);
    buffer_free(&keep.bytes);
    buffer_free(&keep.text);
    return result == KEEP_WRITTEN ? apply(world, *field, message) : result;
}
