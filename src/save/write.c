/* Walks a world into an emitter, for a save file or for a hash. */
#include "instance/derive.h"
#include "instance/origins.h"
#include "os/atomic_file.h"
#include "os/clock.h"
#include "save/sections.h"

#include <errno.h>
#include <string.h>

/* One event may wait in many inboxes, and a file has it in full only in the first. A hash has it in
 * each, so this is empty for one. */
typedef struct InboxEvents {
    IdMap numbers; /* From an event's address to its number, in the order of writing, from 1. */
    uint32_t written;
} InboxEvents;

static void write_clock(Emitter *emitter, const World *world)
{
    const Clock *clock = &world->clock;
    emit_word(emitter, "clock");
    emit_map(emitter, EMIT_LINES);
    emit_integer_at(emitter, "tick", clock->tick);
    emit_integer_at(emitter, "unpaused", clock->unpaused);
    emit_bool_at(emitter, "paused", clock->paused);
    emit_real_at(emitter, "rate", clock->rate);
    emit_integer_at(emitter, "unpaused_at_rate_change", clock->unpaused_at_rate_change);
    emit_real_at(emitter, "seconds_at_rate_change", clock->seconds_at_rate_change);
    emit_integer_at(emitter, "seed", world->seed);
    emit_word(emitter, "generator");
    emit_list(emitter, EMIT_INLINE);
    for (size_t i = 0; i < COUNT_OF(world->random.state); i++) {
        emit_integer(emitter, (int64_t)world->random.state[i]);
    }
    emit_list_end(emitter);
    emit_map_end(emitter);
}

static const Pool *next_pool(const Store *store, uint32_t slot, const Pool *previous)
{
    if (slot != RESOURCE_SLOT) {
        return store_next_component(store, slot, previous);
    }
    const Pool *next = previous ? previous + 1 : store->resources;
    return next < store->resources + store->resource_count ? next : NULL;
}

/* With no flag, it lists the components that scripts added. */
static void write_flagged(Emitter *emitter, uint32_t slot, const char *key, uint8_t flag)
{
    bool opened = false;
    for (const Pool *pool = NULL; (pool = next_pool(emitter->store, slot, pool));) {
        const uint8_t *field_flags = pool_field_flags(pool, pool_row(pool, slot));
        if (flag == 0 && bitset_has(&pool->added, slot)) {
            emit_field_in_list(emitter, key, &opened, pool->schema, NOT_FOUND);
        }
        for (uint32_t i = 0; i < pool->column_count; i++) {
            if ((field_flags[i] & flag) && !pool->schema->record.fields[i].persists) {
                emit_field_in_list(emitter, key, &opened, pool->schema, i);
            }
        }
    }
    if (opened) {
        emit_list_end(emitter);
    }
}

/* Its value is the player's, so a save has what the files say, and a hash has nothing. */
static void write_persistent_field(Emitter *emitter, const Instance *instance, const Schema *schema,
                                   uint32_t field)
{
    if (!emitter->yaml) {
        return;
    }
    const Value *written =
        derive_body_values(instance, RESOURCE_SLOT, schema,
                           blueprint_find_component(instance->definition->scene, schema));
    emitter->failed |= !written;
    if (written) {
        emit_word(emitter, schema->record.fields[field].name);
        emit_literal(emitter, schema->record.fields[field].type, written[field]);
    }
}

static void write_components(Emitter *emitter, const Instance *instance, uint32_t slot)
{
    for (const Pool *pool = NULL; (pool = next_pool(emitter->store, slot, pool));) {
        emit_word(emitter, pool->schema->name);
        emit_map(emitter, EMIT_INLINE);
        for (uint32_t i = 0; i < pool->column_count; i++) {
            if (pool->schema->record.fields[i].persists) {
                write_persistent_field(emitter, instance, pool->schema, i);
                continue;
            }
            emit_word(emitter, pool->schema->record.fields[i].name);
            emit_value(emitter, pool->columns[i].type,
                       column_get(&pool->columns[i], pool_row(pool, slot)));
        }
        emit_map_end(emitter);
    }
    write_flagged(emitter, slot, "added", 0);
    write_flagged(emitter, slot, "given", FIELD_FLAG_GIVEN);
    write_flagged(emitter, slot, "changed", FIELD_FLAG_CHANGED);
}

