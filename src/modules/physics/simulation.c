/* The order of a sync and of a step, and what the kinds of record share. */
#include "modules/physics/simulation.h"

#include <string.h>

Simulation *simulation_create(Memory *memory)
{
    Simulation *simulation = mem_zeroed(memory, 1, sizeof *simulation);
    Engine *engine = simulation ? engine_create() : NULL;
    if (!engine) {
        mem_free(simulation);
        return NULL;
    }
    simulation->engine = engine;
    return simulation;
}

static void records_free(Records *records)
{
    BITSET_EACH (slot, &records->slots) {
        records_remove(records, slot);
    }
    mem_free(records->by_slot.items);
    bitset_free(&records->slots);
}

void simulation_destroy(Simulation *simulation)
{
    if (!simulation) {
        return;
    }
    engine_destroy(simulation->engine);
    BITSET_EACH (slot, &simulation->colliders.slots) {
        const ColliderRecord *collider = records_find(&simulation->colliders, slot);
        string_release(collider->fields[COLLIDER_LAYER].text);
    }
    records_free(&simulation->bodies);
    records_free(&simulation->colliders);
    records_free(&simulation->joints);
    records_free(&simulation->forces);
    for (uint32_t i = 0; i < simulation->layer_count; i++) {
        string_release(simulation->layers[i]);
    }
    mem_free(simulation->touches.items);
    mem_free(simulation->changes.items);
    mem_free(simulation->merged.items);
    mem_free(simulation);
}

void *records_add(Physics *physics, Records *records, uint32_t slot, size_t size)
{
    Memory *memory = physics->context->memory;
    bool has_room = ARRAY_RESERVE(memory, records->by_slot, (size_t)slot + 1) &&
                    bitset_reserve(&records->slots, memory, slot);
    Entity *record = has_room ? mem_zeroed(memory, 1, size) : NULL;
    if (!record) {
        physics->out_of_memory = true;
        return NULL;
    }
    *record = store_entity(physics->pools.store, slot);
    records->by_slot.items[slot] = record;
    bitset_add(&records->slots, slot);
    return record;
}

void records_remove(Records *records, uint32_t slot)
{
    mem_free(records->by_slot.items[slot]);
    records->by_slot.items[slot] = NULL;
    bitset_remove(&records->slots, slot);
}

void physics_report(Physics *physics, const Pool *pool, uint32_t slot, const Fault *fault,
                    bool *reported)
{
    if (physics->stepping && !*reported) {
        const Schema *schema = pool->schema;
        module_report(physics->context, slot, schema, fault->field, "%s.%s %s", schema->name,
                      schema->record.fields[fault->field].name, fault->text);
        *reported = physics->failed = true;
    }
}

static void sync_settings(Physics *physics)
{
    Simulation *simulation = physics->simulation;
    Value settings[SETTING_FIELDS];
    Fault fault;
    read_fields(physics->pools.settings, RESOURCE_SLOT, settings, SETTING_LAYOUT);
    if (!settings_are_valid(settings, 0, &fault)) {
        physics_report(physics, physics->pools.settings, RESOURCE_SLOT, &fault,
                       &simulation->settings_reported);
        return;
    }
    simulation->settings_reported = false;
    if (same_values(settings, simulation->settings, SETTING_FIELDS)) {
        return;
    }
    memcpy(simulation->settings, settings, sizeof settings);
    if (settings[SETTING_SCALE].real != simulation->scale) {
        bodies_drop_all(simulation);
        simulation->scale = settings[SETTING_SCALE].real;
    }
    engine_set_gravity(simulation->engine, in_metres(simulation, settings[SETTING_GRAVITY_X].real,
                                                     settings[SETTING_GRAVITY_Y].real));
}

static SyncStamp stamp_of(const Physics *physics)
{
    const Pools *pools = &physics->pools;
    return (SyncStamp){physics->context->world->turn_number, pools->collider->count,
                       pools->collider->rows, pools->body->count, pools->body->rows};
}

void physics_sync(Physics *physics)
{
    sync_settings(physics);
    if (physics->simulation->scale > 0) {
        bodies_sync(physics);
        colliders_sync(physics);
        joints_sync(physics);
    }
    physics->synced = stamp_of(physics);
}

/* A sync looks at every body, which is too much for each query of a system that makes many. */
void physics_sync_for_query(Physics *physics)
{
    SyncStamp now = stamp_of(physics);
    if (physics->out_of_memory || memcmp(&now, &physics->synced, sizeof now) != 0) {
        physics->out_of_memory = false;
        physics_sync(physics);
    }
}

bool physics_step(void *instance, Turn *turn)
{
    Physics *physics = instance;
    physics->stepping = true;
    physics->failed = physics->out_of_memory = false;
    physics_sync(physics);
    moving_platforms_carry(physics);
    forces_apply(physics->simulation);
    if (!engine_step(physics->simulation->engine, (float)turn->dt, contacts_note, physics)) {
        physics->out_of_memory = true;
    }
    bodies_write_back(physics);
    contacts_announce(physics);
    physics->stepping = false;
    return physics->out_of_memory ? diag_out_of_memory(physics->context->diagnostics)
                                  : !physics->failed;
}
