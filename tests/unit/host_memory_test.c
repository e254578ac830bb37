/* The calls for hosts when memory runs out. It is linked with the allocators wrapped, and fails
 * allocation 1, 2, 3... of each call until the call succeeds. */
#include "support/host_values.h"

static long countdown; /* The allocation that brings it to zero fails. */

void *__real_malloc(size_t size);
void *__real_realloc(void *block, size_t size);
size_t __wrap_slab_size_limit(void);
void *__wrap_malloc(size_t size);
void *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size)
{
    return --countdown == 0 ? NULL : __real_malloc(size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return --countdown == 0 ? NULL : __real_realloc(block, size);
}

/* Without slabs, each small block can be made to fail. */
size_t __wrap_slab_size_limit(void)
{
    return 0;
}

static const char SCENE[] =
    "format: 2\n"
    "use: [view, input]\n"
    "input: {jump: [space]}\n"
    "components:\n"
    "  Bag: {n: int, items: {type: map, of: {type: list, of: {type: variant, of: {Note: {text: "
    "string}}}}}}\n"
    "events: {Loot: {name: string}}\n"
    "prefabs:\n"
    "  Orc: {params: {title: string}, Position: , Text: {text: = title}}\n"
    "entities:\n"
    "  hero: {Bag: {items: {old: []}}, Position: , Shape: , Text: {text: hi}}\n"
    "  imp: {Bag: }\n";

#define NOTE MAP(ENTRY("kind", TEXT("Note")), ENTRY("text", TEXT("hello")))

typedef struct Scene {
    tess_world *world;
    tess_entity hero;
    tess_id items;
    tess_id orc;
    tess_snapshot snapshot;
} Scene;

typedef tess_status (*Call)(const Scene *scene);

static Scene open_scene(Fixture *fixture)
{
    fixture_load(fixture, "scene.yaml");
    tess_world *world = fixture->world;
    return (Scene){world,
                   entity_at(world, "hero"),
                   id_of(world, TESS_COMPONENT, "Bag.items"),
                   id_of(world, TESS_PREFAB, "Orc"),
                   {0}};
}

static uint64_t hash_of(Fixture *fixture)
{
    uint64_t hash = 0;
    assert_ok(fixture, tess_hash(fixture->world, &hash));
    return hash;
}

/* Each try has a new world, so that no allocation is spared by an earlier one. */
static void fail_each_allocation(Fixture *fixture, void (*prepare)(Fixture *, Scene *), Call call,
                                 bool keeps_hash)
{
    write_file("scene.yaml", SCENE);
    long refusals = 0;
    for (long nth = 1, left = 0; left <= 0; nth++) {
        Scene scene = open_scene(fixture);
        if (prepare) {
            prepare(fixture, &scene);
        }
        uint64_t before = hash_of(fixture);
        countdown = nth;
        tess_status status = call(&scene);
        left = countdown;
        countdown = 0;
        if (status != TESS_OK) {
            assert_true(left <= 0);
            assert_refused(scene.world, status, TESS_OUT_OF_MEMORY, "out of memory");
            assert_true(!keeps_hash || hash_of(fixture) == before);
            assert_ok(fixture, call(&scene));
            refusals++;
        }
    }
    assert_true(refusals > 0);
}

static tess_status read_items(const Scene *scene)
{
    const tess_value *value;
    tess_status status = tess_read(scene->world, scene->hero, scene->items, NULL, 0, &value);
    assert_true((status == TESS_OK) == (value != NULL));
    tess_value_free(value);
    return status;
}

static tess_status list_types(const Scene *scene)
{
    const tess_value *value;
    tess_status status = tess_types(scene->world, &value);
    tess_value_free(value);
    return status;
}

static tess_status set_items(const Scene *scene)
{
    return tess_set(scene->world, scene->hero, scene->items,
                    MAP(ENTRY("a", LIST(NOTE, NIL)), ENTRY("b", LIST(NOTE))));
}

static tess_status insert_key(const Scene *scene)
{
    return tess_write(scene->world, scene->hero, scene->items, STEPS(TEXT("new")), LIST(NOTE));
}

static tess_status append_item(const Scene *scene)
{
    return tess_write(scene->world, scene->hero, scene->items, STEPS(TEXT("old"), WHOLE(0)), NOTE);
}

static tess_status take_snapshot(const Scene *scene)
{
    return tess_snapshot_take(scene->world, &(tess_snapshot){0});
}

static tess_status draw_frame(const Scene *scene)
{
    const tess_frame *frame;
    tess_status status = tess_draw(scene->world, 1, 0, &frame);
    assert_true(status != TESS_OK || frame->command_count == 2);
    return status;
}

static tess_status hold_action(const Scene *scene)
{
    return tess_input_action(scene->world, "jump", 1);
}

static void a_call_that_fails_changes_nothing(void **state)
{
    const Call calls[] = {read_items,  list_types,    set_items,  insert_key,
                          append_item, take_snapshot, draw_frame, hold_action};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        fail_each_allocation(*state, NULL, calls[i], true);
    }
}

