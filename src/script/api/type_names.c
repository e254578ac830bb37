/* The names inside types, as Lua has interned them: each enum's values and each record's fields. */
#include "script/api/names.h"
#include "script/errors.h"
#include "script/vm.h"

#include <string.h>

enum {
    FIRST_ENTRIES = 64
};

static void free_entries(TypeNameTable *table)
{
    mem_free(table->entries);
    *table = (TypeNameTable){0};
}

static TypeNames *entry_for(const TypeNameTable *table, const Type *type)
{
    return (TypeNames *)api_names_of_type(table, type);
}

static void make_room(lua_State *lua, TypeNameTable *table)
{
    if (table->count < table->mask / 2) {
        return;
    }
    uint32_t old_size = table->entries ? table->mask + 1 : 0;
    uint32_t size = table->entries ? old_size * 2 : FIRST_ENTRIES;
    TypeNameTable grown = {mem_zeroed(vm_of(lua)->config->memory, size, sizeof(TypeNames)),
                           size - 1, table->count};
    error_check_memory(lua, grown.entries != NULL);
    for (uint32_t i = 0; i < old_size; i++) {
        if (table->entries[i].type) {
            *entry_for(&grown, table->entries[i].type) = table->entries[i];
        }
    }
    free_entries(table);
    *table = grown;
}

static void intern_names(lua_State *lua, TypeNames *entry)
{
    const Type *type = entry->type;
    for (uint32_t i = 0; i < type->count; i++) {
        if (strlen(type_member_name(type, i)) > MAX_NAME_BYTES) {
            return;
        }
    }
    entry->interned = mem_zeroed(vm_of(lua)->config->memory, type->count, sizeof(void *));
    error_check_memory(lua, entry->interned != NULL);
    for (uint32_t i = 0; i < type->count; i++) {
        vm_push_anchored(lua, type_member_name(type, i));
        entry->interned[i] = lua_topointer(lua, -1);
        lua_pop(lua, 1);
    }
}

static void bind_type(lua_State *lua, TypeNameTable *table, const Type *type)
{
    while (type->kind == KIND_LIST || type->kind == KIND_MAP) {
        type = type->of;
    }
    for (uint32_t i = 0; type->kind == KIND_VARIANT && i < type->count; i++) {
        bind_type(lua, table, type->fields[i].type);
    }
    if ((type->kind != KIND_ENUM && type->kind != KIND_RECORD) || entry_for(table, type)->type) {
        return;
    }
    make_room(lua, table);
    TypeNames *entry = entry_for(table, type);
    entry->type = type;
    table->count++;
    intern_names(lua, entry);
    for (uint32_t i = 0; type->kind == KIND_RECORD && i < type->count; i++) {
        bind_type(lua, table, type->fields[i].type);
    }
}

void api_names_bind_types(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    const Catalog *catalog = &vm->definition->catalog;
    api_names_free_types(vm);
    make_room(lua, &vm->type_names);
    for (SchemaKind kind = 0; kind < SCHEMA_KIND_COUNT; kind++) {
        for (uint32_t i = 0; i < catalog->schemas[kind].count; i++) {
            bind_type(lua, &vm->type_names, &catalog->schemas[kind].items[i]->record);
        }
    }
}

void api_names_free_types(Vm *vm)
{
    TypeNameTable *table = &vm->type_names;
    for (uint32_t i = 0; table->entries && i <= table->mask; i++) {
        mem_free(table->entries[i].interned);
    }
    free_entries(table);
}

const void *const *api_names_enum_strings(const Vm *vm, const Type *type)
{
    ASSERT(vm->bound && type->kind == KIND_ENUM);
    return api_names_of_type(&vm->type_names, type)->interned;
}
