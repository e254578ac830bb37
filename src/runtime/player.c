#include "runtime/player.h"

#include "os/clock.h"
#include "reload/convert.h"
#include "runtime/runtime.h"

#include <string.h>

/* A slider or a counter may change at every tick, and each write waits for the disk. */
static const double SECONDS_BETWEEN_WRITES = 0.5;

static PlayerData *shown_data(Player *player)
{
    return player->is_in_past ? &player->past : &player->real;
}

static uint32_t index_of(const PlayerValue *value)
{
    return (uint32_t)(value->field - value->pool->schema->record.fields);
}

static bool differs_from_world(const PlayerValue *value)
{
    return !value_equal(value->field->type, value->value,
                        pool_get(value->pool, RESOURCE_SLOT, index_of(value)));
}

static void notice_changes(tess_world *world)
{
    Player *player = &world->player;
    PlayerData *data = shown_data(player);
    for (uint32_t i = 0; i < data->values.count; i++) {
        PlayerValue *value = &data->values.items[i];
        Value copy;
        if (value->pool && differs_from_world(value) &&
            value_copy(&world->memory, value->field->type,
                       pool_get(value->pool, RESOURCE_SLOT, index_of(value)), &copy)) {
            value_release(value->field->type, value->value);
            value->value = copy;
            value->is_chosen = value->is_unstored = true;
            player->has_unstored |= !player->is_in_past;
        }
    }
    if (!player->is_in_past && data->bindings != world->controls.rebindings) {
        player->has_unstored_bindings |=
            string_compare(data->bindings, world->controls.rebindings) != 0;
        player->has_unstored |= player->has_unstored_bindings;
        string_release(data->bindings);
        data->bindings = string_retain(world->controls.rebindings);
    }
}

static bool store_resource(tess_world *world, const char *resource)
{
    Player *player = &world->player;
    if (!player_files_write(buffer_string(&world->vm_config.slots_folder), &player->real, resource,
                            &player->damaged, &world->diagnostics)) {
        return false;
    }
    for (uint32_t i = 0; i < player->real.values.count; i++) {
        PlayerValue *value = &player->real.values.items[i];
        value->is_unstored &= strcmp(value->resource, resource) != 0;
    }
    return true;
}

/* What fails is tried again, and told of once. */
static void store_changes(tess_world *world)
{
    Player *player = &world->player;
    const Diagnostics before = world->diagnostics;
    if (player->has_unstored_bindings) {
        player->has_unstored_bindings = !store_resource(world, PLAYER_BINDINGS);
    }
    player->has_unstored = player->has_unstored_bindings;
    for (uint32_t i = 0; i < player->real.values.count; i++) {
        const PlayerValue *value = &player->real.values.items[i];
        player->has_unstored |= value->is_unstored && !store_resource(world, value->resource);
    }
    if (player->has_unstored && player->has_failed) {
        diag_rewind(&world->diagnostics, &before);
    }
    player->has_failed = player->has_unstored;
    player->next_write = os_clock_seconds() + SECONDS_BETWEEN_WRITES;
}

void player_follow(tess_world *world, bool now)
{
    const Player *player = &world->player;
    notice_changes(world);
    if (player->has_unstored && !player->is_scratch && !player->is_in_past &&
        (now || os_clock_seconds() >= player->next_write)) {
        store_changes(world);
    }
}

static void read_files_once(tess_world *world)
{
    Player *player = &world->player;
    const Buffer *folder = &world->vm_config.slots_folder;
    player->damaged.memory = &world->memory;
    if (player->has_read_files || player->is_scratch || folder->length == 0) {
        return;
    }
    player->has_read_files = true;
    player_files_read(folder->bytes, &player->real, &player->damaged, &world->diagnostics);
    size_t length;
    const char *unknown = input_find_unknown_key(player->real.bindings, &length);
    if (unknown) {
        player_files_note_damage(&player->damaged, PLAYER_BINDINGS);
        diag_warning(&world->diagnostics, (SourceLoc){0},
                     "the player's input names the key '%.*s', and there is none", (int)length,
                     unknown);
    }
}

