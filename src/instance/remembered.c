#include "instance/remembered.h"

#include <stdlib.h>

RememberedScene *remembered_scene_create(Memory *memory)
{
    RememberedScene *scene = mem_zeroed(memory, 1, sizeof *scene);
    if (scene) {
        scene->references = 1;
    }
    return scene;
}

void remembered_scene_release(RememberedScene *scene)
{
    if (scene && --scene->references == 0) {
        string_release(scene->scene);
        string_release(scene->set);
        string_release(scene->differs);
        string_release(scene->save);
        mem_free(scene->left.items);
        mem_free(scene);
    }
}

static int compare_slots(const void *a, const void *b)
{
    return (int)entity_slot(*(const Entity *)a) - (int)entity_slot(*(const Entity *)b);
}

bool remembered_scene_lost(const RememberedScene *scene, Entity entity)
{
    return scene->left.count > 0 &&
           bsearch(&entity, scene->left.items, scene->left.count, sizeof entity, compare_slots);
}

bool remembered_scene_is_reserved(const RememberedScene *scene, const Entities *saved,
                                  const Entities *now)
{
    bool is_reserved = saved->slots.count <= now->slots.count;
    for (uint32_t i = 0; i < scene->left.count; i++) {
        is_reserved &= entities_alive(saved, scene->left.items[i]);
    }
    BITSET_EACH (slot, &saved->alive) {
        Entity entity = entities_at(saved, slot);
        is_reserved &= entities_is_away(now, entity) || remembered_scene_lost(scene, entity);
    }
    return is_reserved;
}

Remembered *remembered_retain(Remembered *remembered)
{
    if (remembered) {
        remembered->references++;
    }
    return remembered;
}

void remembered_release(Remembered *remembered)
{
    if (remembered && --remembered->references == 0) {
        for (uint32_t i = 0; i < remembered->count; i++) {
            remembered_scene_release(remembered->scenes[i]);
        }
        mem_free(remembered);
    }
}

bool remembered_change(Remembered **remembered, Memory *memory, const RememberedScene *without,
                       RememberedScene *with)
{
    Remembered *old = *remembered;
    uint32_t count = old ? old->count : 0;
    Remembered *next = mem_alloc(memory, sizeof *next + (count + 1) * sizeof(RememberedScene *));
    if (!next) {
        return false;
    }
    next->references = 1;
    next->count = 0;
    for (uint32_t i = 0; i <= count; i++) {
        RememberedScene *scene = i < count ? old->scenes[i] : with;
        if (scene && scene != without) {
            scene->references++;
            next->scenes[next->count++] = scene;
        }
    }
    remembered_release(old);
    *remembered = next->count > 0 ? next : NULL;
    if (next->count == 0) {
        mem_free(next);
    }
    return true;
}
