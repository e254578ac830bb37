#include "ecs/links.h"

#include "ecs/slot_set.h"
#include "ecs/value_index.h"
#include "types/container.h"

#include <stdlib.h>

typedef struct Holder {
    uint32_t slot;
    uint32_t field;
    LinkRule rule;
    Pool *pool;
} Holder;

typedef ARRAY(Holder) HolderList;

/* The store keeps one, so that most destroys allocate nothing. */
struct Cascade {
    Store *store;
    const LinkObserver *reload; /* NULL in play. */
    SlotSet destroyed;
    EntityList unfollowed; /* Those of them whose holders are yet to be found. */
    HolderList wave;
    HolderList edits;
};

void links_rewrite(const Type *type, Value *value,
                   Entity (*rewrite)(const void *context, Entity link), const void *context)
{
    if (type->kind == KIND_ENTITY) {
        value->entity = rewrite(context, value->entity);
        return;
    }
    for (uint32_t i = 0; type->holds_entities && i < value->container->count; i++) {
        links_rewrite(type_of_item(type_of_value(type, *value), i), &value->container->items[i],
                      rewrite, context);
    }
}

static Entity keep_if_alive(const void *entities, Entity link)
{
    return entities_alive(entities, link) ? link : 0;
}

void links_clear_dead(const Entities *entities, const Type *type, Value *value)
{
    links_rewrite(type, value, keep_if_alive, entities);
}

bool links_any_dead(const Entities *entities, const Type *type, Value value)
{
    if (type->kind == KIND_ENTITY) {
        return value.entity != 0 && !entities_alive(entities, value.entity);
    }
    for (uint32_t i = 0; type->holds_entities && i < value.container->count; i++) {
        if (links_any_dead(entities, type_of_item(type_of_value(type, value), i),
                           value.container->items[i])) {
            return true;
        }
    }
    return false;
}

/* A link that was dead already, as after a switch, is no business of this cascade. */
static bool is_broken(const Cascade *cascade, Entity link)
{
    uint32_t slot = entity_slot(link);
    return slot_set_has(&cascade->destroyed, slot) &&
           entities_at(&cascade->store->entities, slot) == link;
}

static bool holds_broken(const Cascade *cascade, const Type *type, Value value)
{
    if (type->kind == KIND_ENTITY) {
        return is_broken(cascade, value.entity);
    }
    for (uint32_t i = 0; type->holds_entities && i < value.container->count; i++) {
        if (holds_broken(cascade, type_of_item(type_of_value(type, value), i),
                         value.container->items[i])) {
            return true;
        }
    }
    return false;
}

static bool remove_broken(const Cascade *cascade, const Type *type, Value value);

static void remove_broken_items(const Cascade *cascade, const Type *type, Container *container)
{
    container_sort(container);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < container->count; i++) {
        String *key = container->keys ? container->keys[i] : NULL;
        if (remove_broken(cascade, type->of, container->items[i])) {
            value_release(type->of, container->items[i]);
            string_release(key);
            continue;
        }
        if (container->keys) {
            container->keys[kept] = key;
        }
        container->items[kept++] = container->items[i];
    }
    container->count = kept;
}

/* A broken link takes its item out of the innermost list or map. True if one is in none. */
static bool remove_broken(const Cascade *cascade, const Type *type, Value value)
{
    if (!type->holds_entities) {
        return false;
    }
    if (type->kind == KIND_ENTITY) {
        return is_broken(cascade, value.entity);
    }
    if (type->kind == KIND_LIST || type->kind == KIND_MAP) {
        remove_broken_items(cascade, type, value.container);
        return false;
    }
    bool found = false;
    for (uint32_t i = 0; i < value.container->count; i++) {
        found |= remove_broken(cascade, type_of_item(type_of_value(type, value), i),
                               value.container->items[i]);
    }
    return found;
}

/* In play the edit is in place, so that scripts' views of the value show it. */
static bool edit_value(const Cascade *cascade, const Holder *holder)
{
    Store *store = cascade->store;
    const Column *column = &holder->pool->columns[holder->field];
    uint32_t row = pool_row(holder->pool, holder->slot);
    if (cascade->reload) {
        Value copy;
        if (!value_copy(store->memory, column->type, column_get(column, row), &copy)) {
            return false;
        }
        store_write(store, holder->pool, holder->field, holder->slot, row, copy);
    }
    Value *value = column_cell(column, row);
    if (holder->rule == LINK_REMOVE_ITEM) {
        remove_broken(cascade, column->type, *value);
    }
    links_clear_dead(&store->entities, column->type, value);
    store_note_write(store, holder->pool, holder->field, holder->slot, row);
    return true;
}

