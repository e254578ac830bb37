/* A save's `remembered`, both ways. */
#include "save/sections.h"

static void write_text(Emitter *emitter, const char *key, const String *text)
{
    emit_word(emitter, key);
    emit_bytes(emitter, string_bytes(text), string_length(text));
}

void sections_write_remembered(Emitter *emitter, const Remembered *remembered)
{
    if (!remembered) {
        return;
    }
    emitter_needs_format(emitter, 2);
    emit_word(emitter, "remembered");
    emit_list(emitter, EMIT_LINES);
    for (uint32_t i = 0; i < remembered->count; i++) {
        const RememberedScene *scene = remembered->scenes[i];
        emit_map(emitter, EMIT_LINES);
        write_text(emitter, "scene", scene->scene);
        write_text(emitter, "set", scene->set);
        write_text(emitter, "differs", scene->differs);
        emit_word(emitter, "left");
        emit_list(emitter, EMIT_INLINE);
        for (uint32_t j = 0; j < scene->left.count; j++) {
            emit_integer(emitter, (int64_t)scene->left.items[j]);
        }
        emit_list_end(emitter);
        write_text(emitter, "save", scene->save);
        emit_map_end(emitter);
    }
    emit_list_end(emitter);
}

static void read_text(SaveReader *save, const Node *map, const char *key, String **out)
{
    const Node *node = save_reader_get(save, map, key, NODE_SCALAR);
    arena_require(&save->scratch,
                  string_create(save->scratch.memory, node->text, node->count, out));
}

static void read_left(SaveReader *save, const Node *list, EntityList *left)
{
    for (uint32_t i = 0; i < list->count; i++) {
        Entity id = save_reader_id(save, &list->items[i]);
        if (i > 0 && entity_slot(id) <= entity_slot(left->items[i - 1])) {
            save_reader_fail(save, list->items[i].place, "these are listed by slot");
        }
        arena_require(&save->scratch, ARRAY_PUSH(save->scratch.memory, *left, id));
    }
}

/* Damage must fail the restore, and not a door that the player reaches an hour later. `claimed` has
 * a mark for each slot that a scene has been found to own. */
static void check_scene(SaveReader *save, const Node *map, const RememberedScene *scene,
                        bool *claimed)
{
    const char *name = arena_format(&save->scratch, "%s:%u: save", save->source.path,
                                    node_get(map, "save")->place.line);
    SavedWorld inner;
    bool is_reserved = save_read_remembered(save->scratch.memory, scene, name, save->modules,
                                            &inner, save->reader.diagnostics) &&
                       remembered_scene_is_reserved(scene, &inner.instance->ecs.store.entities,
                                                    &save->saved->instance->ecs.store.entities);
    if (is_reserved) {
        BITSET_EACH (slot, &inner.instance->ecs.store.entities.alive) {
            if (!remembered_scene_lost(scene, slot)) {
                is_reserved &= !claimed[slot];
                claimed[slot] = true;
            }
        }
    }
    saved_world_free(&inner);
    save_reader_check(save);
    if (!is_reserved) {
        save_reader_fail(save, map->place,
                         "each entity of this scene must be in its 'left', or else 'away' for it "
                         "alone");
    }
}

void sections_read_remembered(SaveReader *save, const Node *list)
{
    static const char *const keys[] = {"scene", "set", "differs", "left", "save"};
    Instance *instance = save->saved->instance;
    bool *claimed = ARENA_NEW(&save->scratch, bool, instance->ecs.store.entities.slots.count);
    for (uint32_t i = 0; i < save_reader_expect(save, list, NODE_LIST)->count; i++) {
        const Node *map = &list->items[i];
        save_reader_allow_keys(save, map, false, keys, COUNT_OF(keys));
        RememberedScene *scene = remembered_scene_create(instance->memory);
        bool added =
            scene && remembered_change(&instance->remembered, instance->memory, NULL, scene);
        remembered_scene_release(scene);
        arena_require(&save->scratch, added);
        scene = instance->remembered->scenes[i];
        read_text(save, map, "scene", &scene->scene);
        read_text(save, map, "set", &scene->set);
        read_text(save, map, "differs", &scene->differs);
        read_text(save, map, "save", &scene->save);
        read_left(save, save_reader_get(save, map, "left", NODE_LIST), &scene->left);
        check_scene(save, map, scene, claimed);
    }
}
