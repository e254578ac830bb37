#include "script/api/anchors.h"

#include "script/api/proxies.h"
#include "script/internals/objects.h"
#include "script/vm.h"
#include "types/container.h"

enum {
    FEWEST_BETWEEN_SWEEPS = 256
};

static LuaTable *keep_table(lua_State *lua)
{
    LuaTable *table = layout_thread(lua)->top[-1].table;
    luaL_ref(lua, LUA_REGISTRYINDEX);
    return table;
}

void anchors_open(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    if (!vm->knows_layout || vm->is_console) {
        return;
    }
    vm_push_anchored(lua, "");
    vm->anchors.empty_string = layout_thread(lua)->top[-1].string;
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushliteral(lua, "v");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    vm->anchors.weak = keep_table(lua);
    lua_newtable(lua);
    vm->anchors.strong = keep_table(lua);
}

static String **recent_entry(Anchors *anchors, const LuaString *twin)
{
    return &anchors->recent[twin->hash % RECENT_STRINGS];
}

static void release(Anchors *anchors, Anchor anchor)
{
    if (anchor.type) {
        anchor.value.container->proxy = NULL;
        value_release(anchor.type, anchor.value);
        return;
    }
    String *text = anchor.value.text;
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
    for (uint32_t i = 0; i < anchors->list.count; i++) {
        release(anchors, anchors->list.items[i]);
    }
    mem_free(anchors->list.items);
}

static bool is_done_with(const Anchors *anchors, uint32_t index)
{
    const Anchor *anchor = &anchors->list.items[index];
    return anchor->type ? layout_is_nil(&anchors->weak->array[index])
                        : anchor->value.text->references == 1;
}

/* A script may still have the proxy, but has no way to ask for its container again. */
static bool loosen_if_unused(const Anchors *anchors, uint32_t index)
{
    LuaValue *strong = &anchors->strong->array[index];
    Container *container = anchors->list.items[index].value.container;
    if (strong->tag != TAG_USERDATA || container->references > 1) {
        return false;
    }
    container->proxy = NULL;
    strong->tag = TAG_EMPTY;
    return true;
}

bool anchors_sweep(Vm *vm)
{
    Anchors *anchors = &vm->anchors;
    uint32_t count = anchors->list.count;
    uint32_t kept = 0;
    bool loosened = false;
    for (uint32_t i = 0; i < count; i++) {
        if (is_done_with(anchors, i)) {
            release(anchors, anchors->list.items[i]);
            continue;
        }
        loosened |= loosen_if_unused(anchors, i);
        anchors->list.items[kept] = anchors->list.items[i];
        layout_copy(&anchors->strong->array[kept], &anchors->strong->array[i]);
        layout_copy(&anchors->weak->array[kept], &anchors->weak->array[i]);
        kept++;
    }
    for (uint32_t i = kept; i < count; i++) {
        anchors->strong->array[i].tag = TAG_EMPTY;
        anchors->weak->array[i].tag = TAG_EMPTY;
    }
    anchors->list.count = kept;
    anchors->sweep_at = kept + kept / 2 + FEWEST_BETWEEN_SWEEPS;
    anchors->sweep_above = vm->config->memory->used + vm->config->memory->used / 2;
    return loosened;
}

static bool reserve_cells(const Vm *vm, LuaTable *table)
{
    const Anchors *anchors = &vm->anchors;
    return anchors->list.count < table->limit ||
           object_resize_array(layout_thread(vm->lua), table, anchors->list.capacity);
}

static bool make_room(Vm *vm)
{
    Anchors *anchors = &vm->anchors;
    Memory *memory = vm->config->memory;
    if (anchors->list.count >= anchors->sweep_at || memory->used > anchors->sweep_above) {
        anchors_sweep(vm);
    }
    if (!ARRAY_RESERVE(memory, anchors->list, (size_t)anchors->list.count + 1)) {
        return false;
    }
    return reserve_cells(vm, anchors->strong) && reserve_cells(vm, anchors->weak);
}

LuaUserdata *anchors_new_proxy(Vm *vm, const Type *type, Container *container)
{
    ASSERT(vm->anchors.strong && !container->proxy);
    Anchors *anchors = &vm->anchors;
    LuaThread *thread = layout_thread(vm->lua);
    if (!make_room(vm)) {
        return NULL;
    }
    LuaUserdata *userdata = object_new_userdata(thread, sizeof(ContainerProxy));
    if (!userdata) {
        return NULL;
    }
    userdata->metatable = (LuaTable *)vm->proxy_metatable;
    container->proxy = proxy_of(userdata);
    container->references++;
    uint32_t index = anchors->list.count++;
    LuaValue value = {.userdata = userdata, .tag = TAG_USERDATA};
    anchors->list.items[index] = (Anchor){type, {.container = container}};
    object_set_item(thread, anchors->strong, index, &value);
    object_set_item(thread, anchors->weak, index, &value);
    return userdata;
}

void anchors_add_string(Vm *vm, String *text, LuaString *twin)
{
    ASSERT(vm->anchors.strong && !text->interned);
    Anchors *anchors = &vm->anchors;
    if (!make_room(vm)) {
        return;
    }
    uint32_t index = anchors->list.count++;
    anchors->list.items[index] = (Anchor){NULL, {.text = string_retain(text)}};
    object_set_item(layout_thread(vm->lua), anchors->strong, index,
                    &(LuaValue){.string = twin, .tag = TAG_SHORT_STRING});
    text->interned = twin;
    *recent_entry(anchors, twin) = text;
}

bool anchors_share_string(Vm *vm, const LuaValue *string, String **out)
{
    LuaString *twin = string->string;
    bool is_remembered = vm->anchors.strong && string->tag == TAG_SHORT_STRING;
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