/* By the present names first, and then by former ones. One that another field has taken is passed
 * over. */
static PlayerValue *find_predecessor(const PlayerData *data, const Definition *current,
                                     const Schema *schema, const Field *field)
{
    for (uint32_t i = 0; i <= schema->was.count; i++) {
        for (uint32_t j = 0; j <= field->was.count; j++) {
            PlayerValue *value =
                player_data_find(data, i == 0 ? schema->name : schema->was.names[i - 1],
                                 j == 0 ? field->name : field->was.names[j - 1]);
            if (value && (i + j == 0 || !value->pool || value->definition != current)) {
                return value;
            }
        }
    }
    return NULL;
}

/* False if memory ran out. One that doesn't fit is no longer the player's choice. */
static bool give_to_world(tess_world *world, PlayerValue *value, const Pool *pool, uint32_t index)
{
    Instance *instance = world->current.instance;
    const Field *field = &pool->schema->record.fields[index];
    Value converted;
    Conversion result =
        convert_copy(instance, value->field->type, field->type, value->value, &converted);
    if (result == CONVERTED &&
        value_equal(field->type, converted, pool_get(pool, RESOURCE_SLOT, index))) {
        value_release(field->type,
                      converted); /* A script may hold a view of the one that is there. */
    } else if (result == CONVERTED) {
        store_write(&instance->ecs.store, pool, index, RESOURCE_SLOT, pool_row(pool, RESOURCE_SLOT),
                    converted);
    } else if (result == CONVERSION_INVALID && value->is_chosen) {
        Buffer text = {.memory = &world->memory};
        value_describe(&text, value->field->type, value->value);
        diag_warning(&world->diagnostics, field->place,
                     "the player's %s.%s is %s, which doesn't fit this %s, so it starts afresh",
                     pool->schema->name, field->name, buffer_string(&text),
                     KIND_NAMES[field->type->kind]);
        buffer_free(&text);
        value->is_chosen = false;
        player_files_note_damage(&world->player.damaged, value->resource);
    }
    return result != CONVERSION_OUT_OF_MEMORY;
}

/* Joins a field of the current world to its copy. False if memory ran out. */
static bool attach_field(tess_world *world, const Pool *pool, uint32_t index, bool is_edit)
{
    PlayerData *data = shown_data(&world->player);
    const Field *field = &pool->schema->record.fields[index];
    if (!ARRAY_RESERVE(&world->memory, data->values, data->values.count + 1)) {
        return false;
    }
    PlayerValue *old = find_predecessor(data, world->current.definition, pool->schema, field);
    /* A reload has merged what the world already had, as it does any value. */
    bool is_merged = is_edit && (!old || old->pool);
    if (old && !is_merged && !give_to_world(world, old, pool, index)) {
        return false;
    }
    PlayerValue value = {.resource = pool->schema->name, .field = field, .pool = pool};
    if (!value_copy(&world->memory, field->type, pool_get(pool, RESOURCE_SLOT, index),
                    &value.value)) {
        return false;
    }
    value.definition = definition_retain(world->current.definition);
    if (!old) {
        value.is_chosen = value.is_unstored =
            is_edit &&
            reload_field_was_changed(world->current.instance, pool, RESOURCE_SLOT, index);
        data->values.items[data->values.count++] = value;
    } else {
        bool was_overruled = is_merged && type_same_layout(old->field->type, field->type) &&
                             !value_equal(field->type, old->value, value.value);
        value.is_chosen = old->is_chosen;
        value.is_unstored = old->is_chosen && (old->is_unstored || was_overruled);
        player_value_release(old);
        *old = value;
    }
    world->player.has_unstored |= value.is_unstored && !world->player.is_in_past;
    return true;
}