static bool destroy_tree(Cascade *cascade, uint32_t root)
{
    Store *store = cascade->store;
    for (uint32_t slot = root; slot != 0;
         slot = hierarchy_next_within(&store->hierarchy, root, slot)) {
        if (!slot_set_add(&cascade->destroyed, store->memory, slot) ||
            !ARRAY_PUSH(store->memory, cascade->unfollowed, store_entity(store, slot))) {
            return false;
        }
    }
    return store_destroy(store, root);
}

static bool apply_rule(Cascade *cascade, const Holder *holder)
{
    const LinkObserver *observer = cascade->reload;
    if (observer) {
        observer->observe(observer->context, (FieldRef){holder->pool->schema, holder->field});
    }
    switch (holder->rule) {
    case LINK_DESTROY:
        return destroy_tree(cascade, holder->slot);
    case LINK_REMOVE_COMPONENT:
        return store_remove(cascade->store, holder->pool, holder->slot);
    default:
        return edit_value(cascade, holder);
    }
}

/* Of one slot's rules the gravest is first, and leaves nothing for the others. */
static int compare_holders(const void *left, const void *right)
{
    const Holder *a = left;
    const Holder *b = right;
    if (a->slot != b->slot) {
        return a->slot < b->slot ? -1 : 1;
    }
    if (a->rule != b->rule) {
        return a->rule > b->rule ? -1 : 1;
    }
    if (a->pool != b->pool) {
        return a->pool < b->pool ? -1 : 1;
    }
    return (int)a->field - (int)b->field;
}

/* Empties the list. */
static bool apply_rules(Cascade *cascade, HolderList *holders)
{
    if (holders->count > 1) {
        qsort(holders->items, holders->count, sizeof(Holder), compare_holders);
    }
    for (uint32_t i = 0; i < holders->count; i++) {
        const Holder *holder = &holders->items[i];
        bool repeats = i > 0 && compare_holders(holder - 1, holder) == 0;
        if (!repeats && pool_has(holder->pool, holder->slot) && !apply_rule(cascade, holder)) {
            return false;
        }
    }
    holders->count = 0;
    return true;
}

static LinkRule rule_of(const ValueIndex *index)
{
    return index->pool->schema->record.fields[index->field].on_target_destroyed;
}

static bool is_of_links(const ValueIndex *index)
{
    return index->pool->columns[index->field].type->holds_entities;
}

/* A reload's indexes are new, and have no need to hear of a link that is only cleared. */
static bool is_followed(const Cascade *cascade, const ValueIndex *index)
{
    return is_of_links(index) && !(cascade->reload && rule_of(index) == LINK_CLEAR);
}

static bool add_holder(Cascade *cascade, const ValueIndex *index, uint32_t slot)
{
    Holder holder = {slot, index->field, rule_of(index), index->pool};
    HolderList *list = holder.rule <= LINK_REMOVE_ITEM ? &cascade->edits : &cascade->wave;
    return ARRAY_PUSH(cascade->store->memory, *list, holder);
}

static bool find_holders(Cascade *cascade, ValueIndex *index)
{
    for (uint32_t i = 0; i < cascade->unfollowed.count; i++) {
        EntityList holders;
        if (!value_index_find(index, cascade->store->memory, cascade->unfollowed.items[i],
                              &holders)) {
            return false;
        }
        for (uint32_t j = 0; j < holders.count; j++) {
            if (!add_holder(cascade, index, entity_slot(holders.items[j]))) {
                return false;
            }
        }
    }
    return true;
}

/* A cascade makes no link, so the indexes that it began with serve to its end. */
static bool refresh_indexes(const Cascade *cascade)
{
    const Store *store = cascade->store;
    for (uint32_t i = 0; i < store->indexes.count; i++) {
        ValueIndex *index = store->indexes.items[i];
        if (is_followed(cascade, index) && !value_index_refresh(index, store->memory)) {
            return false;
        }
    }
    return true;
}

