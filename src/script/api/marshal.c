/* Values between the world and Lua. Converting one from Lua uses raw access only, which runs no
 * script and raises no error, so a half-made value is never lost. */
#include "script/api/marshal.h"

#include "instance/link_scope.h"
#include "scene/check_name.h"
#include "script/api/constants.h"
#include "script/api/handles.h"
#include "script/api/proxies.h"
#include "script/arguments.h"
#include "script/errors.h"
#include "script/vm.h"
#include "types/explain.h"
#include "types/scalar.h"

#include <stdlib.h>
#include <string.h>

void marshal_push_string(lua_State *lua, String *text)
{
    Vm *vm = vm_of(lua);
    LuaThread *thread = layout_thread(lua);
    bool is_remembered = vm->anchors.strong && text;
    if (is_remembered && text->interned) {
        layout_copy(thread->top++,
                    &(LuaValue){.string = (LuaString *)text->interned, .tag = TAG_SHORT_STRING});
        return;
    }
    lua_pushlstring(lua, string_bytes(text), string_length(text));
    if (is_remembered && thread->top[-1].tag == TAG_SHORT_STRING) {
        anchors_add_string(vm, text, thread->top[-1].string);
    }
}

static const LuaValue *cell_at(const Vm *vm, int index)
{
    const LuaThread *thread = layout_thread(vm->lua);
    return index > 0 ? thread->call->function + index : thread->top + index;
}

bool marshal_share_string(Vm *vm, int index, String **out)
{
    if (vm->knows_layout) {
        return anchors_share_string(vm, cell_at(vm, index), out);
    }
    size_t length;
    const char *bytes = lua_tolstring(vm->lua, index, &length);
    return string_create(vm->config->memory, bytes, length, out);
}

void marshal_to_lua(lua_State *lua, const Type *type, Value value, const ProxyOrigin *origin)
{
    char scratch[SCALAR_TEXT_SIZE];
    size_t length;
    if (kind_is_real(type->kind)) {
        lua_pushnumber(lua, value.real);
    } else if (kind_is_integer(type->kind)) {
        lua_pushinteger(lua, value.integer);
    } else if (type->kind == KIND_BOOL) {
        lua_pushboolean(lua, value.integer != 0);
    } else if (type->kind == KIND_ENTITY) {
        handle_push_entity(lua, store_alive(vm_of(lua)->store, value.entity) ? value.entity : 0);
    } else if (value_is_nil_variant(type, value) || (type->kind == KIND_PREFAB && !value.text)) {
        lua_pushnil(lua);
    } else if (kind_is_container(type->kind)) {
        proxy_push(lua, type_of_value(type, value), value.container, origin);
    } else if (kind_is_text(type->kind)) {
        marshal_push_string(lua, value.text);
    } else {
        const char *text = scalar_format(type, value, scratch, &length);
        lua_pushlstring(lua, text, length);
    }
}

static bool fail_mismatch(Vm *vm, int index, const Type *type, const FieldPath *field_path)
{
    Buffer *message = error_message(vm);
    field_path_write(field_path, message);
    buffer_format(message, " takes %s, not ",
                  type->kind == KIND_RECORD ? "a table of fields" : explain_kind(type->kind));
    argument_describe(vm->lua, index, message);
    if (type->kind == KIND_RECORD && type->count == 0) {
        buffer_add(message, "; it has no fields, so write {}");
    } else if (type->kind == KIND_VARIANT) {
        buffer_format(message, "; write a table such as {kind = \"%s\"}", type->fields[0].name);
    }
    return false;
}

static bool check_range(Vm *vm, const Type *type, const ConvertOptions *options,
                        const FieldPath *field_path, Value value)
{
    if (options->checks_range && !value_in_range(type, value)) {
        explain_out_of_range(type, field_path, value, error_message(vm));
        return false;
    }
    return true;
}

