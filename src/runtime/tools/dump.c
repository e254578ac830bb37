/* The world as JSON, an entity to a line. Each is built and written by itself, so a dump of a
 * million entities needs no more memory than one of ten. */
#include "instance/entity_paths.h"
#include "runtime/runtime.h"
#include "runtime/tools/json.h"
#include "scene/formulas/constants.h"

#include <string.h>

typedef struct Dumper {
    const Instance *instance;
    JsonMaker maker;
    Buffer text;
    tess_writer write;
    void *user;
    bool write_failed;
} Dumper;

static void write_text(Dumper *dumper, const char *text, size_t length)
{
    if (!dumper->write_failed && !dumper->maker.failed) {
        dumper->write_failed = !dumper->write(dumper->user, text, length);
    }
}

/* Takes the value over. */
static void write_json(Dumper *dumper, const char *before, json_t *value)
{
    Buffer *text = &dumper->text;
    buffer_clear(text);
    buffer_add(text, before);
    size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION((size_t)dumper->maker.digits);
    json_append_text(&dumper->maker, value, flags, text);
    dumper->maker.digits = 0;
    json_decref(value);
    write_text(dumper, text->bytes, text->length);
}

static void put_row(Dumper *dumper, json_t *object, const Pool *pool, uint32_t slot)
{
    json_t *fields = json_object();
    for (uint32_t i = 0; i < pool->column_count; i++) {
        const Column *column = &pool->columns[i];
        json_put(
            &dumper->maker, fields, pool->schema->record.fields[i].name,
            json_of_value(&dumper->maker, column->type, column_get(column, pool_row(pool, slot))));
    }
    json_put(&dumper->maker, object, pool->schema->name, fields);
}

static json_t *name_or_null(Dumper *dumper, uint32_t slot)
{
    buffer_clear(&dumper->text);
    entity_path_write_name(dumper->instance, slot, &dumper->text);
    dumper->maker.failed |= dumper->text.failed;
    return dumper->text.length > 0
               ? json_of_bytes(&dumper->maker, dumper->text.bytes, dumper->text.length)
               : json_null();
}

static json_t *json_of_entity(Dumper *dumper, uint32_t slot)
{
    const Store *store = &dumper->instance->ecs.store;
    JsonMaker *maker = &dumper->maker;
    const char *prefab = instance_origin(dumper->instance, slot)->prefab;
    Entity parent = store_entity(store, hierarchy_node(&store->hierarchy, slot).parent);
    json_t *entity = json_object();
    json_t *components = json_object();
    for (const Pool *pool = NULL; (pool = store_next_component(store, slot, pool));) {
        put_row(dumper, components, pool, slot);
    }
    json_put(maker, entity, "id", json_integer((json_int_t)store_entity(store, slot)));
    json_put(maker, entity, "name", name_or_null(dumper, slot));
    json_put(maker, entity, "prefab",
             prefab ? json_of_bytes(maker, prefab, strlen(prefab)) : json_null());
    json_put(maker, entity, "parent", parent != 0 ? json_integer((json_int_t)parent) : json_null());
    if (bitset_has(&store->entities.disabled, slot)) {
        json_put(maker, entity, "enabled", json_false());
    }
    const Derivation *derivation = instance_derivation(dumper->instance, slot);
    if (derivation && derivation->params.count > 0) {
        const LinkScope links = {.instance = dumper->instance, .slot = slot};
        json_put(maker, entity, "params", json_of_datum(maker, derivation->params, &links));
    }
    json_put(maker, entity, "components", components);
    return entity;
}

static json_t *json_of_tween(Dumper *dumper, const Tween *tween)
{
    JsonMaker *maker = &dumper->maker;
    double ticks_left = (double)(tween->delay + tween->duration - tween->elapsed);
    json_t *object = json_object();
    buffer_clear(&dumper->text);
    field_ref_write(tween->field, &dumper->text);
    maker->failed |= dumper->text.failed;
    json_put(maker, object, "entity",
             tween->entity != 0 ? json_integer((json_int_t)tween->entity) : json_null());
    json_put(maker, object, "field",
             json_of_bytes(maker, buffer_string(&dumper->text), dumper->text.length));
    json_put(maker, object, "to",
             json_of_value(maker, field_ref_declaration(tween->field)->type, tween->to));
    json_put(maker, object, "seconds_left",
             json_of_real(maker, ticks_left / dumper->instance->ecs.clock.rate));
    return object;
}

