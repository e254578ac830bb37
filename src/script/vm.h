/* The inside of a Vm. Lua raises errors by longjmp, so code here holds nothing across a call that
 * can raise: it works in memory that the Vm or Lua owns, or it fails by returning false with
 * `vm->message` set, and raises only when its hands are empty. */
#ifndef SCRIPT_VM_H
#define SCRIPT_VM_H

#include "base/suggest.h"
#include "script/heap.h"
#include "script/script.h"
#include "types/explain.h"

#include <lauxlib.h>
#include <lua.h>

/* A handle is a light userdata: an Entity, with a number above it. Zero means the entity itself,
 * and any other but RESOURCE_NUMBER one of its components. A resource's own number is in the
 * generation. */
enum {
    HANDLE_NUMBER_SHIFT = SLOT_BITS + GENERATION_BITS,
    RESOURCE_NUMBER = 0xfff,
};

#define HANDLE_ENTITY_MASK (((uint64_t)1 << HANDLE_NUMBER_SHIFT) - 1)

/* In the registry: the last error that vm_raise_rendered raised. */
#define RENDERED_ERROR "tessera.rendered"

#define CONSOLE_CHUNK "console"
#define LIBRARY_CHUNK "[console library]"

/* What a handle's number stands for. Numbers go by name, so the console's handles survive reloads.
 */
typedef struct SchemaBinding {
    Pool *pool;            /* NULL with no world, or if the type is gone. */
    const Schema *schema;  /* NULL if the type is gone. */
    const void **keys;     /* Each field's name, as Lua has interned it. */
    const Column *columns; /* The pool's. */
    uint32_t key_count;
    uint32_t recent_row; /* That of `recent_handle`, while the store's shape version is the same. */
    uint64_t recent_handle;
    uint64_t recent_version;
    const char *name;
} SchemaBinding;

typedef ARRAY(SchemaBinding) BindingList;

/* What indexing an entity or `world` with one name gives: a handle, a method or a property. */
typedef struct Key {
    const void *interned;
    uint32_t number;
    lua_CFunction method;
    lua_CFunction getter;
} Key;

typedef struct KeyTable {
    Key *keys;
    uint32_t mask;
} KeyTable;

typedef struct Api {
    const char *name;
    lua_CFunction method;
    lua_CFunction getter;
} Api;

/* Each ends with a NULL name. */
extern const Api ENTITY_API[];
extern const Api WORLD_API[];

typedef struct Chunk {
    char name[LUA_IDSIZE]; /* As it stands in Lua's messages. */
    const Source *source;
    const char *required_in_play_by; /* The path in that script's Source, or NULL. */
} Chunk;

typedef struct ContainerProxy ContainerProxy;
typedef struct ScriptSystem ScriptSystem;

struct Vm {
    lua_State *lua;
    VmConfig *host;
    Definition *definition;
    Instance *instance;      /* NULL while top levels run. */
    Store *store;            /* The same world's. */
    Instance *next_instance; /* The one that the console is yet to bind to. */
    bool knows_stack_layout; /* See script/lua_internals.h. */
    bool drawing;
    bool is_console;
    bool
        for_tests; /* A console, but with no globals of its own and with the functions for tests. */
    bool bound;    /* The bindings are those of `definition`. */
    uint32_t epoch; /* Rises when the console moves to another world. */
    BindingList bindings[SCHEMA_EVENT];
    uint32_t *component_numbers; /* By component index. */
    const void *world_object;
    KeyTable entity_keys;
    KeyTable world_keys;
    ARRAY(Chunk) chunks;
    FileSet own_files; /* A console's, which aren't the scene's to watch. */
    SpecList specs;
    ContainerProxy *views;
    Random draw_random;
    const ScriptSystem *system; /* Whose turn it is, and with which entity, for messages. */
    Entity subject;
    Entity departed; /* The one that `removed` is being told of, which may have been destroyed. */
    Identity departed_identity;
    SourceLoc stopped_at; /* Where a limit last struck, for errors that arrive with no stack. */
    Heap heap;
    bool error_reported;
    bool met_unknown_name;
    size_t collect_above; /* See vm_collect_if_near_limit. */
    Buffer message;
    Buffer text;
    ARRAY(AspectStep) aspect_steps;
    ARRAY(uint32_t) aspect_components;
    ARRAY(Value) staged;
    Matches matches;
    Arena call_arena; /* For the module function that is running. */
};

static inline Vm *vm_of(lua_State *lua)
{
    return *(Vm **)lua_getextraspace(lua);
}

static inline FileSet *vm_files(Vm *vm)
{
    return vm->is_console ? &vm->own_files : &vm->definition->files;
}

static inline const Key *key_find(const KeyTable *table, const void *interned)
{
    for (uint32_t i = (uint32_t)((uintptr_t)interned * 0x9e3779b97f4a7c15U >> 40);; i++) {
        const Key *key = &table->keys[i & table->mask];
        if (key->interned == interned || !key->interned) {
            return key;
        }
    }
}

