/* Going back to a remembered scene is two reloads under the one definition. An ordinary switch
 * converts what is kept, and a restore brings the scene up to date. The kept entities are then
 * copied from the first world to the second, under the ids that they have always had.
 *
 * The save still holds those that left. One that comes back is changed in place, so its systems see
 * only the net change. Any other is destroyed, and `removed` hears of that. */
#include "ecs/enabled.h"
#include "instance/derive.h"
#include "instance/origins.h"
#include "reload/reload.h"

#include <string.h>

typedef struct Resumption {
    const Instance *current;
    const KeepSet *keep;
    const RememberedScene *scene;
    const Instance *switched;
    const Store *from; /* That one's. */
    Instance *resumed;
    Store *to;
} Resumption;

/* The switch has also made the scene afresh, and none of that is wanted. */
static bool is_kept(const Resumption *work, Entity entity)
{
    return store_alive(work->from, entity) && store_alive(&work->current->ecs.store, entity);
}

/* Gives an empty slot what has become of it since the scene was left. A kept entity's is held. */
static bool update_slot(const Resumption *work, Entities *entities, uint32_t slot)
{
    Entity id = entities_at(&work->from->entities, slot);
    bool is_held = is_kept(work, id) || entities_is_away(&work->from->entities, id);
    return entities_assign(entities, work->from->memory, id, is_held ? SLOT_AWAY : SLOT_FREE);
}

/* So that what an edit spawns takes no id that is in use elsewhere. */
static bool update_empty_slots(const Resumption *work, Entities *entities)
{
    for (uint32_t slot = 1; slot < work->from->entities.slots.count; slot++) {
        if (!bitset_has(&entities->alive, slot) && !update_slot(work, entities, slot)) {
            return false;
        }
    }
    return true;
}

static bool unshare_pools(Store *store)
{
    bool done = true;
    for (uint32_t i = 0; done && i < store->component_count; i++) {
        done = pool_unshare(&store->components[i], store->memory);
    }
    for (uint32_t i = 0; done && i < store->resource_count; i++) {
        done = pool_unshare(&store->resources[i], store->memory);
    }
    return done;
}

static bool destroy_children(Store *store, uint32_t slot)
{
    for (uint32_t child; (child = hierarchy_node(&store->hierarchy, slot).first_child) != 0;) {
        if (!store_destroy(store, child)) {
            return false;
        }
    }
    return true;
}

/* Leaves those that come back with no parents and no children. */
static bool part_with_leavers(const Resumption *work)
{
    const EntityList *left = &work->scene->left;
    bool done = true;
    for (uint32_t i = 0; done && i < left->count; i++) {
        if (store_alive(work->to, left->items[i])) {
            done = enabled_set_parent(work->to, entity_slot(left->items[i]), 0);
        }
    }
    for (uint32_t i = 0; done && i < left->count; i++) {
        uint32_t slot = entity_slot(left->items[i]);
        if (store_alive(work->to, left->items[i])) {
            done = is_kept(work, left->items[i]) ? destroy_children(work->to, slot)
                                                 : store_destroy(work->to, slot);
        }
        if (done && !bitset_has(&work->to->entities.alive, slot)) {
            done = update_slot(work, &work->to->entities, slot);
        }
    }
    return done;
}

/* NOT_FOUND when memory ran out. */
static uint32_t find_origin(const Resumption *work, uint32_t origin)
{
    if (origin <= ORIGIN_SCENE) {
        return origin;
    }
    const Origin *place = &work->switched->origins.items[origin];
    uint32_t parent = find_origin(work, place->parent);
    return parent == NOT_FOUND ? NOT_FOUND : origin_for_name(work->resumed, parent, place);
}

static bool copy_mark(Memory *memory, Bitset *to, const Bitset *from, uint32_t slot)
{
    bitset_remove(to, slot);
    if (!bitset_has(from, slot)) {
        return true;
    }
    if (!bitset_reserve(to, memory, slot)) {
        return false;
    }
    bitset_add(to, slot);
    return true;
}

/* As in any switch, a kept entity replaces its namesake. */
static bool copy_identity(const Resumption *work, uint32_t slot)
{
    Memory *memory = work->to->memory;
    Entities *entities = &work->to->entities;
    const Entities *from = &work->from->entities;
    SpawnRecord spawned = work->switched->spawn_records[slot];
    spawned.origin = find_origin(work, spawned.origin);
    if (spawned.origin == NOT_FOUND) {
        return false;
    }
    bool is_named = instance_origin(work->switched, slot)->parent == ORIGIN_SCENE &&
                    !instance_is_clone(work->switched, slot);
    uint32_t namesake =
        is_named ? instance_find_named(work->resumed, spawned.origin, spawned.copy) : 0;
    if (namesake != 0 && namesake != slot && !store_destroy(work->to, namesake)) {
        return false;
    }
    if (!bitset_has(&entities->alive, slot) &&
        !entities_assign(entities, memory, entities_at(from, slot), SLOT_ALIVE)) {
        return false;
    }
    Derivation *derivation = instance_derivation(work->switched, slot);
    return copy_mark(memory, &entities->clones, &from->clones, slot) &&
           copy_mark(memory, &entities->owns_enabled, &from->owns_enabled, slot) &&
           instance_record_spawn(work->resumed, slot, spawned) &&
           (!derivation || derive_set(work->resumed, slot, derivation_retain(derivation))) &&
           enabled_set(work->to, slot, !bitset_has(&from->disabled, slot));
}