static void write_tweens(Dumper *dumper)
{
    const World *world = &dumper->instance->ecs;
    bool opened = false;
    for (uint32_t i = 0; i < world->tweens.list.count; i++) {
        const Tween *tween = &world->tweens.list.items[i];
        if (tweens_is_live(&world->store, tween)) {
            write_json(dumper, opened ? ",\n    " : ",\n  \"tweens\": [\n    ",
                       json_of_tween(dumper, tween));
            opened = true;
        }
    }
    if (opened) {
        write_text(dumper, "\n  ]", strlen("\n  ]"));
    }
}

static void write_constants(Dumper *dumper)
{
    const Definition *definition = dumper->instance->definition;
    if (definition->constants.count == 0) {
        return;
    }
    json_t *constants = json_object();
    for (uint32_t i = 0; i < definition->constants.count; i++) {
        const Constant *constant = definition->constants.items[i];
        json_put(&dumper->maker, constants, constant->name,
                 json_of_datum(&dumper->maker, constant->value,
                               &(LinkScope){.instance = dumper->instance, .slot = RESOURCE_SLOT}));
    }
    write_json(dumper, ",\n  \"constants\": ", constants);
}

static void write_remembered(Dumper *dumper)
{
    const Remembered *remembered = dumper->instance->remembered;
    JsonMaker *maker = &dumper->maker;
    for (uint32_t i = 0; remembered && i < remembered->count; i++) {
        const RememberedScene *scene = remembered->scenes[i];
        json_t *object = json_object();
        json_put(maker, object, "scene",
                 json_of_bytes(maker, string_bytes(scene->scene), string_length(scene->scene)));
        json_put(maker, object, "set",
                 scene->set ? json_of_bytes(maker, scene->set->bytes, scene->set->length)
                            : json_null());
        write_json(dumper, i > 0 ? ",\n    " : ",\n  \"remembered\": [\n    ", object);
    }
    if (remembered) {
        write_text(dumper, "\n  ]", strlen("\n  ]"));
    }
}

static void dump(Dumper *dumper)
{
    const World *world = &dumper->instance->ecs;
    write_json(dumper, "{\n  \"tick\": ", json_integer(world->clock.tick));
    write_json(dumper,
               ",\n  \"time\": ", json_of_real(&dumper->maker, clock_seconds(&world->clock)));
    write_json(dumper, ",\n  \"seed\": ", json_integer(world->seed));
    write_json(dumper, ",\n  \"paused\": ", json_boolean(world->clock.paused));
    write_constants(dumper);
    json_t *resources = json_object();
    for (uint32_t i = 0; i < world->store.resource_count; i++) {
        put_row(dumper, resources, &world->store.resources[i], RESOURCE_SLOT);
    }
    write_json(dumper, ",\n  \"resources\": ", resources);
    write_tweens(dumper);
    write_remembered(dumper);
    const char *before = ",\n  \"entities\": [\n    ";
    BITSET_EACH (slot, &world->store.entities.alive) {
        if (dumper->write_failed || dumper->maker.failed) {
            return;
        }
        write_json(dumper, before, json_of_entity(dumper, slot));
        before = ",\n    ";
    }
    const char *end = world->store.entities.count > 0 ? "\n  ]\n}\n" : ",\n  \"entities\": []\n}\n";
    write_text(dumper, end, strlen(end));
}

tess_status tess_dump(tess_world *world, tess_writer write, void *user)
{
    tess_status status = runtime_enter(world, write != NULL, true);
    if (status != TESS_OK) {
        return status;
    }
    const Instance *instance = world->current.instance;
    Dumper dumper = {instance,
                     {&instance->ecs.store, {.memory = instance->memory}, 0, false},
                     {.memory = instance->memory},
                     write,
                     user,
                     false};
    dump(&dumper);
    if (dumper.maker.failed) {
        diag_out_of_memory(&world->diagnostics);
    } else if (dumper.write_failed) {
        diag_error(&world->diagnostics, (SourceLoc){0}, "the dump couldn't be written");
    }
    buffer_free(&dumper.maker.scratch);
    buffer_free(&dumper.text);
    return runtime_leave(world);
}