static bool follow(Cascade *cascade)
{
    const Store *store = cascade->store;
    while (cascade->unfollowed.count > 0 || cascade->wave.count > 0) {
        for (uint32_t i = 0; i < store->indexes.count; i++) {
            ValueIndex *index = store->indexes.items[i];
            if (is_followed(cascade, index) && !find_holders(cascade, index)) {
                return false;
            }
        }
        cascade->unfollowed.count = 0;
        if (!apply_rules(cascade, &cascade->wave)) {
            return false;
        }
    }
    return apply_rules(cascade, &cascade->edits);
}

static Cascade *begin_cascade(Store *store, const LinkObserver *reload)
{
    if (!store->cascade) {
        store->cascade = mem_zeroed(store->memory, 1, sizeof(Cascade));
    }
    Cascade *cascade = store->cascade;
    if (cascade) {
        cascade->store = store;
        cascade->reload = reload;
        cascade->unfollowed.count = cascade->wave.count = cascade->edits.count = 0;
        slot_set_clear(&cascade->destroyed);
    }
    return cascade;
}

/* After a cascade broke off, any link may have died unnoticed. */
static void suspect_all_links(const Store *store)
{
    for (uint32_t i = 0; i < store->indexes.count; i++) {
        ValueIndex *index = store->indexes.items[i];
        if (is_of_links(index)) {
            value_index_clear(index);
            column_note_rows(&index->pool->columns[index->field], 0, index->pool->rows);
        }
    }
}

bool links_destroy_and_follow(Store *store, uint32_t slot)
{
    Cascade *cascade = begin_cascade(store, NULL);
    if (!cascade || !refresh_indexes(cascade)) {
        return false;
    }
    if (!destroy_tree(cascade, slot) || !follow(cascade)) {
        suspect_all_links(store);
        store->cascade_broke_off = true;
        return false;
    }
    return true;
}

static bool list_destroyed_since(Cascade *cascade, const Store *old)
{
    const Store *store = cascade->store;
    for (uint32_t i = 0; i < old->entities.alive.word_count; i++) {
        uint64_t gone = old->entities.alive.words[i] & ~bitset_word(&store->entities.alive, i);
        for (; gone != 0; gone &= gone - 1) {
            if (!slot_set_add(&cascade->destroyed, store->memory, i * 64 + ctz64(gone))) {
                return false;
            }
        }
    }
    return true;
}

/* An index that is built after the fact doesn't know whom a dead link named. */
static bool scan_for_holders(Cascade *cascade, const ValueIndex *index)
{
    const Type *type = index->pool->columns[index->field].type;
    BITSET_EACH (slot, &index->pool->present) {
        if (holds_broken(cascade, type, pool_get(index->pool, slot, index->field)) &&
            !add_holder(cascade, index, slot)) {
            return false;
        }
    }
    return true;
}

static bool unshare_pools(Pool *pools, uint32_t count, Memory *memory)
{
    for (uint32_t i = 0; i < count; i++) {
        if (!pool_unshare(&pools[i], memory)) {
            return false;
        }
    }
    return true;
}

bool links_follow_since(Store *store, const Store *old, LinkObserver observer)
{
    if (!store->follows_links) {
        return true;
    }
    Cascade *cascade = begin_cascade(store, &observer);
    if (!cascade || !list_destroyed_since(cascade, old)) {
        return false;
    }
    for (uint32_t i = 0; cascade->destroyed.count > 0 && i < store->indexes.count; i++) {
        const ValueIndex *index = store->indexes.items[i];
        if (is_followed(cascade, index) && !scan_for_holders(cascade, index)) {
            return false;
        }
    }
    if (cascade->wave.count == 0 && cascade->edits.count == 0) {
        return true;
    }
    if (!unshare_pools(store->components, store->component_count, store->memory) ||
        !unshare_pools(store->resources, store->resource_count, store->memory) ||
        !refresh_indexes(cascade)) {
        return false;
    }
    return follow(cascade);
}

void links_free(Store *store)
{
    Cascade *cascade = store->cascade;
    if (cascade) {
        slot_set_free(&cascade->destroyed);
        mem_free(cascade->unfollowed.items);
        mem_free(cascade->wave.items);
        mem_free(cascade->edits.items);
        mem_free(cascade);
    }
}