static bool number_from_lua(Vm *vm, int index, const Type *type, const ConvertOptions *options,
                            const FieldPath *field_path, Value *out)
{
    lua_State *lua = vm->lua;
    Fit fit = lua_isinteger(lua, index)
                  ? scalar_from_integer(type->kind, lua_tointeger(lua, index), out)
                  : scalar_from_real(type->kind, lua_tonumber(lua, index), out);
    if (fit == FIT_OK) {
        return check_range(vm, type, options, field_path, *out);
    }
    Buffer *message = error_message(vm);
    field_path_write(field_path, message);
    buffer_format(message, " is an %s, %s ", KIND_NAMES[type->kind],
                  fit == FIT_NOT_WHOLE ? "so it takes a whole number, not" : "which can't hold");
    argument_describe(lua, index, message);
    if (fit == FIT_NOT_WHOLE) {
        buffer_add(message, "; round it with math.floor or //, or make the field a float");
    }
    return false;
}

static bool fail_unknown_name(Vm *vm, const NameCheck *name, const FieldPath *field_path)
{
    Buffer *message = error_message(vm);
    if (name->type->kind == KIND_PREFAB) {
        field_path_write(field_path, message);
        buffer_add(message, ": ");
    }
    check_name_explain(name, field_path, message);
    check_name_suggest_file(name, message);
    return false;
}

static bool string_from_lua(Vm *vm, int index, const Type *type, const FieldPath *field_path,
                            Value *out)
{
    size_t length;
    const char *text = lua_tolstring(vm->lua, index, &length);
    if (type->kind == KIND_COLOR && scalar_parse(type, text, length, out) == FIT_OK) {
        return true;
    }
    if (type->kind == KIND_COLOR || (type->kind == KIND_ASSET && strlen(text) != length)) {
        return fail_mismatch(vm, index, type, field_path);
    }
    NameCheck name = {vm->definition, type, text, length, NULL};
    NameStatus status = check_name(&name, out);
    if (status == NAME_UNKNOWN) {
        return fail_unknown_name(vm, &name, field_path);
    }
    if (status == NAME_OUT_OF_MEMORY ||
        (kind_is_text(type->kind) && !marshal_share_string(vm, index, &out->text))) {
        return error_fail_out_of_memory(vm);
    }
    return true;
}

bool marshal_check_key(Vm *vm, int index, const Type *type, const FieldPath *field_path)
{
    if (!type->keys) {
        return true;
    }
    NameCheck name = {.definition = vm->definition, .type = type->keys};
    name.text = lua_tolstring(vm->lua, index, &name.length);
    if (check_name(&name, NULL) == NAME_FOUND) {
        return true;
    }
    check_name_explain_key(&name, field_path, error_message(vm));
    return false;
}

static bool discard(const Type *type, Value *value)
{
    value_release(type, *value);
    *value = (Value){0};
    return false;
}

static bool fail_keys(Vm *vm, const FieldPath *field_path, const char *expected)
{
    field_path_write(field_path, error_message(vm));
    buffer_format(&vm->message, " takes %s, and this table has the key ", expected);
    argument_describe(vm->lua, -2, &vm->message);
    lua_pop(vm->lua, 2);
    return false;
}

static bool list_from_lua(Vm *vm, int index, const Type *type, const ConvertOptions *options,
                          const FieldPath *field_path, Value *out)
{
    lua_State *lua = vm->lua;
    lua_Unsigned count = lua_rawlen(lua, index);
    lua_Unsigned present = 0;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1), present++) {
        if (!lua_isinteger(lua, -2) || (lua_Unsigned)lua_tointeger(lua, -2) - 1 >= count) {
            return fail_keys(vm, field_path, "a list with no gaps");
        }
    }
    if (present != count) {
        field_path_write(field_path, error_message(vm));
        buffer_add(&vm->message, " takes a list with no gaps, and this table has a nil in it");
        return false;
    }
    Container *list = out->container =
        container_create(vm->config->memory, KIND_LIST, (uint32_t)count);
    if (!list) {
        return error_fail_out_of_memory(vm);
    }
    for (; list->count < count; list->count++) {
        lua_rawgeti(lua, index, list->count + 1);
        bool converted = marshal_from_lua(vm, -1, type->of, NULL, options,
                                          &(FieldPath){field_path, NULL, list->count + 1},
                                          &list->items[list->count]);
        lua_pop(lua, 1);
        if (!converted) {
            return discard(type, out);
        }
    }
    return true;
}

