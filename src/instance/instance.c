#include "instance/instance.h"

#include "base/hash.h"

static bool create_roster(Live *live)
{
    const Blueprint *scene = live->definition->scene;
    uint32_t total = 0;
    for (uint32_t i = 0; i < scene->member_count; i++) {
        uint32_t origin = live_member_origin(live, ORIGIN_SCENE, &scene->members[i]);
        if (origin == NOT_FOUND) {
            return false;
        }
        live->origins.items[origin].roster_start = total;
        live->origins.items[origin].roster_count = scene->members[i].count;
        total += scene->members[i].count;
    }
    live->roster = mem_zeroed(live->memory, total, sizeof(uint32_t));
    return live->roster != NULL;
}

static bool identify(const void *namer, uint32_t slot, Identity *out)
{
    const Live *live = namer;
    const char *prefab = live_origin(live, slot)->prefab;
    Buffer name = {.memory = live->memory};
    live_write_name(live, slot, &name);
    bool made = !name.failed && text_create(live->memory, name.bytes, name.length, &out->name) &&
                text_create(live->memory, prefab, prefab ? strlen(prefab) : 0, &out->prefab);
    buffer_free(&name);
    return made;
}

Live *live_create(Memory *memory, const Definition *definition, const SpecList *specs)
{
    Live *live = mem_zeroed(memory, 1, sizeof *live);
    if (!live) {
        return NULL;
    }
    live->memory = memory;
    live->definition = definition;
    live->prefab_origins = mem_zeroed(memory, definition->prefabs.count, sizeof(uint32_t));
    if (!live->prefab_origins || !world_init(&live->world, memory, &definition->catalog, specs) ||
        !ARRAY_PUSH(memory, live->origins, (Origin){0}) ||
        !ARRAY_PUSH(memory, live->origins, (Origin){.blueprint = definition->scene}) ||
        !live_record_birth(live, RESOURCE_SLOT, (Birth){ORIGIN_SCENE, 1}) || !create_roster(live)) {
        live_free(live);
        return NULL;
    }
    live->world.store.identify = identify;
    live->world.store.namer = live;
    live->world.clock.rate = definition->settings.rate;
    return live;
}

static void free_names(const Origin *origin)
{
    mem_free((char *)origin->name);
    mem_free((char *)origin->prefab);
}

void live_free(Live *live)
{
    if (!live) {
        return;
    }
    for (uint32_t i = 0; i < live->origins.count; i++) {
        if (live->origins.items[i].owns_names) {
            free_names(&live->origins.items[i]);
        }
    }
    world_free(&live->world);
    mem_free(live->origins.items);
    mem_free(live->prefab_origins);
    mem_free(live->births);
    mem_free(live->roster);
    idmap_free(&live->orphans);
    idmap_free(&live->child_index);
    mem_free(live);
}

uint32_t live_prefab_origin(Live *live, const Prefab *prefab)
{
    if (live->prefab_origins[prefab->index] == 0) {
        Origin origin = {
            .name = prefab->name, .prefab = prefab->name, .blueprint = prefab->blueprint};
        if (!ARRAY_PUSH(live->memory, live->origins, origin)) {
            return NOT_FOUND;
        }
        live->prefab_origins[prefab->index] = live->origins.count - 1;
    }
    return live->prefab_origins[prefab->index];
}

uint32_t live_member_origin(Live *live, uint32_t parent, const Member *member)
{
    const Blueprint *blueprint = live->origins.items[parent].blueprint;
    if (live->origins.items[parent].first_child == 0) {
        if (!ARRAY_RESERVE(live->memory, live->origins,
                           (size_t)live->origins.count + blueprint->member_count)) {
            return NOT_FOUND;
        }
        live->origins.items[parent].first_child = live->origins.count;
        for (uint32_t i = 0; i < blueprint->member_count; i++) {
            const Member *each = &blueprint->members[i];
            live->origins.items[live->origins.count++] = (Origin){.name = each->name,
                                                                  .prefab = each->blueprint->prefab,
                                                                  .blueprint = each->blueprint,
                                                                  .parent = parent,
                                                                  .numbered = each->numbered};
        }
    }
    return live->origins.items[parent].first_child + (uint32_t)(member - blueprint->members);
}

static uint32_t orphan_origin(Live *live, uint32_t parent, const Origin *traits)
{
    uint64_t key = hash_string(parent, traits->name) | 1;
    uint32_t known = idmap_get(&live->orphans, key);
    if (known != 0) {
        /* In a save, a child may come before the parent that says what their orphan is like. */
        Origin *origin = &live->origins.items[known];
        origin->numbered |= traits->numbered;
        if (!origin->prefab && traits->prefab) {
            origin->prefab = mem_string(live->memory, traits->prefab);
        }
        return origin->prefab || !traits->prefab ? known : NOT_FOUND;
    }
    Origin orphan = {.name = mem_string(live->memory, traits->name),
                     .prefab = traits->prefab ? mem_string(live->memory, traits->prefab) : NULL,
                     .parent = parent,
                     .numbered = traits->numbered,
                     .owns_names = true};
    if (!orphan.name || (traits->prefab && !orphan.prefab) ||
        !ARRAY_PUSH(live->memory, live->origins, orphan)) {
        free_names(&orphan);
        return NOT_FOUND;
    }
    uint32_t index = live->origins.count - 1;
    return idmap_put(&live->orphans, live->memory, key, index) ? index : NOT_FOUND;
}

uint32_t live_named_origin(Live *live, uint32_t parent, const Origin *traits)
{
    size_t length = strlen(traits->name);
    const Prefab *prefab = parent == ORIGIN_NONE
                               ? definition_find_prefab(live->definition, traits->name, length)
                               : NULL;
    const Member *member =
        blueprint_find_member(live->origins.items[parent].blueprint, traits->name, length);
    return prefab   ? live_prefab_origin(live, prefab)
           : member ? live_member_origin(live, parent, member)
                    : orphan_origin(live, parent, traits);
}

uint32_t live_find_in_roster(const Live *live, uint32_t origin, uint32_t copy)
{
    const uint32_t *entry = live_roster_entry(live, origin, copy);
    uint32_t slot = entry ? *entry : 0;
    bool current = bitset_has(&live->world.store.entities.alive, slot) &&
                   live->births[slot].origin == origin && live->births[slot].copy == copy;
    return current ? slot : 0;
}
