#include "ecs/tweens.h"

#include "ecs/enabled.h"

const char *const EASE_NAMES[EASE_COUNT] = {"linear", "in", "out", "in_out"};

bool tweens_can_move(const Type *type)
{
    return kind_is_integer(type->kind) || kind_is_real(type->kind) || type->kind == KIND_COLOR;
}

bool tweens_is_live(const Store *store, const Tween *tween)
{
    return tween->field.schema && (tween->entity == 0 || store_alive(store, tween->entity));
}

/* A slot's later entity has the keys of its earlier one, whose tweens are over by then. */
static uint64_t key_of(Entity entity, FieldRef field)
{
    enum {
        SCHEMA_BITS = 20
    };
    ASSERT(field.schema->index < 1U << SCHEMA_BITS);
    return (((uint64_t)field.field + 1) << SCHEMA_BITS | field.schema->index) << SLOT_BITS |
           entity_slot(entity);
}

static void release_event(Tween *tween)
{
    if (tween->on_done) {
        event_release(tween->on_done);
        tween->on_done = NULL;
    }
}

static void end(Tweens *tweens, Tween *tween)
{
    idmap_remove(&tweens->positions, key_of(tween->entity, tween->field));
    release_event(tween);
    tween->field.schema = NULL;
}

const Tween *tweens_find(const Tweens *tweens, Entity entity, FieldRef field)
{
    uint32_t position = idmap_get(&tweens->positions, key_of(entity, field));
    if (position == 0 || tweens->list.items[position - 1].entity != entity) {
        return NULL;
    }
    return &tweens->list.items[position - 1];
}

void tweens_cancel(Tweens *tweens, Entity entity, FieldRef field)
{
    uint32_t position = idmap_get(&tweens->positions, key_of(entity, field));
    if (position != 0) {
        end(tweens, &tweens->list.items[position - 1]);
    }
}

bool tweens_start(Tweens *tweens, Memory *memory, Tween tween)
{
    ASSERT(tweens_can_move(field_ref_declaration(tween.field)->type));
    ASSERT(tween.delay >= 0 && tween.elapsed >= 0 && tween.elapsed < tween.duration);
    tweens_cancel(tweens, tween.entity, tween.field);
    uint32_t position = tweens->list.count + 1;
    if (!ARRAY_RESERVE(memory, tweens->list, position) ||
        !idmap_put(&tweens->positions, memory, key_of(tween.entity, tween.field), position)) {
        release_event(&tween);
        return false;
    }
    tweens->list.items[tweens->list.count++] = tween;
    return true;
}

static double eased(Ease ease, double time)
{
    double left = 1 - time;
    switch (ease) {
    case EASE_IN:
        return time * time;
    case EASE_OUT:
        return 1 - left * left;
    case EASE_IN_OUT:
        return time < 0.5 ? 2 * time * time : 1 - 2 * left * left;
    default:
        return time;
    }
}

/* Through the distance as an unsigned number, which can't overflow. */
static int64_t integer_between(int64_t from, int64_t to, double share)
{
    uint64_t distance = to > from ? (uint64_t)to - (uint64_t)from : (uint64_t)from - (uint64_t)to;
    double rounded = round((double)distance * share);
    uint64_t covered = rounded < (double)distance ? (uint64_t)rounded : distance;
    return (int64_t)(to > from ? (uint64_t)from + covered : (uint64_t)from - covered);
}

static Value value_between(TypeKind kind, Value from, Value to, double share)
{
    if (kind_is_integer(kind)) {
        return (Value){.integer = integer_between(from.integer, to.integer, share)};
    }
    if (kind_is_real(kind)) {
        return (Value){.real = scalar_canonical_real(from.real + (to.real - from.real) * share)};
    }
    Value color = {0};
    for (int shift = 0; shift < 32; shift += 8) {
        color.integer |=
            integer_between(from.integer >> shift & 0xff, to.integer >> shift & 0xff, share)
            << shift;
    }
    return color;
}

/* True at its last step, which is left uncounted. */
static bool step(Tween *tween, Store *store, const Pool *pool)
{
    uint32_t slot = entity_slot(tween->entity);
    uint32_t row = pool_row(pool, slot);
    const Column *column = &pool->columns[tween->field.field];
    if (tween->elapsed + 1 == tween->duration) {
        store_write(store, pool, tween->field.field, slot, row, tween->to);
        return true;
    }
    if (tween->elapsed++ == 0) {
        tween->from = column_get(column, row);
    }
    double share = eased(tween->ease, (double)tween->elapsed / (double)tween->duration);
    store_write(store, pool, tween->field.field, slot, row,
                value_between(column->kind, tween->from, tween->to, share));
    return false;
}

static void sweep(Tweens *tweens)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tweens->list.count; i++) {
        const Tween *tween = &tweens->list.items[i];
        if (!tween->field.schema) {
            continue;
        }
        if (kept != i) {
            idmap_replace(&tweens->positions, key_of(tween->entity, tween->field), kept + 1);
            tweens->list.items[kept] = *tween;
        }
        kept++;
    }
    tweens->list.count = kept;
}

bool tweens_advance(Tweens *tweens, Store *store, bool paused, TweenSender send, void *context)
{
    bool sent_all = true;
    for (uint32_t i = 0; i < tweens->list.count; i++) {
        Tween *tween = &tweens->list.items[i];
        if (!tween->field.schema) {
            continue;
        }
        const Pool *pool = store_pool(store, tween->field.schema);
        uint32_t slot = entity_slot(tween->entity);
        if (!tweens_is_live(store, tween) || !pool_has(pool, slot)) {
            end(tweens, tween);
        } else if ((paused && !tween->while_paused) || enabled_is_hidden(store, slot)) {
            continue;
        } else if (tween->delay > 0) {
            tween->delay--;
        } else if (step(tween, store, pool)) {
            if (!tween->on_done || send(context, tween->on_done)) {
                end(tweens, tween);
            } else {
                sent_all = false;
            }
        }
    }
    /* A sweep moves every later tween, so it waits until half of the list is over. */
    if (tweens->positions.count <= tweens->list.count / 2) {
        sweep(tweens);
    }
    return sent_all;
}

void tweens_free(Tweens *tweens)
{
    for (uint32_t i = 0; i < tweens->list.count; i++) {
        release_event(&tweens->list.items[i]);
    }
    mem_free(tweens->list.items);
    idmap_free(&tweens->positions);
    *tweens = (Tweens){0};
}