/* Takes the key and the value that lua_next has pushed. */
static bool entry_from_lua(Vm *vm, const Type *type, const ConvertOptions *options,
                           const FieldPath *field_path, Container *map)
{
    size_t length;
    const char *name = lua_tolstring(vm->lua, -2, &length);
    Value item;
    if (!marshal_check_key(vm, -2, type, field_path) ||
        !marshal_from_lua(vm, -1, type->of, NULL, options, &(FieldPath){field_path, name, 0},
                          &item)) {
        return false;
    }
    String *key;
    uint32_t at;
    container_find_key(map, name, length, &at);
    if (!marshal_share_string(vm, -2, &key) || !container_insert(map, at, key, item)) {
        string_release(key);
        value_release(type->of, item);
        return error_fail_out_of_memory(vm);
    }
    return true;
}

static bool map_from_lua(Vm *vm, int index, const Type *type, const ConvertOptions *options,
                         const FieldPath *field_path, Value *out)
{
    lua_State *lua = vm->lua;
    out->container = container_create(vm->config->memory, KIND_MAP, 0);
    if (!out->container) {
        return error_fail_out_of_memory(vm);
    }
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING) {
            fail_keys(vm, field_path, "a map with string keys");
            return discard(type, out);
        }
        if (!entry_from_lua(vm, type, options, field_path, out->container)) {
            lua_pop(lua, 2);
            return discard(type, out);
        }
    }
    return true;
}

/* Pushes what the table gives for each field in turn, or nil. Going by the fields and not by Lua's
 * order of keys makes the first error the same in every run. */
static bool spread_fields(Vm *vm, int index, const Type *record, const FieldPath *field_path)
{
    lua_State *lua = vm->lua;
    int base = lua_gettop(lua);
    const char *unknown = NULL;
    if (record->count > INT16_MAX || !lua_checkstack(lua, (int)record->count + LUA_MINSTACK)) {
        return error_fail_out_of_memory(vm);
    }
    lua_settop(lua, base + (int)record->count);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) != LUA_TSTRING) {
            return fail_keys(vm, field_path, "its fields by name");
        }
        size_t length;
        const char *name = lua_tolstring(lua, -2, &length);
        uint32_t field = type_find_field(record, name, length);
        if (field != NOT_FOUND) {
            lua_copy(lua, -1, base + 1 + (int)field);
        } else if (!unknown || strcmp(name, unknown) < 0) {
            unknown = name;
        }
    }
    if (unknown) {
        explain_unknown_field(record, field_path, unknown, error_message(vm));
    }
    return !unknown;
}

/* From the fields that spread_fields has pushed, the first of them at `first`. */
static bool fill_record(Vm *vm, int first, const Type *type, const Value *base,
                        const ConvertOptions *options, const FieldPath *field_path, Value *out)
{
    bool made;
    if (base) {
        made = value_copy(vm->config->memory, type, *base, out);
    } else {
        made = value_default(vm->config->memory, type, options->resolver, out);
    }
    if (!made) {
        return error_fail_out_of_memory(vm);
    }
    for (uint32_t i = 0; i < type->count; i++) {
        const Field *field = &type->fields[i];
        Value *item = &out->container->items[i];
        Value given;
        if (lua_isnil(vm->lua, first + (int)i)) {
            continue;
        }
        if (!marshal_from_lua(vm, first + (int)i, field->type, item, options,
                              &(FieldPath){field_path, field->name, 0}, &given)) {
            return false;
        }
        value_release(field->type, *item);
        *item = given;
    }
    return true;
}

static bool record_from_lua(Vm *vm, int index, const Type *type, const Value *base,
                            const ConvertOptions *options, const FieldPath *field_path, Value *out)
{
    int top = lua_gettop(vm->lua);
    if (!spread_fields(vm, index, type, field_path) ||
        !fill_record(vm, top + 1, type, base, options, field_path, out)) {
        lua_settop(vm->lua, top);
        return discard(type, out);
    }
    lua_settop(vm->lua, top);
    return true;
}

static bool check_ranges(Vm *vm, const Type *type, const ConvertOptions *options,
                         const FieldPath *field_path, Value value)
{
    type = type_of_value(type, value);
    if (options->checks_range && type->kind == KIND_MAP) {
        container_sort(value.container);
    }
    for (uint32_t i = 0;
         options->checks_range && kind_is_container(type->kind) && i < value.container->count;
         i++) {
        const char *name = NULL;
        if (type->kind == KIND_RECORD) {
            name = type->fields[i].name;
        } else if (type->kind == KIND_MAP) {
            name = string_bytes(value.container->keys[i]);
        }
        if (!check_ranges(vm, type_of_item(type, i), options, &(FieldPath){field_path, name, i + 1},
                          value.container->items[i])) {
            return false;
        }
    }
    return check_range(vm, type, options, field_path, value);
}