static inline void push_handle(lua_State *lua, uint64_t handle)
{
    lua_pushlightuserdata(lua, (void *)(uintptr_t)handle); /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint64_t to_handle(lua_State *lua, int index)
{
    return lua_islightuserdata(lua, index) ? (uintptr_t)lua_touserdata(lua, index) : 0;
}

/* Zero if the value isn't an entity. */
static inline Entity to_entity(lua_State *lua, int index)
{
    uint64_t handle = to_handle(lua, index);
    return handle <= HANDLE_ENTITY_MASK ? handle : 0;
}

/* Pushes nil for none. */
static inline void push_entity(lua_State *lua, Entity entity)
{
    if (entity != 0) {
        push_handle(lua, entity);
    } else {
        lua_pushnil(lua);
    }
}

/* vm.c */

/* Calls `body` with `argument` as a light userdata. False after reporting an error. */
bool vm_protect(Vm *vm, lua_CFunction body, void *argument);

/* Zeroed memory that lives as long as the Vm. */
void *vm_allocate(lua_State *lua, size_t size);

/* Pushes the string, which then lives as long as the Vm. */
const char *vm_push_anchored(lua_State *lua, const char *string);

void vm_check_interrupt(lua_State *lua);

/* Lua's garbage counts against the cap, and so do the containers that dead views hold, whose size
 * Lua doesn't know. Call this before the world grows, so that garbage never takes its room. */
void vm_collect_if_near_limit(lua_State *lua);

/* These raise if there is no world yet, or if it may not be changed. */
Instance *vm_world(lua_State *lua);
Instance *vm_world_to_change(lua_State *lua);

/* errors.c */

/* The emptied message, to be filled and then raised. */
Buffer *vm_message(Vm *vm);
_Noreturn void vm_raise(lua_State *lua);
_Noreturn void vm_error(lua_State *lua, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void vm_raise_out_of_memory(lua_State *lua);

static inline void require_memory(lua_State *lua, bool succeeded)
{
    if (!succeeded) {
        vm_raise_out_of_memory(lua);
    }
}

/* As luaL_checkstack, which would call a lack of memory an overflow. */
void require_stack(lua_State *lua, int cells);

/* Raises errors that are rendered already. */
_Noreturn void vm_raise_rendered(lua_State *lua, const char *rendered);

/* Fills the message and returns false. */
bool vm_fail_out_of_memory(Vm *vm);

/* "a string", "nil", "an entity" and so on. Never raises. */
void describe_lua_value(lua_State *lua, int index, Buffer *out);

/* "`what` takes `expected`, not ...". */
_Noreturn void vm_argument_error(lua_State *lua, int index, const char *what, const char *expected);

/* Raises if a method was given more than its one argument, which would be ignored. */
void vm_check_one_argument(lua_State *lua, const char *what, const char *expected);

/* Raises if anything but nil follows the argument at `last`. `usage` is the call written out. */
void vm_check_no_surplus(lua_State *lua, int last, const char *usage);

/* Whether the table's keys are just 1 to its length. */
bool is_plain_list(lua_State *lua, int index);

/* A string, with no conversion from a number and no NUL in it. */
const char *vm_check_string(lua_State *lua, int index, const char *what, const char *expected);

/* Raises unless each key of the table is one of `keys`. */
void vm_check_keys(lua_State *lua, int index, const char *what, const char *const *keys,
                   size_t count);

/* The innermost Lua function from that level on: C functions such as pcall may stand in between. */
bool find_lua_frame(lua_State *lua, int *level, lua_Debug *frame);
const char *out_of_memory_text(const Vm *vm, char *text, size_t size);

/* error_reports.c */

/* Sets `stopped_at` to the running line. Allocates nothing. */
void vm_note_stop(Vm *vm);

int vm_report_error(lua_State *lua);
void vm_report_unhandled(Vm *vm, int status);

/* Where a name first stands in a script's code, from that line on; or else just that line. */
SourceLoc place_of_word(const Source *source, uint32_t from_line, const char *word);

/* bindings.c */

void vm_bind_names(lua_State *lua);
void vm_unbind(Vm *vm);
void vm_free_bindings(Vm *vm);

/* The type that the string at `index` names. */
const Schema *vm_check_schema(lua_State *lua, int index, SchemaKind kind, const char *what);

/* Raises unless each key of the table names a type. Lua's order of keys differs between runs, so it
 * is the least wrong one that is told. */
void vm_check_schema_keys(lua_State *lua, int table, SchemaKind kind, const char *what);

/* The number of the component that the value names, or zero. Never raises. */
static inline uint32_t vm_component_number(const Vm *vm, lua_State *lua, int index)
{
    return lua_type(lua, index) == LUA_TSTRING
               ? key_find(&vm->entity_keys, lua_topointer(lua, index))->number
               : 0;
}

/* handles.c */

void open_handles(lua_State *lua);

/* The pool and row behind a component's or resource's handle. False, with the message set, if they
 * are gone. */
bool handle_locate(Vm *vm, uint64_t handle, Pool **pool, uint32_t *row);

/* marshal.c */

/* Pushes what the buffer holds, and returns 1. */
int push_text(lua_State *lua, const Buffer *text);

/* Where a container was read from. */
typedef struct ProxyOrigin {
    const char *name; /* What messages call it. It must live as long as the definition. */
    uint64_t owner;   /* The handle of the component or resource that holds it, or zero. */
    uint32_t field;   /* The owner's field that it is in, at whatever depth. */
    bool read_only;
} ProxyOrigin;

void push_value(lua_State *lua, const Type *type, Value value, const ProxyOrigin *origin);

typedef struct ConvertOptions {
    bool checks_range;
    const LinkResolver *resolver; /* For the defaults of what is left out. */
} ConvertOptions;

/* Makes a live value from a Lua one. A record takes the fields that are left out from `base`, or
 * from its defaults if that is NULL. Never raises. */
bool take_value(Vm *vm, int index, const Type *type, const Value *base,
                const ConvertOptions *options, const FieldPath *field_path, Value *out);

/* Sets the fields that the Lua value gives, all or none, and marks them as given. Never raises. */
bool take_fields(Vm *vm, int index, Pool *pool, uint32_t slot);

/* views.c */

/* A script's reference to a list, a map or a record. */
struct ContainerProxy {
    const Type *type; /* NULL once the world that it was in is gone. */
    Container *container;
    ProxyOrigin origin;
    ContainerProxy *next;
    ContainerProxy **link;
};

void open_views(lua_State *lua);

/* Pushes a view that has no container yet, so that one made afterwards can't be lost. */
ContainerProxy *push_empty_view(lua_State *lua, const Type *type, const ProxyOrigin *origin);

/* NULL if the value isn't a view. Never raises. */
ContainerProxy *to_view(lua_State *lua, int index);
ContainerProxy *check_view_to_change(lua_State *lua, int index);
void vm_release_views(Vm *vm);

/* table.insert and table.remove for a view, which keep the identity of the items that shift. */
int view_insert(lua_State *lua);
int view_remove(lua_State *lua);

/* Reorders the list at 1. `positions` has each item's old position, from 1, in the new order. */
void permute_view(lua_State *lua, const uint32_t *positions, size_t count);

/* aspects.c */

void open_aspects(lua_State *lua);

/* From a table or an aspect. It is valid until the next call. */
Aspect vm_check_aspect(lua_State *lua, int index, const char *what);

/* The rest. */

/* Pops a value and declares it as a global. */
void set_global(lua_State *lua, const char *name);

/* Replaces a function of the standard library. The wrapper reaches it by call_original. */
void wrap_function(lua_State *lua, const char *library, const char *name, lua_CFunction wrapper);
int call_original(lua_State *lua);
void offer_globals(lua_State *lua, Suggestion *suggestion);

void open_sandbox(lua_State *lua);
void open_ordering(lua_State *lua);
void open_world(lua_State *lua);
void open_console(lua_State *lua);
void open_console_library(lua_State *lua);
void open_testing(lua_State *lua);
void open_modules(lua_State *lua);

/* One of those that console.lua returns. */
void push_console_function(lua_State *lua, const char *name);

/* Pushes the method that a module gives `world` under the key at that index. False if there is
 * none. */
bool push_module_method(lua_State *lua, int key);

/* The name of the module that would declare that global, or NULL. */
const char *module_offering(const Vm *vm, const char *global);

int script_require(lua_State *lua);

/* Pushes lib/vec.lua for lib.vec. NULL, with nothing pushed, if that is no module's name. */
const char *push_module_file(lua_State *lua, const char *name);

/* Looks beside the requiring file and then beside the scene, and pushes each path that it tries. If
 * true, the last is the module's. */
bool find_module_file(lua_State *lua, const char *requirer, const char *relative);

/* Pushes a file's compiled chunk, or raises. */
void load_chunk(lua_State *lua, const Source *source);
const Chunk *chunk_named(const Vm *vm, const char *name, size_t length);

/* The path of the script that is calling, or else the scene's. */
const char *calling_file(lua_State *lua);
void forget_modules(lua_State *lua);

/* Adds the component unless the slot has it, and sets the fields that the value at `fields` gives.
 * On failure nothing has changed. Never raises. */
bool add_component(Vm *vm, uint32_t slot, Pool *pool, int fields);

/* Emits the event that is described from `first` on: its name, fields and delay. */
int emit_event(lua_State *lua, Entity target, int first);

/* The methods of `world` that act when the tick ends. */
int world_quit(lua_State *lua);
int world_restart(lua_State *lua);
int world_switch(lua_State *lua);
int world_save(lua_State *lua);
int world_restore(lua_State *lua);
int world_saves(lua_State *lua);
int world_system(lua_State *lua);
int world_reorder(lua_State *lua);
int world_prefab(lua_State *lua);

/* Raises unless the method was called with a colon. */
Instance *check_world_self(lua_State *lua, const char *method);
const Prefab *vm_check_prefab(lua_State *lua, int index, const char *what);

/* Leaves a new metatable on the stack, with these functions, hidden from scripts. */
void new_hidden_metatable(lua_State *lua, const char *name, const luaL_Reg *functions);

#endif