static bool copy_row(Store *store, Pool *pool, const Pool *from, uint32_t slot)
{
    if (!pool_has(from, slot)) {
        return !pool_has(pool, slot) || store_remove(store, pool, slot);
    }
    if (!pool_has(pool, slot) &&
        store_add_from(store, pool, slot, pool->schema->defaults, NULL) == NOT_FOUND) {
        return false;
    }
    uint32_t row = pool_row(pool, slot);
    for (uint32_t i = 0; i < pool->column_count; i++) {
        Value value;
        if (!value_copy(store->memory, pool->columns[i].type, pool_get(from, slot, i), &value)) {
            return false;
        }
        store_write(store, pool, i, slot, row, value);
        pool_field_flags(pool, row)[i] = pool_field_flags(from, pool_row(from, slot))[i];
    }
    return copy_mark(store->memory, &pool->added, &from->added, slot);
}

static bool copy_entity(const Resumption *work, uint32_t slot)
{
    bool done = copy_identity(work, slot);
    for (uint32_t i = 0; done && i < work->to->component_count; i++) {
        done = copy_row(work->to, &work->to->components[i], &work->from->components[i], slot);
    }
    return done;
}

static bool copy_entities(const Resumption *work)
{
    const Store *from = work->from;
    BITSET_EACH (slot, &from->entities.alive) {
        if (is_kept(work, store_entity(from, slot)) && !copy_entity(work, slot)) {
            return false;
        }
    }
    BITSET_EACH (slot, &from->entities.alive) {
        CHILDREN_EACH (child, &from->hierarchy, slot) {
            if (is_kept(work, store_entity(from, child)) &&
                !enabled_set_parent(work->to, child, slot)) {
                return false;
            }
        }
    }
    return true;
}

static bool keeps_resource(const Resumption *work, const Schema *schema)
{
    const Catalog *old = &work->current->definition->catalog;
    const Schema *found = catalog_find(old, SCHEMA_RESOURCE, schema->name, strlen(schema->name));
    for (uint32_t i = 0; !found && i < schema->was.count; i++) {
        found =
            catalog_find(old, SCHEMA_RESOURCE, schema->was.names[i], strlen(schema->was.names[i]));
    }
    return found && bitset_has(&work->keep->resources, found->index);
}

static bool copy_resources(const Resumption *work)
{
    bool done = true;
    for (uint32_t i = 0; done && i < work->to->resource_count; i++) {
        Pool *pool = &work->to->resources[i];
        if (keeps_resource(work, pool->schema)) {
            done = copy_row(work->to, pool, &work->from->resources[i], RESOURCE_SLOT);
        }
    }
    return done;
}

static bool copy_tweens(const Resumption *work)
{
    Tweens *tweens = &work->resumed->ecs.tweens;
    for (uint32_t i = 0; i < tweens->list.count; i++) {
        const Tween *stale = &tweens->list.items[i];
        if (stale->field.schema &&
            (stale->entity != 0 ? is_kept(work, stale->entity)
                                : keeps_resource(work, stale->field.schema))) {
            tweens_cancel(tweens, stale->entity, stale->field);
        }
    }
    const Tweens *kept = &work->switched->ecs.tweens;
    for (uint32_t i = 0; i < kept->list.count; i++) {
        Tween tween = kept->list.items[i];
        if (tween.on_done) {
            tween.on_done->references++;
        }
        if (!tweens_start(tweens, work->to->memory, tween)) {
            return false;
        }
    }
    return true;
}

static Instance *resume(Resumption *work, const ReloadRequest *request, Instance *saved,
                        Diagnostics *diagnostics)
{
    ASSERT(remembered_scene_is_reserved(work->scene, &saved->ecs.store.entities,
                                        &work->from->entities));
    if (!update_empty_slots(work, &saved->ecs.store.entities)) {
        diag_out_of_memory(diagnostics);
        return NULL;
    }
    ReloadRequest restore = *request;
    restore.old = saved;
    restore.keep = NULL;
    restore.reason = REASON_RESTORE;
    work->resumed = reload_apply(saved->memory, &restore, diagnostics);
    if (!work->resumed) {
        return NULL;
    }
    work->to = &work->resumed->ecs.store;
    if (!unshare_pools(work->to) || !part_with_leavers(work) || !copy_entities(work) ||
        !copy_resources(work) || !copy_tweens(work)) {
        instance_free(work->resumed);
        diag_out_of_memory(diagnostics);
        return NULL;
    }
    store_end_tick(work->to);
    return work->resumed;
}

Instance *reload_resume(Memory *memory, const ReloadRequest *request, const RememberedScene *scene,
                        Instance *saved, Diagnostics *diagnostics)
{
    ASSERT(request->old && request->keep);
    Instance *switched = reload_apply(memory, request, diagnostics);
    if (!switched) {
        return NULL;
    }
    Resumption work = {.current = request->old,
                       .keep = request->keep,
                       .scene = scene,
                       .switched = switched,
                       .from = &switched->ecs.store};
    Instance *resumed = resume(&work, request, saved, diagnostics);
    instance_free(switched);
    return resumed;
}