/* A copy of a proxy or of a component, which must have the same shape. */
static bool copy_from_lua(Vm *vm, int index, const Type *type, const ConvertOptions *options,
                          const FieldPath *field_path, Value *out)
{
    const ContainerProxy *proxy = proxy_at(vm->lua, index);
    uint64_t handle = handle_at(vm->lua, index);
    Pool *pool = NULL;
    uint32_t row = 0;
    if (handle > HANDLE_ENTITY_MASK && !handle_locate(vm, handle, &pool, &row)) {
        return false;
    }
    const Type *given = NULL;
    if (pool) {
        given = &pool->schema->record;
    } else if (proxy) {
        given = proxy->type;
    }
    if (!given || !type_same_layout(given, type)) {
        fail_mismatch(vm, index, type, field_path);
        if (given && given->kind == type->kind) {
            buffer_add(&vm->message, " of another type; copy what you need into a table");
        }
        return false;
    }
    Memory *memory = vm->config->memory;
    bool copied;
    if (proxy) {
        copied = value_copy(memory, type, (Value){.container = proxy->container}, out);
    } else {
        copied = pool_copy_record(pool, memory, row, out);
    }
    if (!copied) {
        return error_fail_out_of_memory(vm);
    }
    if (!check_ranges(vm, type, options, field_path, *out)) {
        return discard(type, out);
    }
    return true;
}

/* The string that a table has under `kind`, or NULL. The table keeps it alive. */
static const char *find_kind_name(lua_State *lua, int index, size_t *length)
{
    const char *name = NULL;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING && lua_type(lua, -1) == LUA_TSTRING &&
            strcmp(lua_tostring(lua, -2), "kind") == 0) {
            name = lua_tolstring(lua, -1, length);
        }
    }
    return name;
}

/* The name of the kind that a table or a variant's proxy gives, or NULL. */
static const char *kind_name_at(lua_State *lua, int index, size_t *length)
{
    if (lua_istable(lua, index)) {
        return find_kind_name(lua, index, length);
    }
    const ContainerProxy *proxy = proxy_at(lua, index);
    const Type *record = proxy ? proxy->type : NULL;
    if (!record || !type_is_record_of_kind(record)) {
        return NULL;
    }
    const char *name = record->fields[0].type->values[0];
    *length = strlen(name);
    return name;
}

static bool variant_from_lua(Vm *vm, int index, const Type *type, const Value *base,
                             const ConvertOptions *options, const FieldPath *field_path, Value *out)
{
    if (lua_isnil(vm->lua, index)) {
        return value_default(vm->config->memory, type, NULL, out) || error_fail_out_of_memory(vm);
    }
    size_t length;
    const char *name = kind_name_at(vm->lua, index, &length);
    if (!name) {
        return fail_mismatch(vm, index, type, field_path);
    }
    uint32_t kind = type_find_field(type, name, length);
    if (kind == NOT_FOUND) {
        explain_unknown_enum_value(type, field_path, name, error_message(vm));
        return false;
    }
    const Type *record = type->fields[kind].type;
    bool merges = base && type_of_value(type, *base) == record;
    if (!marshal_from_lua(vm, index, record, merges ? base : NULL, options, field_path, out)) {
        return false;
    }
    out->container->variant_kind = kind;
    return true;
}

static bool container_from_lua(Vm *vm, int index, const Type *type, const Value *base,
                               const ConvertOptions *options, const FieldPath *field_path,
                               Value *out)
{
    if (!lua_checkstack(vm->lua, LUA_MINSTACK)) {
        return error_fail_out_of_memory(vm);
    }
    constants_api_unwrap(vm->lua, index);
    if (type->kind == KIND_VARIANT) {
        return variant_from_lua(vm, index, type, base, options, field_path, out);
    }
    if (!lua_istable(vm->lua, index)) {
        return copy_from_lua(vm, index, type, options, field_path, out);
    }
    if (type->kind == KIND_RECORD) {
        return record_from_lua(vm, index, type, base, options, field_path, out);
    }
    if (type->kind == KIND_LIST) {
        return list_from_lua(vm, index, type, options, field_path, out);
    }
    return map_from_lua(vm, index, type, options, field_path, out);
}