static void write_spawn_record(Emitter *emitter, const Instance *instance, uint32_t slot)
{
    const Origin *origin = instance_origin(instance, slot);
    buffer_clear(&emitter->scratch);
    origin_write(instance, instance->spawn_records[slot].origin, &emitter->scratch);
    emitter->failed |= emitter->scratch.failed;
    emit_string_at(emitter, "from", buffer_string(&emitter->scratch));
    if (origin->numbered || instance->spawn_records[slot].copy != 1) {
        emit_integer_at(emitter, "copy", instance->spawn_records[slot].copy);
    }
    if (instance_is_clone(instance, slot)) {
        emitter_needs_format(emitter, 2);
        emit_bool_at(emitter, "clone", true);
    }
    if (!origin->blueprint && origin->prefab) {
        emit_word_at(emitter, "prefab", origin->prefab);
    }
}

static void write_enabled(Emitter *emitter, uint32_t slot)
{
    const Entities *entities = &emitter->store->entities;
    if (bitset_has(&entities->disabled, slot)) {
        emitter_needs_format(emitter, 2);
        emit_bool_at(emitter, "enabled", false);
    }
    if (bitset_has(&entities->owns_enabled, slot)) {
        emitter_needs_format(emitter, 2);
        emit_bool_at(emitter, "enabled_changed", true);
    }
}

static void write_entity(Emitter *emitter, const Instance *instance, uint32_t slot)
{
    const Store *store = &instance->ecs.store;
    emit_integer_at(emitter, "id", (int64_t)store_entity(store, slot));
    if (instance->spawn_records[slot].origin != ORIGIN_NONE) {
        write_spawn_record(emitter, instance, slot);
    }
    write_enabled(emitter, slot);
    sections_write_derivation(emitter, instance, slot);
    write_components(emitter, instance, slot);
    if (hierarchy_node(&store->hierarchy, slot).first_child != 0) {
        emit_word(emitter, "children");
        emit_list(emitter, EMIT_INLINE);
        CHILDREN_EACH (child, &store->hierarchy, slot) {
            emit_integer(emitter, (int64_t)store_entity(store, child));
        }
        emit_list_end(emitter);
    }
}

static void write_store(Emitter *emitter, const Instance *instance)
{
    const Entities *entities = &instance->ecs.store.entities;
    emit_word(emitter, "world");
    emit_map(emitter, EMIT_LINES);
    write_components(emitter, instance, RESOURCE_SLOT);
    sections_write_derivation(emitter, instance, RESOURCE_SLOT);
    emit_map_end(emitter);
    emit_word(emitter, "entities");
    emit_list(emitter, EMIT_LINES);
    for (uint32_t slot = 1; slot < entities->slots.count && !emitter->failed; slot++) {
        emit_map(emitter, EMIT_INLINE);
        if (bitset_has(&entities->alive, slot)) {
            write_entity(emitter, instance, slot);
        } else if (bitset_has(&entities->away, slot)) {
            emitter_needs_format(emitter, 2);
            emit_integer_at(emitter, "away", (int64_t)entities_at(entities, slot));
        } else {
            emit_integer_at(emitter, "destroyed", (int64_t)entities_at(entities, slot));
        }
        emit_map_end(emitter);
    }
    emit_list_end(emitter);
}

void sections_write_event(Emitter *emitter, const Event *event, bool timed)
{
    emit_map(emitter, EMIT_INLINE);
    emit_word(emitter, event->schema->name);
    emit_value(emitter, &event->schema->record, event->payload);
    if (event->target != 0) {
        emit_integer_at(emitter, "target", (int64_t)event->target);
    }
    if (timed) {
        emit_integer_at(emitter, "due", (int64_t)event->due);
    }
    emit_map_end(emitter);
}

static void write_delayed(Emitter *emitter, const EventQueue *queue)
{
    event_queue_sort(queue);
    emit_word(emitter, "delayed");
    emit_list(emitter, EMIT_LINES);
    for (uint32_t i = 0; i < queue->heap.count; i++) {
        sections_write_event(emitter, queue->heap.items[i], true);
    }
    emit_list_end(emitter);
}

static bool number_inbox_events(const World *world, InboxEvents *events)
{
    for (uint32_t i = 0; i < world->schedule.count; i++) {
        const Inbox *inbox = &world->schedule.order[i]->inbox;
        for (uint32_t j = inbox->delivered; j < inbox->events.count; j++) {
            uint64_t key = (uintptr_t)inbox->events.items[j];
            if (idmap_get(&events->numbers, key) == 0 &&
                !idmap_put(&events->numbers, world->store.memory, key, events->numbers.count + 1)) {
                return false;
            }
        }
    }
    return true;
}

