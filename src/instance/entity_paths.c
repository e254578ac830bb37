/* From entities to their names and paths, and back. */
#include "instance/instance.h"

#include "base/hash.h"

#include <inttypes.h>

enum {
    FEW_CHILDREN = 32
};

void live_write_origin(const Live *live, uint32_t origin, Buffer *out)
{
    const Origin *place = &live->origins.items[origin];
    if (place->parent != ORIGIN_NONE) {
        live_write_origin(live, place->parent, out);
        buffer_add(out, "/");
    }
    buffer_add(out, place->name ? place->name : "");
}

const char *live_name(const Live *live, uint32_t slot)
{
    const Origin *origin = live_origin(live, slot);
    return origin->parent == ORIGIN_NONE ? NULL : origin->name;
}

void live_write_name(const Live *live, uint32_t slot, Buffer *out)
{
    const char *name = live_name(live, slot);
    buffer_add(out, name ? name : "");
    if (name && live_origin(live, slot)->numbered) {
        buffer_format(out, "#%u", live->births[slot].copy);
    }
}

/* The parent that the entity was made as a child of, while it still has one of that origin. */
static uint32_t birth_parent(const Live *live, uint32_t slot)
{
    uint32_t parent = hierarchy_kin(&live->world.store.hierarchy, slot).parent;
    uint32_t origin = live_origin(live, slot)->parent;
    return origin > ORIGIN_SCENE && parent != 0 && live->births[parent].origin == origin ? parent
                                                                                         : 0;
}

void live_write_path(const Live *live, uint32_t slot, Buffer *out)
{
    uint32_t parent = birth_parent(live, slot);
    if (parent != 0 && live_name(live, parent)) {
        live_write_path(live, parent, out);
        buffer_add(out, "/");
    }
    live_write_name(live, slot, out);
}

void live_describe(const Live *live, Entity entity, Buffer *out)
{
    uint32_t slot = entity_slot(entity);
    if (!store_alive(&live->world.store, entity)) {
        buffer_format(out, "%" PRIu64 " (destroyed)", entity);
    } else if (live_name(live, slot)) {
        live_write_path(live, slot, out);
    } else if (live_origin(live, slot)->prefab) {
        buffer_format(out, "%" PRIu64 " (%s)", entity, live_origin(live, slot)->prefab);
    } else {
        buffer_format(out, "%" PRIu64, entity);
    }
}

bool live_is_named(const Live *live, uint32_t slot, PathStep step)
{
    const char *name = live->births[slot].copy == step.copy ? live_name(live, slot) : NULL;
    return name && bytes_spell(step.name, step.length, name);
}

static uint64_t child_key(uint32_t parent, const char *name, size_t length, uint32_t copy)
{
    return hash_bytes((uint64_t)parent << 32 | copy, name, length) | 1;
}

/* Without this, children that each name a sibling would take time by the square of their number. */
static bool index_children(const Live *live, IdMap *index, uint32_t parent)
{
    uint64_t done = child_key(parent, "", 0, 0);
    const Blueprint *blueprint = live_origin(live, parent)->blueprint;
    if (!blueprint || blueprint->size <= FEW_CHILDREN || idmap_get(index, done)) {
        return blueprint && blueprint->size > FEW_CHILDREN;
    }
    CHILDREN_EACH (child, &live->world.store.hierarchy, parent) {
        const char *name = live_name(live, child);
        uint64_t key = name ? child_key(parent, name, strlen(name), live->births[child].copy) : 0;
        if (key != 0 && !idmap_get(index, key) && !idmap_put(index, live->memory, key, child)) {
            return false;
        }
    }
    return idmap_put(index, live->memory, done, parent);
}

static uint32_t find_child(const Live *live, IdMap *index, uint32_t parent, PathStep step)
{
    if (index && step.copy != 0 && index_children(live, index, parent)) {
        return idmap_get(index, child_key(parent, step.name, step.length, step.copy));
    }
    CHILDREN_EACH (child, &live->world.store.hierarchy, parent) {
        if (live_is_named(live, child, step)) {
            return child;
        }
    }
    return 0;
}

static uint32_t descend(const Live *live, IdMap *index, uint32_t slot, const char *path)
{
    while (slot != 0 && path) {
        PathStep step = path_first_step(path);
        slot = find_child(live, index, slot, step);
        path = step.rest;
    }
    return slot;
}

uint32_t live_find_child(const Live *live, uint32_t parent, const char *path)
{
    return descend(live, NULL, parent, path);
}

/* An entity kept through a switch keeps its name in a scene that doesn't declare it. */
static uint32_t find_stray(const Live *live, uint32_t origin, PathStep step)
{
    if (live->origins.items[origin].has_strays) {
        BITSET_EACH (slot, &live->world.store.entities.alive) {
            if (live->births[slot].origin == origin && live_is_named(live, slot, step)) {
                return slot;
            }
        }
    }
    return 0;
}

static uint32_t find_scene_entity(const Live *live, PathStep step)
{
    const Blueprint *scene = live->definition->scene;
    const Member *member = blueprint_find_member(scene, step.name, step.length);
    uint32_t origin =
        member ? live->origins.items[ORIGIN_SCENE].first_child + (uint32_t)(member - scene->members)
               : idmap_get(&live->orphans, hash_bytes(ORIGIN_SCENE, step.name, step.length) | 1);
    return member && step.copy <= member->count ? live_find_in_roster(live, origin, step.copy)
                                                : find_stray(live, origin, step);
}

static uint32_t find_in_scene(const Live *live, IdMap *index, const char *path)
{
    PathStep step = path_first_step(path);
    return descend(live, index, find_scene_entity(live, step), step.rest);
}

uint32_t live_find(const Live *live, const char *path)
{
    return find_in_scene(live, NULL, path);
}

/* The files decide which scope a link means, so it never comes to mean a stranger when play has
 * destroyed or moved what it meant. */
static Entity bind_link(void *context, const Link *link)
{
    const LinkScope *scope = context;
    const Live *live = scope->live;
    uint32_t slot = scope->slot;
    for (uint32_t origin = live->births[slot].origin; origin > ORIGIN_SCENE;
         origin = live->origins.items[origin].parent) {
        if (blueprint_follow(live->origins.items[origin].blueprint, link->path)) {
            return store_entity(&live->world.store, descend(live, scope->index, slot, link->path));
        }
        slot = birth_parent(live, slot);
    }
    return store_entity(&live->world.store, find_in_scene(live, scope->index, link->path));
}

const Binder *link_scope_init(LinkScope *scope, const Live *live, uint32_t slot)
{
    *scope = (LinkScope){{bind_link, scope}, live, slot, NULL};
    return &scope->binder;
}

const Binder *link_scope_init_indexed(LinkScope *scope, Live *live, uint32_t slot)
{
    *scope = (LinkScope){{bind_link, scope}, live, slot, &live->child_index};
    return &scope->binder;
}

void live_end_binding(Live *live)
{
    idmap_free(&live->child_index);
}
