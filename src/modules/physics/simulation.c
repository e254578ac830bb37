/* A simulation's life, and the order of a sync and of a step. */
#include "modules/physics/simulation.h"

#include "modules/physics/colliders.h"
#include "modules/physics/contacts.h"
#include "modules/physics/forces.h"
#include "modules/physics/joints.h"
#include "modules/physics/moving_platforms.h"
#include "modules/physics/terrain.h"

#include <string.h>

Simulation *simulation_create(Memory *memory)
{
    Simulation *simulation = mem_zeroed(memory, 1, sizeof *simulation);
    if (!simulation) {
        return NULL;
    }
    simulation->engine = engine_create((ParkingListener){bodies_note_parking, simulation});
    if (!simulation->engine) {
        mem_free(simulation);
        return NULL;
    }
    return simulation;
}

void simulation_destroy(Simulation *simulation)
{
    if (!simulation) {
        return;
    }
    engine_destroy(simulation->engine);
    terrain_free(simulation->terrain);
    BITSET_EACH (slot, &simulation->colliders.slots) {
        const ColliderRecord *collider = records_find(&simulation->colliders, slot);
        string_release(collider->fields[COLLIDER_LAYER].text);
    }
    records_free(&simulation->bodies);
    records_free(&simulation->colliders);
    records_free(&simulation->joints);
    records_free(&simulation->forces);
    slot_set_free(&simulation->moving);
    slot_set_free(&simulation->kinematic);
    slot_set_free(&simulation->joined);
    for (uint32_t i = 0; i < simulation->layer_count; i++) {
        string_release(simulation->layers[i]);
    }
    mem_free(simulation->contacts.items);
    mem_free(simulation->changes.items);
    mem_free(simulation->merged.items);
    mem_free(simulation->begun.items);
    mem_free(simulation);
}

void *simulation_add_record(Physics *physics, Records *records, uint32_t slot, size_t size)
{
    void *record = records_add(records, physics->context->memory,
                               store_entity(physics->pools.store, slot), size);
    physics->out_of_memory |= !record;
    return record;
}

void simulation_report(Physics *physics, const Pool *pool, uint32_t slot, const Fault *fault,
                       bool *reported)
{
    stale_look_again(&physics->stale, slot);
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
    Value settings[PHYSICS_FIELDS];
    Fault fault;
    field_layout_read(PHYSICS_LAYOUT, physics->pools.settings, RESOURCE_SLOT, settings);
    if (!check_settings(settings, 0, &fault)) {
        simulation_report(physics, physics->pools.settings, RESOURCE_SLOT, &fault,
                          &simulation->settings_reported);
        return;
    }
    simulation->settings_reported = false;
    if (fields_equal(settings, simulation->settings, PHYSICS_FIELDS)) {
        return;
    }
    memcpy(simulation->settings, settings, sizeof settings);
    if (settings[PHYSICS_PIXELS_PER_METER].real != simulation->scale) {
        bodies_drop_all(simulation);
        terrain_drop(simulation);
        physics->stale.everything = true;
        simulation->scale = settings[PHYSICS_PIXELS_PER_METER].real;
    }
    engine_set_bounce_threshold(simulation->engine, (float)settings[PHYSICS_BOUNCE_THRESHOLD].real);
    engine_set_gravity(simulation->engine,
                       simulation_metres(simulation, settings[PHYSICS_GRAVITY_X].real,
                                         settings[PHYSICS_GRAVITY_Y].real));
}

static SyncState sync_state(const Physics *physics)
{
    const Pools *pools = &physics->pools;
    return (SyncState){physics->context->world->turn_number, pools->collider->count,
                       pools->collider->rows, pools->body->count, pools->body->rows};
}

static void sync_stale(Physics *physics)
{
    bodies_sync(physics);
    colliders_sync(physics);
    joints_sync(physics);
    physics->stale.everything = physics->out_of_memory;
    physics->structure_seen = physics->pools.store->structure_version;
}

void simulation_sync(Physics *physics)
{
    sync_settings(physics);
    terrain_sync(physics);
    if (physics->simulation->scale > 0) {
        stale_collect(&physics->stale);
        sync_stale(physics);
    }
    physics->synced = sync_state(physics);
}

/* Even a sync that finds nothing is too much for each call of a system that makes many. A push
 * looks at no other body, so it needs no more than that the engine learns of arrivals in order. */
void simulation_sync_for_call(Physics *physics, uint32_t pushed)
{
    Simulation *simulation = physics->simulation;
    SyncState now = sync_state(physics);
    bool is_enough = pushed != 0 ? now.turn == physics->synced.turn
                                 : memcmp(&now, &physics->synced, sizeof now) == 0;
    if (physics->out_of_memory || !physics->stale.dirty.watching || !is_enough) {
        physics->out_of_memory = false;
        simulation_sync(physics);
    } else if (physics->structure_seen != physics->pools.store->structure_version) {
        stale_collect_arrivals(&physics->stale, &simulation->bodies, &simulation->colliders,
                               pushed);
        sync_stale(physics);
    }
}

void simulation_sync_subject(Physics *physics, uint32_t slot)
{
    uint32_t body = mount_of(&physics->pools, slot).slot;
    uint64_t serial = bodies_key(physics->simulation, body).serial;
    bodies_sync_one(physics, body);
    colliders_sync_one(physics, slot);
    /* The values may be put back before the next sync, which would then see no change. */
    stale_look_again(&physics->stale, body);
    stale_look_again(&physics->stale, slot);
    physics->stale.everything |= bodies_key(physics->simulation, body).serial != serial;
}

bool simulation_step(void *instance, Turn *turn)
{
    Physics *physics = instance;
    physics->stepping = true;
    physics->failed = physics->out_of_memory = false;
    simulation_sync(physics);
    terrain_surround_movers(physics);
    moving_platforms_carry(physics);
    forces_apply(physics->simulation);
    if (!engine_step(physics->simulation->engine, (float)turn->dt, contacts_note, physics)) {
        physics->out_of_memory = true;
    }
    bodies_write_back(physics);
    dirty_slots_ignore_writes(&physics->stale.dirty, physics->pools.position);
    contacts_announce(physics);
    physics->stepping = false;
    if (physics->out_of_memory) {
        return diag_out_of_memory(physics->context->diagnostics);
    }
    return !physics->failed;
}
