#include "ecs/where.h"

#include "ecs/query.h"
#include "ecs/value_index.h"
#include "types/container.h"

const Type *where_sought_type(const Type *type)
{
    const Type *sought = type->kind == KIND_LIST ? type->of : type;
    return kind_is_real(sought->kind) || kind_is_container(sought->kind) ? NULL : sought;
}

static bool holds_text(const Type *type, Value held, const String *text)
{
    if (type->kind != KIND_LIST) {
        return string_compare(held.text, text) == 0;
    }
    for (uint32_t i = 0; i < held.container->count; i++) {
        if (string_compare(held.container->items[i].text, text) == 0) {
            return true;
        }
    }
    return false;
}

/* A text's key is only its hash. */
static void keep_holders_of_text(const ValueIndex *index, const String *text, EntityList *found)
{
    const Type *type = index->pool->columns[index->field].type;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < found->count; i++) {
        Entity entity = found->items[i];
        if (holds_text(type, pool_get(index->pool, entity_slot(entity), index->field), text)) {
            found->items[kept++] = entity;
        }
    }
    found->count = kept;
}

bool where_find(Store *store, FieldRef ref, Value value, const Aspect *aspect, EntityList *out)
{
    const Type *sought = where_sought_type(field_ref_declaration(ref)->type);
    ASSERT(sought && ref.schema->kind == SCHEMA_COMPONENT);
    Memory *memory = store->memory;
    ValueIndex *index = store_index(store, store_pool(store, ref.schema), ref.field);
    EntityList holders;
    if (!index || !value_index_refresh(index, memory) ||
        !value_index_find(index, memory, value_index_key(&store->entities, sought, value),
                          &holders) ||
        !ARRAY_RESERVE(memory, *out, holders.count)) {
        return false;
    }
    /* A copy, so that the loop needn't read it again after each store. */
    const Bitset hidden = store->entities.hidden;
    Entity *found = out->items;
    uint32_t count = 0;
    Entity previous = 0;
    for (uint32_t i = 0; i < holders.count; i++) {
        Entity entity = holders.items[i];
        uint32_t slot = entity_slot(entity);
        ASSERT(store_alive(store, entity));
        bool matches = aspect ? query_matches(store, *aspect, slot) : !bitset_has(&hidden, slot);
        if (matches && entity != previous) {
            found[count++] = entity;
        }
        previous = entity;
    }
    out->count = count;
    if (kind_is_text(sought->kind)) {
        keep_holders_of_text(index, value.text, out);
    }
    return true;
}
