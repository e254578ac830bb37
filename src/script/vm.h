/* The inside of a Vm. Lua raises errors by longjmp, so code here holds nothing across a call that
 * can raise: it works in memory that the Vm or Lua owns, or it fails by returning false with
 * `vm->message` set, and raises only when its hands are empty. */
#ifndef SCRIPT_VM_H
#define SCRIPT_VM_H

#include "ecs/query_cache.h"
#include "ecs/where.h"
#include "script/api/anchors.h"
#include "script/api/holds.h"
#include "script/api/names.h"
#include "script/chunks.h"
#include "script/heap.h"
#include "script/library/library.h"
#include "script/script.h"

#include <lauxlib.h>
#include <lua.h>

typedef struct ContainerProxy ContainerProxy;
typedef struct ScriptSystem ScriptSystem;
typedef struct Stop Stop;

struct Vm {
    lua_State *lua;
    VmConfig *config;
    Definition *definition;
    Instance *instance;         /* NULL while top levels run. */
    Store *store;               /* The same world's. */
    Instance *next_instance;    /* The one that the console is yet to bind to. */
    bool knows_layout;          /* See script/internals/layout.h. */
    struct Native *native;      /* The compiler, */
    const char *why_not_native; /* or else why there is none. */
    bool drawing;
    bool is_console;
    bool for_tests; /* A console with no globals of its own, and the functions for tests. */
    bool bound;     /* The bindings are those of `definition`. */
    uint32_t epoch; /* Rises when the console moves to another world. */
    BindingList bindings[SCHEMA_EVENT];
    uint32_t *component_numbers; /* By component index. */
    const void *world_object;
    KeyTable entity_keys;
    KeyTable world_keys;
    KeyTable prefab_keys; /* In these two, a key's number is an index plus one. */
    KeyTable event_keys;
    TypeNameTable type_names;
    LastingName lasting_names[LASTING_NAMES];
    const LuaTable *module_methods; /* Those of `world`, by name. */
    const void *aspect_metatable;
    ARRAY(Chunk) chunks;
    FileSet own_files; /* A console's, which aren't the scene's to watch. */
    SpecList specs;
    Holds holds;
    ContainerProxy *lent_proxy; /* See proxy_lend. NULL if the Vm has no anchors. */
    const void *proxy_metatable;
    Random draw_random;
    const ScriptSystem *system; /* Whose turn it is, and with which entity, for messages. */
    Entity subject;
    Entity departed; /* The one that `removed` is being told of, which may have been destroyed. */
    Identity departed_identity;
    SourceLoc stopped_at; /* Where a limit last struck, for errors that arrive with no stack. */
    Stop *stop;           /* NULL unless a script has stopped for the prompt. */
    Heap heap;
    Library library;
    bool spawn_failed; /* In its direct path. Trying again would take another slot, and other luck.
                        */
    bool error_reported;
    bool met_unknown_name;
    size_t collect_above; /* See collect_if_near_limit in vm.c. */
    Buffer message;
    Buffer text;
    ARRAY(AspectStep) aspect_steps;
    ARRAY(uint32_t) aspect_components;
    ARRAY(Value) staged;
    Matches matches;
    OrderedSlots ordered;
    EntityList found;
    QueryCache snapshots;
    Arena call_arena; /* For the module function that is running. */
    Anchors anchors;
};

static inline Vm *vm_of(lua_State *lua)
{
    return *(Vm **)lua_getextraspace(lua);
}

static inline FileSet *vm_files(Vm *vm)
{
    return vm->is_console ? &vm->own_files : &vm->definition->files;
}

/* Drawing has a generator of its own, so that a run doesn't depend on its frames. */
static inline Random *vm_random(Vm *vm)
{
    return vm->drawing ? &vm->draw_random : &vm->instance->ecs.random;
}

/* Calls `body` with `argument` as a light userdata. False after reporting an error. */
bool vm_protect(Vm *vm, lua_CFunction body, void *argument);

/* Zeroed memory that lives as long as the Vm. */
void *vm_allocate(lua_State *lua, size_t size);

/* Pushes the string, which then lives as long as the Vm. */
const char *vm_push_anchored(lua_State *lua, const char *string);

void vm_check_interrupt(lua_State *lua);

static inline bool vm_is_near_limit(const Vm *vm)
{
    const Memory *memory = vm->config->memory;
    return memory->limit != 0 && memory->used >= memory->limit / 2;
}

/* Whether vm_world_to_change would do nothing. It has to note a console's every write. */
static inline bool vm_may_change_at_once(const Vm *vm)
{
    return vm->instance && !vm->drawing && !vm->is_console &&
           (!vm_is_near_limit(vm) || vm->config->memory->used <= vm->collect_above);
}

/* These raise if there is no world yet, or if it may not be changed. */
Instance *vm_world(lua_State *lua);
Instance *vm_world_to_change(lua_State *lua);

/* Pushes what the buffer holds, and returns 1. */
int vm_push_text(lua_State *lua, const Buffer *text);

/* Leaves a new metatable on the stack, with these functions, hidden from scripts. */
void vm_new_metatable(lua_State *lua, const char *name, const luaL_Reg *functions);

#endif
