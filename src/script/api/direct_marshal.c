#include "script/api/direct_marshal.h"

#include "script/api/constants.h"
#include "script/internals/objects.h"

static bool has_nodes(const LuaTable *table)
{
    for (uint32_t i = 0, count = layout_node_count(table); i < count; i++) {
        if (!direct_node_is_empty(&table->nodes[i])) {
            return true;
        }
    }
    return false;
}

static bool is_empty_from(const LuaTable *table, uint32_t first)
{
    for (uint32_t i = first, size = layout_array_size(table); i < size; i++) {
        if (!layout_is_nil(&table->array[i])) {
            return false;
        }
    }
    return true;
}

uint32_t direct_list_length(const LuaTable *table)
{
    uint32_t size = layout_array_size(table);
    uint32_t length = 0;
    while (length < size && !layout_is_nil(&table->array[length])) {
        length++;
    }
    return is_empty_from(table, length) && !has_nodes(table) &&
                   !constants_api_may_be_read_only(table)
               ? length
               : NOT_FOUND;
}

bool direct_is_keyed_table(const LuaValue *value)
{
    return value->tag == TAG_TABLE && is_empty_from(value->table, 0) &&
           !constants_api_may_be_read_only(value->table);
}

LuaTable *direct_new_list(Vm *vm, uint32_t size)
{
    LuaThread *thread = layout_thread(vm->lua);
    if (!vm->anchors.strong || object_collector_is_due(thread)) {
        return NULL;
    }
    return object_new_table(thread, &(LuaTable){.limit = size, .nodes = vm->anchors.strong->nodes});
}

bool direct_new_proxy(Vm *vm, const Type *type, Value value, const ProxyOrigin *origin,
                      LuaValue *out)
{
    if (!kind_is_container(type->kind) || object_collector_is_due(layout_thread(vm->lua))) {
        return false;
    }
    ContainerProxy *proxy = proxy_remember(vm, type_of_value(type, value), value.container, origin);
    if (!proxy) {
        return false;
    }
    direct_set(out, TAG_USERDATA, (uintptr_t)proxy_userdata(proxy));
    return true;
}

static bool number_from_lua(const LuaValue *value, const Type *type, const ConvertOptions *options,
                            Value *out)
{
    if (!direct_number_from_lua(type->kind, value, out) &&
        (value->tag != TAG_FLOAT || scalar_from_real(type->kind, value->real, out) != FIT_OK)) {
        return false;
    }
    return !options->checks_range || !(type->has_min || type->has_max) ||
           value_in_range(type, *out);
}

static bool string_from_lua(Vm *vm, const LuaValue *value, const Type *type, Value *out)
{
    switch (type->kind) {
    case KIND_STRING:
        return anchors_share_string(vm, value, &out->text);
    case KIND_PREFAB:
        return type->has_count == 0 && direct_key(&vm->prefab_keys, value)->interned &&
               anchors_share_string(vm, value, &out->text);
    case KIND_ENUM:
        out->integer =
            api_names_find_in_type(api_names_of_type(&vm->type_names, type), value->string);
        return out->integer != NOT_FOUND;
    case KIND_COLOR:
        return scalar_parse(type, value->string->bytes, layout_string_length(value), out) == FIT_OK;
    default:
        return false;
    }
}

static bool fill_list(Vm *vm, const LuaTable *table, const Type *type,
                      const ConvertOptions *options, Container *list)
{
    for (; list->count < list->capacity; list->count++) {
        if (!direct_from_lua(vm, &table->array[list->count], type->of, NULL, options,
                             &list->items[list->count])) {
            return false;
        }
    }
    return true;
}

static bool fill_map(Vm *vm, const LuaTable *table, const Type *type, const ConvertOptions *options,
                     Container *map)
{
    for (uint32_t i = 0, count = layout_node_count(table); i < count; i++) {
        const LuaNode *node = &table->nodes[i];
        LuaValue name = direct_node_key(node);
        Value item;
        if (direct_node_is_empty(node)) {
            continue;
        }
        if (name.tag != TAG_SHORT_STRING ||
            !direct_from_lua(vm, (const LuaValue *)node, type->of, NULL, options, &item)) {
            return false;
        }
        String *key;
        uint32_t at;
        container_find_key(map, name.string->bytes, name.string->short_length, &at);
        if (!anchors_share_string(vm, &name, &key) || !container_insert(map, at, key, item)) {
            string_release(key);
            value_release(type->of, item);
            return false;
        }
    }
    return true;
}

