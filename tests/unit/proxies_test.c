/* A container that a script edits in place is a write to the field that holds it. */
#include "runtime/runtime.h"
#include "script/api/handles.h"
#include "script/api/proxies.h"
#include "support/support.h"

static Fixture *load_bag(void **state)
{
    write_file("scene.yaml", "components:\n"
                             "  Bag:\n"
                             "    size: int\n"
                             "    items: {type: list, of: int}\n"
                             "    pockets: {type: map, of: {type: list, of: int}}\n"
                             "resources: {Log: {lines: {type: list, of: int}}}\n"
                             "prefabs: {Sack: {Bag: {items: [3, 1, 2], pockets: {left: [1]}}}}\n"
                             "entities: {other: {prefab: Sack}, joe: {prefab: Sack}}\n");
    fixture_load(*state, "scene.yaml");
    fixture_eval(*state, "joe = world:find('joe') items = joe.Bag.items");
    return *state;
}

/* The one slot that the statement writes to, or NOT_FOUND. */
static uint32_t slot_written_by(Fixture *fixture, const char *lua)
{
    WriteWatch *watch = &fixture->world->console->store->watch;
    *watch = (WriteWatch){.span = UINT32_MAX};
    fixture_eval(fixture, lua);
    assert_true(watch->count <= 1);
    return watch->count == 1 ? watch->touched[0] : NOT_FOUND;
}

static void every_kind_of_edit_is_a_write_to_the_owner(void **state)
{
    static const char *const edits[] = {
        "items[1] = 5",
        "items[#items + 1] = 6",
        "items[#items] = nil",
        "table.insert(items, 1, 7)",
        "table.remove(items, 1)",
        "table.sort(items)",
        "joe.Bag.pockets.right = {}",
        "joe.Bag.pockets.right = nil",
        "joe.Bag.pockets.left[1] = 2",
        "for _, pocket in pairs(joe.Bag.pockets) do pocket[1] = 3 end",
    };
    Fixture *fixture = load_bag(state);
    uint32_t joe = slot_written_by(fixture, "joe.Bag.size = 1");
    assert_int_not_equal(joe, NOT_FOUND);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        assert_int_equal(slot_written_by(fixture, edits[i]), joe);
    }
    assert_int_equal(slot_written_by(fixture, "world.Log.lines[1] = 1"), RESOURCE_SLOT);
    assert_int_equal(slot_written_by(fixture, "items[1], #items"), NOT_FOUND);
}

static const ContainerProxy *proxy_named(const Vm *vm, const char *global)
{
    lua_getglobal(vm->lua, global);
    const ContainerProxy *proxy = proxy_at(vm->lua, -1);
    lua_pop(vm->lua, 1);
    assert_non_null(proxy);
    return proxy;
}

static void nested_proxy_knows_the_outermost_field(void **state)
{
    Fixture *fixture = load_bag(state);
    const Vm *vm = fixture->world->console;
    fixture_eval(fixture, "left = joe.Bag.pockets.left");
    const ContainerProxy *left = proxy_named(vm, "left");
    assert_string_equal(handle_binding(vm, left->origin.owner)->name, "Bag");
    assert_int_equal(left->type->kind, KIND_LIST);
    assert_int_equal(left->origin.field, 2);
    fixture_eval(fixture, "default = world:prefab('Sack').Bag.items");
    assert_int_equal(proxy_named(vm, "default")->origin.owner, 0);
}

static void edit_after_the_owner_has_gone_writes_nothing(void **state)
{
    Fixture *fixture = load_bag(state);
    fixture_eval(fixture, "joe:remove('Bag')");
    assert_int_equal(slot_written_by(fixture, "items[1] = 5"), NOT_FOUND);
    fixture_eval(fixture, "slot = joe.id & 0xffff joe:destroy() step() heir = world:spawn('Sack')");
    assert_string_equal(fixture_eval(fixture, "heir.id & 0xffff == slot"), "true");
    assert_int_equal(slot_written_by(fixture, "items[1] = 6"), NOT_FOUND);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(every_kind_of_edit_is_a_write_to_the_owner),
        FIXTURE_TEST(nested_proxy_knows_the_outermost_field),
        FIXTURE_TEST(edit_after_the_owner_has_gone_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
