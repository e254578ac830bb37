/* The section `tweens`, both ways. A world with none has no such section. */
#include "save/sections.h"
#include "scene/read/value.h"

static void write_tween(Emitter *emitter, const Tween *tween)
{
    const Type *type = field_ref_declaration(tween->field)->type;
    emit_map(emitter, EMIT_INLINE);
    if (tween->entity != 0) {
        emit_integer_at(emitter, "id", (int64_t)tween->entity);
    }
    buffer_clear(&emitter->scratch);
    field_ref_write(tween->field, &emitter->scratch);
    emitter->failed |= emitter->scratch.failed;
    emit_word_at(emitter, "field", buffer_string(&emitter->scratch));
    if (tween->elapsed > 0) {
        emit_word(emitter, "from");
        emit_value(emitter, type, tween->from);
    }
    emit_word(emitter, "to");
    emit_value(emitter, type, tween->to);
    emit_integer_at(emitter, "delay", tween->delay);
    emit_integer_at(emitter, "elapsed", tween->elapsed);
    emit_integer_at(emitter, "duration", tween->duration);
    emit_word_at(emitter, "ease", EASE_NAMES[tween->ease]);
    emit_bool_at(emitter, "while_paused", tween->while_paused);
    if (tween->on_done) {
        emit_word(emitter, "on_done");
        sections_write_event(emitter, tween->on_done, false);
    }
    emit_map_end(emitter);
}

void sections_write_tweens(Emitter *emitter, const Tweens *tweens)
{
    bool opened = false;
    for (uint32_t i = 0; i < tweens->list.count; i++) {
        if (!tweens_is_live(emitter->store, &tweens->list.items[i])) {
            continue;
        }
        if (!opened) {
            emitter_needs_format(emitter, 2);
            emit_word(emitter, "tweens");
            emit_list(emitter, EMIT_LINES);
            opened = true;
        }
        write_tween(emitter, &tweens->list.items[i]);
    }
    if (opened) {
        emit_list_end(emitter);
    }
}

static int64_t read_ticks(SaveReader *save, const Node *map, const char *key, int64_t least,
                          int64_t most)
{
    return save_reader_integer(save, save_reader_get(save, map, key, NODE_SCALAR), least, most);
}

static Value read_end(SaveReader *save, const Node *map, const char *key, const Type *type)
{
    Value value = {0};
    read_scalar(&save->reader, type, save_reader_get(save, map, key, NODE_SCALAR), key, &value);
    save_reader_check(save);
    return value;
}

static void read_subject(SaveReader *save, const Node *map, Tween *tween)
{
    const Node *id = node_get(map, "id");
    const Node *name = save_reader_get(save, map, "field", NODE_SCALAR);
    if (id) {
        tween->entity =
            store_entity(&save->saved->instance->ecs.store, sections_read_living(save, id));
    }
    tween->field.schema = save_reader_field_name(save, id ? SCHEMA_COMPONENT : SCHEMA_RESOURCE,
                                                 name, &tween->field.field);
    if (!tweens_can_move(field_ref_declaration(tween->field)->type)) {
        save_reader_fail(save, name->place, "a tween moves only a number or a color");
    }
}

static void read_tween(SaveReader *save, const Node *map)
{
    static const char *const keys[] = {"id",      "field",    "from", "to",           "delay",
                                       "elapsed", "duration", "ease", "while_paused", "on_done"};
    save_reader_allow_keys(save, map, false, keys, COUNT_OF(keys));
    Tween tween = {0};
    read_subject(save, map, &tween);
    const Type *type = field_ref_declaration(tween.field)->type;
    tween.delay = read_ticks(save, map, "delay", 0, LONGEST_WAIT);
    tween.duration = read_ticks(save, map, "duration", 1, 2 * LONGEST_WAIT);
    tween.elapsed = read_ticks(save, map, "elapsed", 0, tween.duration - 1);
    if (tween.elapsed > 0) {
        tween.from = read_end(save, map, "from", type);
    }
    tween.to = read_end(save, map, "to", type);
    tween.ease =
        (Ease)reader_word_among(&save->reader, save_reader_get(save, map, "ease", NODE_SCALAR),
                                "ease", EASE_NAMES, EASE_COUNT);
    tween.while_paused = save_reader_bool(save, map, "while_paused");
    save_reader_check(save);
    if (node_get(map, "on_done")) {
        tween.on_done = sections_read_event(save, node_get(map, "on_done"));
    }
    arena_require(&save->scratch,
                  tweens_start(&save->saved->instance->ecs.tweens, save->scratch.memory, tween));
}

void sections_read_tweens(SaveReader *save, const Node *list)
{
    save_reader_expect(save, list, NODE_LIST);
    for (uint32_t i = 0; i < list->count; i++) {
        read_tween(save, &list->items[i]);
    }
}