/* The record is whole to begin with. */
static bool fill_record(Vm *vm, const LuaTable *table, const Type *type,
                        const ConvertOptions *options, Container *record)
{
    const TypeNames *names = api_names_of_type(&vm->type_names, type);
    for (uint32_t i = 0, count = layout_node_count(table); i < count; i++) {
        const LuaNode *node = &table->nodes[i];
        if (direct_node_is_empty(node)) {
            continue;
        }
        uint32_t field = api_names_find_in_type(names, direct_node_key(node).string);
        if (node->key_tag != TAG_SHORT_STRING || field == NOT_FOUND) {
            return false;
        }
        const Type *field_type = type->fields[field].type;
        Value *item = &record->items[field];
        Value given;
        if (!direct_from_lua(vm, (const LuaValue *)node, field_type, item, options, &given)) {
            return false;
        }
        if (kind_owns_memory(field_type->kind)) {
            value_release(field_type, *item);
        }
        *item = given;
    }
    return true;
}

/* What the table's contents then go into. NULL to decline. */
static Container *start_container(const Vm *vm, const LuaValue *table, const Type *type,
                                  const Value *base, const ConvertOptions *options)
{
    Memory *memory = vm->config->memory;
    Value record;
    if (type->kind == KIND_LIST) {
        uint32_t length = direct_list_length(table->table);
        return length == NOT_FOUND ? NULL : container_create(memory, KIND_LIST, length);
    }
    if (!direct_is_keyed_table(table) || type->keys || type->kind == KIND_VARIANT) {
        return NULL;
    }
    if (type->kind == KIND_MAP) {
        return container_create(memory, KIND_MAP, 0);
    }
    if (base) {
        value_copy(memory, type, *base, &record);
    } else {
        value_default(memory, type, options->resolver, &record);
    }
    return record.container;
}

static bool table_from_lua(Vm *vm, const LuaValue *table, const Type *type, const Value *base,
                           const ConvertOptions *options, Value *out)
{
    Container *container = start_container(vm, table, type, base, options);
    if (!container) {
        return false;
    }
    bool filled;
    if (type->kind == KIND_RECORD) {
        filled = fill_record(vm, table->table, type, options, container);
    } else if (type->kind == KIND_LIST) {
        filled = fill_list(vm, table->table, type, options, container);
    } else {
        filled = fill_map(vm, table->table, type, options, container);
    }
    out->container = container;
    if (!filled) {
        value_release(type, *out);
    }
    return filled;
}

static bool copy_from_lua(const Vm *vm, const LuaValue *value, const Type *type,
                          const ConvertOptions *options, Value *out)
{
    const ContainerProxy *proxy = proxy_in(vm, value);
    if (!proxy || options->checks_range || !type_same_layout(proxy->type, type)) {
        return false;
    }
    return value_copy(vm->config->memory, type, (Value){.container = proxy->container}, out);
}

bool direct_from_lua(Vm *vm, const LuaValue *value, const Type *type, const Value *base,
                     const ConvertOptions *options, Value *out)
{
    TypeKind kind = type->kind;
    switch (value->tag & TAG_TYPE_MASK) {
    case LUA_TNUMBER:
        return (kind_is_real(kind) || kind_is_integer(kind)) &&
               number_from_lua(value, type, options, out);
    case LUA_TSTRING:
        return string_from_lua(vm, value, type, out);
    case LUA_TBOOLEAN:
        out->integer = value->tag == TAG_TRUE;
        return kind == KIND_BOOL;
    case LUA_TNIL:
        *out = (Value){0};
        return kind == KIND_ENTITY || kind == KIND_PREFAB;
    case LUA_TLIGHTUSERDATA:
        out->entity = direct_entity(value);
        return kind == KIND_ENTITY && out->entity != 0;
    case LUA_TTABLE:
        return kind_is_container(kind) && table_from_lua(vm, value, type, base, options, out);
    default:
        return copy_from_lua(vm, value, type, options, out);
    }
}
