#include "script/api/anchors.h"

#include "script/api/proxies.h"
#include "script/internals/objects.h"
#include "script/vm.h"

enum {
    FEWEST_BETWEEN_SWEEPS = 256
};

void anchors_open(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (vm->knows_layout && !vm->is_console) {
        lua_newtable(lua);
        LuaTable *table = layout_thread(lua)->top[-1].table;
        luaL_ref(lua, LUA_REGISTRYINDEX);
        vm->anchors.table = table;
    }
}

static String **recent_entry(Anchors *anchors, const LuaString *twin)
{
    return &anchors->recent[twin->hash % RECENT_STRINGS];
}

static void forget_string(Anchors *anchors, String *text)
{
    String **recent = recent_entry(anchors, text->interned);
    if (*recent == text) {
        *recent = NULL;
    }
    text->interned = NULL;
    string_release(text);
}

void anchors_free(Vm *vm)
{
    Anchors *anchors = &vm->anchors;
    for (uint32_t i = 0; i < anchors->texts.count; i++) {
        if (anchors->texts.items[i]) {
            forget_string(anchors, anchors->texts.items[i]);
        }
    }
    mem_free(anchors->texts.items);
}

/* A script may still have the proxy, but has no way to ask for its container again. */
static bool let_go_if_unused(Anchors *anchors, uint32_t index)
{
    String *text = anchors->texts.items[index];
    if (text) {
        if (text->references > 1) {
            return false;
        }
        forget_string(anchors, text);
        return true;
    }
    Container *container = proxy_of(anchors->table->array[index].userdata)->container;
    if (container->references > 1) {
        return false;
    }
    container->proxy = NULL;
    return true;
}

bool anchors_sweep(Vm *vm)
{
    Anchors *anchors = &vm->anchors;
    uint32_t count = anchors->texts.count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!let_go_if_unused(anchors, i)) {
            anchors->texts.items[kept] = anchors->texts.items[i];
            layout_copy(&anchors->table->array[kept++], &anchors->table->array[i]);
        }
    }
    for (uint32_t i = kept; i < count; i++) {
        anchors->table->array[i].tag = TAG_EMPTY;
    }
    anchors->texts.count = kept;
    anchors->sweep_at = kept * 2 + FEWEST_BETWEEN_SWEEPS;
    anchors->sweep_above = vm->config->memory->used + vm->config->memory->used / 2;
    return kept < count;
}

static bool add(Vm *vm, String *text, const LuaValue *value)
{
    Anchors *anchors = &vm->anchors;
    LuaThread *thread = layout_thread(vm->lua);
    Memory *memory = vm->config->memory;
    if (anchors->texts.count >= anchors->sweep_at || memory->used > anchors->sweep_above) {
        anchors_sweep(vm);
    }
    uint32_t index = anchors->texts.count;
    if (!ARRAY_RESERVE(memory, anchors->texts, (size_t)index + 1)) {
        return false;
    }
    if (index == anchors->table->limit &&
        !object_grow_array(thread, anchors->table, anchors->texts.capacity)) {
        return false;
    }
    anchors->texts.items[anchors->texts.count++] = text;
    object_set_item(thread, anchors->table, index, value);
    return true;
}

void anchors_add_proxy(Vm *vm, LuaUserdata *proxy)
{
    Container *container = proxy_of(proxy)->container;
    ASSERT(vm->anchors.table && !container->proxy);
    if (add(vm, NULL, &(LuaValue){.userdata = proxy, .tag = TAG_USERDATA})) {
        container->proxy = proxy_of(proxy);
    }
}

void anchors_add_string(Vm *vm, String *text, LuaString *twin)
{
    ASSERT(vm->anchors.table && !text->interned);
    if (add(vm, text, &(LuaValue){.string = twin, .tag = TAG_SHORT_STRING})) {
        text->interned = twin;
        *recent_entry(&vm->anchors, twin) = string_retain(text);
    }
}

bool anchors_share_string(Vm *vm, const LuaValue *string, String **out)
{
    LuaString *twin = string->string;
    bool is_remembered = vm->anchors.table && string->tag == TAG_SHORT_STRING;
    String *recent = is_remembered ? *recent_entry(&vm->anchors, twin) : NULL;
    if (recent && recent->interned == twin) {
        *out = string_retain(recent);
        return true;
    }
    if (!string_create(vm->config->memory, twin->bytes, layout_string_length(string), out)) {
        return false;
    }
    if (is_remembered && *out) {
        anchors_add_string(vm, *out, twin);
    }
    return true;
}