static void detach(const PlayerData *data, const Definition *but_for)
{
    for (uint32_t i = 0; i < data->values.count; i++) {
        if (data->values.items[i].definition != but_for) {
            data->values.items[i].pool = NULL;
        }
    }
}

static void attach(tess_world *world, bool is_edit)
{
    Player *player = &world->player;
    const Store *store = runtime_store(world);
    if (!is_edit) {
        detach(shown_data(player), NULL);
    }
    for (const Pool *pool = store->resources;
         pool && pool < store->resources + store->resource_count; pool++) {
        for (uint32_t i = 0; i < pool->column_count; i++) {
            if (!pool->schema->record.fields[i].persists) {
                continue;
            }
            read_files_once(world);
            if (!attach_field(world, pool, i, is_edit)) {
                diag_out_of_memory(&world->diagnostics);
            }
        }
    }
    detach(shown_data(player), world->current.definition);
    if (world->controls.input) {
        read_files_once(world);
    }
    if (!player->is_in_past) {
        input_set_rebindings(&world->controls, string_retain(player->real.bindings));
    }
}

void player_free(Player *player)
{
    player_data_clear(&player->real);
    player_data_clear(&player->past);
    buffer_free(&player->damaged);
    *player = (Player){.is_scratch = player->is_scratch};
}

void player_follow_version(tess_world *world, ReloadReason reason, bool has_other_folder)
{
    Player *player = &world->player;
    if (has_other_folder && !player->is_scratch && !player->is_in_past) {
        player_free(player);
    }
    if (reason == REASON_REWIND) {
        player_data_clear(&player->past);
    }
    attach(world, reason == REASON_EDIT && !has_other_folder);
}

void player_enter_past(tess_world *world)
{
    if (!world->player.is_in_past) {
        player_follow(world, true);
        world->player.is_in_past = true;
        attach(world, false);
    }
}

void player_leave_past(tess_world *world)
{
    if (world->player.is_in_past) {
        notice_changes(world);
        world->player.is_in_past = false;
        attach(world, false);
    }
}

/* From here on the steps see the real values, which the history must then have. */
void player_forget_past(tess_world *world)
{
    Player *player = &world->player;
    for (uint32_t i = 0; i < player->past.values.count; i++) {
        const PlayerValue *past = &player->past.values.items[i];
        const PlayerValue *real =
            player_data_find(&player->real, past->resource, past->field->name);
        if (real && (!type_same_layout(real->field->type, past->field->type) ||
                     !value_equal(real->field->type, real->value, past->value))) {
            runtime_note_write(world);
        }
    }
    if (player->past.values.items) {
        player_data_clear(&player->past);
    }
}

void player_use_scratch(tess_world *world)
{
    player_follow(world, true);
    player_free(&world->player);
    input_set_rebindings(&world->controls, NULL);
    world->player.is_scratch = true;
}

void player_write_all(tess_world *world, Buffer *text)
{
    const PlayerData *data = &world->player.real;
    notice_changes(world);
    read_files_once(world); /* A later scene may want what this one doesn't. */
    input_set_rebindings(&world->controls, string_retain(data->bindings));
    bool has_any = data->bindings != NULL;
    for (uint32_t i = 0; i < data->values.count; i++) {
        has_any |= data->values.items[i].is_chosen;
    }
    if (has_any) {
        player_data_write(data, NULL, text);
    }
}

bool player_start_from(tess_world *world, const char *path, const char *text)
{
    player_use_scratch(world);
    Buffer copy = {.memory = &world->memory};
    Buffer name = {.memory = &world->memory};
    buffer_add(&copy, text);
    buffer_format(&name, "'player' of %s", path);
    bool was_read = copy.failed || name.failed
                        ? diag_out_of_memory(&world->diagnostics)
                        : !*text || player_data_read(&world->player.real, NULL, name.bytes, &copy,
                                                     &world->diagnostics);
    input_set_rebindings(&world->controls, string_retain(world->player.real.bindings));
    buffer_free(&copy);
    buffer_free(&name);
    return was_read;
}