bool marshal_from_lua(Vm *vm, int index, const Type *type, const Value *base,
                      const ConvertOptions *options, const FieldPath *field_path, Value *out)
{
    lua_State *lua = vm->lua;
    int given = lua_type(lua, index);
    TypeKind kind = type->kind;
    *out = (Value){0};
    if (given == LUA_TNUMBER && (kind_is_integer(kind) || kind_is_real(kind))) {
        return number_from_lua(vm, index, type, options, field_path, out);
    }
    if (given == LUA_TSTRING && (kind_is_text(kind) || kind == KIND_ENUM || kind == KIND_COLOR)) {
        return string_from_lua(vm, index, type, field_path, out);
    }
    if (kind_is_container(kind)) {
        return container_from_lua(vm, lua_absindex(lua, index), type, base, options, field_path,
                                  out);
    }
    if (given == LUA_TBOOLEAN && kind == KIND_BOOL) {
        out->integer = lua_toboolean(lua, index);
        return true;
    }
    if (given == LUA_TNIL && (kind == KIND_ENTITY || kind == KIND_PREFAB)) {
        return true;
    }
    if (kind == KIND_ENTITY && handle_entity_at(lua, index) != 0) {
        out->entity = handle_entity_at(lua, index);
        return true;
    }
    return fail_mismatch(vm, index, type, field_path);
}

static bool all_fields_from_lua(Vm *vm, int index, const Pool *pool, uint32_t slot,
                                const ConvertOptions *options)
{
    Value record;
    if (!marshal_from_lua(vm, index, &pool->schema->record, NULL, options,
                          &(FieldPath){.name = pool->schema->name}, &record)) {
        return false;
    }
    for (uint32_t i = 0; i < pool->column_count; i++) {
        marshal_set_given_field(vm->store, pool, slot, i,
                                value_retain(pool->columns[i].type, record.container->items[i]));
    }
    value_release(&pool->schema->record, record);
    return true;
}

/* From the fields that spread_fields has pushed. None is set until all have been converted. */
static bool set_spread_fields(Vm *vm, int first, const Pool *pool, uint32_t slot,
                              const ConvertOptions *options)
{
    const Type *record = &pool->schema->record;
    const FieldPath field_path = {.name = pool->schema->name};
    uint32_t staged = 0;
    for (; staged < record->count; staged++) {
        if (lua_isnil(vm->lua, first + (int)staged)) {
            continue;
        }
        const Field *field = &record->fields[staged];
        Value current = column_get(&pool->columns[staged], pool_row(pool, slot));
        if (!marshal_from_lua(vm, first + (int)staged, field->type, &current, options,
                              &(FieldPath){&field_path, field->name, 0},
                              &vm->staged.items[staged])) {
            break;
        }
    }
    bool converted = staged == record->count;
    for (uint32_t i = 0; i < staged; i++) {
        if (lua_isnil(vm->lua, first + (int)i)) {
            continue;
        }
        if (converted) {
            marshal_set_given_field(vm->store, pool, slot, i, vm->staged.items[i]);
        } else {
            value_release(record->fields[i].type, vm->staged.items[i]);
        }
    }
    return converted;
}

bool marshal_fields_from_lua(Vm *vm, int index, Pool *pool, uint32_t slot)
{
    ASSERT(pool_has(pool, slot));
    lua_State *lua = vm->lua;
    LinkScope scope;
    const ConvertOptions options = {true, link_scope_init(&scope, vm->instance, slot)};
    if (!lua_istable(lua, index)) {
        return all_fields_from_lua(vm, index, pool, slot, &options);
    }
    constants_api_unwrap(lua, index);
    const Type *record = &pool->schema->record;
    if (!ARRAY_RESERVE(vm->config->memory, vm->staged, record->count)) {
        return error_fail_out_of_memory(vm);
    }
    int top = lua_gettop(lua);
    bool set = false;
    if (spread_fields(vm, lua_absindex(lua, index), record,
                      &(FieldPath){.name = pool->schema->name})) {
        set = set_spread_fields(vm, top + 1, pool, slot, &options);
    }
    lua_settop(lua, top);
    return set;
}