static void write_inbox(Emitter *emitter, const Inbox *inbox, InboxEvents *events)
{
    emit_word(emitter, "inbox");
    emit_list(emitter, EMIT_LINES);
    for (uint32_t i = inbox->delivered; i < inbox->events.count; i++) {
        uint32_t number = idmap_get(&events->numbers, (uintptr_t)inbox->events.items[i]);
        if (number != 0 && number <= events->written) {
            emitter_needs_format(emitter, 2);
            emit_integer(emitter, number);
        } else {
            sections_write_event(emitter, inbox->events.items[i], false);
            events->written++;
        }
    }
    emit_list_end(emitter);
}

static void write_tracker(Emitter *emitter, const Tracker *tracker)
{
    emit_word(emitter, "members");
    emit_list(emitter, EMIT_INLINE);
    BITSET_EACH (slot, &tracker->known) {
        emit_integer(emitter, (int64_t)store_entity(emitter->store, slot));
    }
    emit_list_end(emitter);
    emit_word(emitter, "departed");
    emit_list(emitter, EMIT_LINES);
    for (uint32_t i = tracker->delivered; i < tracker->removals.count; i++) {
        const PendingRemoval *removal = &tracker->removals.items[i];
        emit_map(emitter, EMIT_INLINE);
        emit_integer_at(emitter, "id", (int64_t)removal->entity);
        if (removal->identity.name) {
            emit_string_at(emitter, "name", removal->identity.name->bytes);
        }
        if (removal->identity.prefab) {
            emit_string_at(emitter, "prefab", removal->identity.prefab->bytes);
        }
        for (uint32_t j = 0; j < removal->last.count; j++) {
            const LastValues *last_values = &removal->last.items[j];
            emit_word(emitter, last_values->schema->name);
            emit_value(emitter, &last_values->schema->record, last_values->record);
        }
        emit_map_end(emitter);
    }
    emit_list_end(emitter);
}

static void write_system(Emitter *emitter, const System *system, InboxEvents *events)
{
    const SystemState *state = &system->state;
    emit_map(emitter, EMIT_LINES);
    emit_string_at(emitter, "name", system->spec->name);
    emit_word_at(emitter, "phase", PHASE_NAMES[system->spec->phase]);
    emit_bool_at(emitter, "listed_enabled", system->spec->enabled);
    emit_bool_at(emitter, "enabled", state->enabled);
    emit_bool_at(emitter, "moved", state->moved);
    emit_bool_at(emitter, "started", system_has_started(system));
    if (state->has_run) {
        emit_integer_at(emitter, "last_turn", state->last_turn);
    }
    if (system->inbox.events.count > system->inbox.delivered) {
        write_inbox(emitter, &system->inbox, events);
    }
    if (system_spec_tracks(system->spec)) {
        write_tracker(emitter, &system->tracker);
    }
    if (change_filter_is_used(&system->filter)) {
        sections_write_filter(emitter, &system->filter);
    }
    emit_map_end(emitter);
}

static void write_retired_system(Emitter *emitter, const RetiredSystem *system)
{
    emit_map(emitter, EMIT_INLINE);
    emit_string_at(emitter, "retired", system->name);
    emit_word(emitter, "members");
    emit_list(emitter, EMIT_INLINE);
    for (uint32_t i = 0; i < system->members.count; i++) {
        if (store_alive(emitter->store, system->members.items[i])) {
            emit_integer(emitter, (int64_t)system->members.items[i]);
        }
    }
    emit_list_end(emitter);
    emit_map_end(emitter);
}

static void write_world(Emitter *emitter, const Instance *instance, InboxEvents *events)
{
    const World *world = &instance->ecs;
    write_clock(emitter, world);
    emit_word(emitter, "systems");
    emit_list(emitter, EMIT_LINES);
    for (uint32_t i = 0; i < world->schedule.count; i++) {
        write_system(emitter, world->schedule.order[i], events);
    }
    for (uint32_t i = 0; i < world->schedule.retired.count; i++) {
        write_retired_system(emitter, &world->schedule.retired.items[i]);
    }
    emit_list_end(emitter);
    write_delayed(emitter, &world->queue);
    write_store(emitter, instance);
    sections_write_tweens(emitter, &world->tweens);
    sections_write_modules(emitter, instance);
}

bool save_hash(const Instance *instance, uint64_t *hash)
{
    Emitter emitter;
    emitter_open(&emitter, &instance->ecs.store, NULL, NULL);
    write_world(&emitter, instance, &(InboxEvents){0});
    sections_write_remembered(&emitter, instance->remembered);
    *hash = emitter.hash;
    return emitter_close(&emitter);
}