static tess_status spawn_orc(const Scene *scene)
{
    size_t count;
    tess_status status = tess_spawn_with(scene->world, scene->orc, scene->hero,
                                         MAP(ENTRY("title", TEXT("chief"))), NULL);
    assert_int_equal(tess_query(scene->world, NAMES("Text"), NULL, NULL, NULL, 0, &count), TESS_OK);
    assert_int_equal(count, status == TESS_OK ? 2 : 1);
    return status;
}

/* It may have used up an id, so the hash can differ. */
static void a_spawn_that_fails_leaves_no_entity(void **state)
{
    fail_each_allocation(*state, NULL, spawn_orc, false);
}

static const char *hear(tess_world *world, const tess_notice *notice)
{
    (void)world;
    (void)notice;
    return NULL;
}

static const char *visit(tess_world *world, const tess_block *block)
{
    (void)world;
    (void)block;
    return NULL;
}

static void add_busy_system(Fixture *fixture, Scene *scene)
{
    assert_ok(fixture, tess_add_system(scene->world,
                                       SYSTEM(.name = "busy", .each = visit, .all = NAMES("Bag"),
                                              .added = hear, .removed = hear, .event = hear,
                                              .on = NAMES("Loot"), .changed = NAMES("Bag"),
                                              .order_by = "Bag.n")));
    fixture_eval(fixture, "step() world:find('imp'):destroy() world:spawn{Bag = {}} "
                          "world:emit('Loot', {name = 'gem'})");
    assert_ok(fixture, tess_reload(scene->world));
}

static tess_status step(const Scene *scene)
{
    return tess_step(scene->world);
}

static void a_turn_that_fails_says_so_and_the_world_goes_on(void **state)
{
    fail_each_allocation(*state, add_busy_system, step, false);
}

static void take_and_play(Fixture *fixture, Scene *scene)
{
    write_file("small.yaml", "components: {A: {text: string}}\nentities: {a: {A: {text: b}}}\n");
    assert_ok(fixture, tess_load(scene->world, "small.yaml"));
    assert_ok(fixture, tess_snapshot_take(scene->world, &scene->snapshot));
    assert_ok(fixture, tess_step(scene->world));
}

static tess_status restore(const Scene *scene)
{
    return tess_snapshot_restore(scene->world, scene->snapshot);
}

static void a_restore_that_fails_changes_nothing(void **state)
{
    fail_each_allocation(*state, take_and_play, restore, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_call_that_fails_changes_nothing),
        FIXTURE_TEST(a_spawn_that_fails_leaves_no_entity),
        FIXTURE_TEST(a_turn_that_fails_says_so_and_the_world_goes_on),
        FIXTURE_TEST(a_restore_that_fails_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