/* The format comes first in the file, and is known last. */
static bool raise_format(FILE *stream, uint32_t format)
{
    _Static_assert(SAVE_FORMAT <= 9, "one digit takes the place of another");
    long end = ftell(stream);
    if (end < 0 || fseek(stream, (long)strlen("format: "), SEEK_SET) != 0 ||
        fputc('0' + (int)format, stream) == EOF) {
        return false;
    }
    return fseek(stream, end, SEEK_SET) == 0;
}

static void write_info(Emitter *emitter, const Instance *instance, const String *note)
{
    emitter_needs_format(emitter, 2);
    emit_word(emitter, "info");
    emit_map(emitter, EMIT_INLINE);
    emit_word(emitter, "note");
    emit_bytes(emitter, string_bytes(note), string_length(note));
    emit_real_at(emitter, "time", clock_seconds(&instance->ecs.clock));
    emit_integer_at(emitter, "written", os_clock_date() / NANOSECONDS_A_SECOND);
    emit_map_end(emitter);
}

/* To the stream or the text. A remembered scene's has none of the others within it. Returns the
 * format that it needs, or zero after a failure. */
static uint32_t write_sections(const Instance *instance, const SaveHeading *heading, FILE *stream,
                               Buffer *text)
{
    Emitter emitter;
    emitter_open(&emitter, &instance->ecs.store, stream, text);
    InboxEvents events = {0};
    emitter.failed |= !number_inbox_events(&instance->ecs, &events);
    emit_map(&emitter, EMIT_LINES);
    emit_integer_at(&emitter, "format", stream ? 1 : SAVE_FORMAT);
    emit_word_at(&emitter, "tessera", "save");
    emit_string_at(&emitter, "scene", heading->scene ? heading->scene : "");
    if (heading->has_info) {
        write_info(&emitter, instance, heading->note);
    }
    if (stream && instance->definition->set) {
        emitter_needs_format(&emitter, 2);
        emit_string_at(&emitter, "set", instance->definition->set);
    }
    sections_write_definition(&emitter, instance);
    write_world(&emitter, instance, &events);
    sections_write_remembered(&emitter, stream ? instance->remembered : NULL);
    idmap_free(&events.numbers);
    emit_bool_at(&emitter, "complete", true);
    emit_map_end(&emitter);
    emitter_needs_format(&emitter, 1);
    return emitter_close(&emitter) ? emitter.format : 0;
}

static bool write_save(const Instance *instance, const SaveHeading *heading, FILE *stream)
{
    uint32_t format = write_sections(instance, heading, stream, NULL);
    return format == 1 || (format > 1 && raise_format(stream, format));
}

bool save_write_remembered(const Instance *instance, String **save)
{
    Buffer text = {.memory = instance->memory};
    bool written = write_sections(instance, &(SaveHeading){0}, NULL, &text) != 0 &&
                   string_create(instance->memory, text.bytes, text.length, save);
    buffer_free(&text);
    return written;
}

/* For a stream that can't go back to raise the format, such as a pipe. Returns an errno. */
static int write_through_scratch(const Instance *instance, const SaveHeading *heading, FILE *stream)
{
    FILE *scratch = tmpfile();
    if (!scratch) {
        return errno;
    }
    bool written = write_save(instance, heading, scratch);
    int error = fflush(scratch) != 0 || ferror(scratch) ? errno : 0;
    if (written && error == 0 && fseek(scratch, 0, SEEK_SET) == 0) {
        char block[BUFSIZ];
        for (size_t size; (size = fread(block, 1, sizeof block, scratch)) > 0;) {
            fwrite(block, 1, size, stream);
        }
    }
    fclose(scratch);
    return written || error != 0 ? error : ENOMEM;
}

bool save_write(const Instance *instance, const SaveHeading *heading, const char *path,
                Diagnostics *diagnostics)
{
    AtomicFile file;
    int error = atomic_file_open(&file, path);
    if (error == 0 && file.temporary[0] == '\0') {
        error = write_through_scratch(instance, heading, file.stream);
        int closing = atomic_file_close(&file, error == 0);
        error = error != 0 ? error : closing;
    } else if (error == 0) {
        bool written = write_save(instance, heading, file.stream);
        error = atomic_file_close(&file, written);
        if (error == 0 && !written) {
            error = ENOMEM;
        }
    }
    if (error == ENOMEM) {
        diag_out_of_memory(diagnostics);
    } else if (error != 0) {
        diag_error(diagnostics, (SourceLoc){0}, "can't save to '%s': %s", path, strerror(error));
    }
    return error == 0;
}
