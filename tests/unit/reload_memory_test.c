/* Loads, reloads and restores when memory runs out, and what many reloads leave behind. It is
 * linked with the allocators wrapped, which reaches the library's calls, Lua's and libyaml's. */
#include "base/slab.h"
#include "instance/derive.h"
#include "os/pages.h"
#include "runtime/runtime.h"
#include "runtime/transition.h"
#include "support/support.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long countdown;        /* The allocation that brings it to zero fails. */
static bool stays_out;        /* And so do all after it. */
static bool counts_only_huge; /* Those of HUGE_PAGE or more, which are aligned. */
static bool uses_slabs;       /* Without them, each of Lua's small blocks can be made to fail. */

void *__real_malloc(size_t size);
void *__real_realloc(void *block, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
char *__real_strdup(const char *string);
size_t __wrap_slab_size_limit(void);
void *__wrap_malloc(size_t size);
void *__wrap_realloc(void *block, size_t size);
int __wrap_posix_memalign(void **block, size_t alignment, size_t size);
char *__wrap_strdup(const char *string);

static bool fails(void)
{
    return !counts_only_huge && (--countdown == 0 || (stays_out && countdown < 0));
}

void *__wrap_malloc(size_t size)
{
    return fails() ? NULL : __real_malloc(size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return fails() ? NULL : __real_realloc(block, size);
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    return --countdown == 0 ? ENOMEM : __real_posix_memalign(block, alignment, size);
}

char *__wrap_strdup(const char *string)
{
    return fails() ? NULL : __real_strdup(string);
}

size_t __wrap_slab_size_limit(void)
{
    return uses_slabs ? SLAB_LARGEST_BLOCK : 0;
}

/* Entries that the edit leaves alone, and that so aren't parsed again. */
#define UNCHANGED "  rock: {Health: {name: rock}}\n  tree:\n  pond:\n"

/* Their pools start out shared between the two worlds, and each is reached in another way. */
#define SAME_FIELDS                                                                                \
    "  Edited: {n: int, text: string}\n  Played: {n: int}\n  Gained: {text: string}\n"             \
    "  Lost: {text: string}\n  Spawned: {text: string}\n  Destroyed: {text: string}\n"             \
    "  Unreached: {list: {type: list, of: int}}\n"

static const char BEFORE[] =
    "include: [parts]\n"
    "components:\n" SAME_FIELDS "  Health: {hp: int, name: string, old: int}\n"
    "  Bag: {items: {type: map, of: {type: record, fields: {n: int, from: entity}}}}\n"
    "resources: {Score: {log: {type: list, of: string}}}\n"
    "events: {Damage: {amount: int}}\n"
    "prefabs:\n"
    "  Orc: {Health: {hp: 1, name: orc}, children: {club: {Health: }}}\n"
    "  Elf: {Edited: {n: 1, text: a}, Played: {n: 1}, Lost: {text: a}}\n"
    "  Gone: {Health: , children: {part: }}\n"
    "entities:\n"
    "  hero: {Bag: {items: {coin: {n: 1, from: orc}}}}\n"
    "  imp: {prefab: Elf, children: {old: {Destroyed: {text: a}}}}\n"
    "  hut: {Gained: , Spawned: , Unreached: {list: [1]}}\n"
    "  orc: {prefab: Orc, count: 3}\n" UNCHANGED;

static const char AFTER[] =
    "include: [parts]\n"
    "components:\n" SAME_FIELDS
    "  Health: {life: {type: float, was: hp}, name: string, new: {type: list, of: int}}\n"
    "  Bag: {items: {type: map, of: {type: record, fields: {n: string, from: entity}}}}\n"
    "resources: {Score: {log: {type: list, of: string}}}\n"
    "events: {Damage: {amount: string}}\n"
    "prefabs:\n"
    "  Elf: {Edited: {n: 2, text: b}, Played: {n: 2}, Gained: {text: b}}\n"
    "  Orc: {Health: {life: 2, name: ork}, Bag: , children: {axe: {Bag: {items: {a: {from: "
    "elf}}}}}}\n"
    "entities:\n"
    "  hero: {Bag: {items: {coin: {n: two, from: elf}}}}\n"
    "  imp: {prefab: Elf, children: {new: {Spawned: {text: b}}}}\n"
    "  hut: {Gained: , Spawned: , Unreached: {list: [1]}}\n"
    "  orc: {prefab: Orc, count: 2}\n"
    "  elf:\n" UNCHANGED;

static const char PLAY[] = "world:spawn('Gone'); step(1); world:find('orc').Health.hp = 5\n"
                           "world:find('orc#2'):destroy(); world.Score.log = {'played'}\n"
                           "world:find('imp').Played.n = 7\n"
                           "world:emit('Damage', {amount = 1}); world:emit('Damage', {}, 1)";

static uint64_t hash_of(Fixture *fixture)
{
    uint64_t hash = 0;
    assert_ok(fixture, tess_hash(fixture->world, &hash));
    return hash;
}

/* As a new file, since some file systems wait for the disk when one is overwritten. */
static void write_scene(const char *text)
{
    remove("scene.yaml");
    write_file("scene.yaml", text);
}

static void play_and_edit(Fixture *fixture)
{
    write_scene(BEFORE);
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, PLAY);
    write_scene(AFTER);
}

static void write_parts(void)
{
    write_file("parts/systems.yaml", "systems: [watch.lua]\n");
    write_file("parts/lib.lua", "return function() end\n");
    write_file("parts/watch.lua", "local f = require 'lib'\n"
                                  "return {aspect = {'Health'}, removed = f, on = {Damage = f}}\n");
}

/* Less the message and the list of files to watch, which a refusal is meant to change. */
static size_t bytes_held(tess_world *world)
{
    /* A list that a formula gave is held until another is asked for, so ask for a fixed one. */
    const Instance *instance = world->current.instance;
    const Catalog *catalog = &instance->definition->catalog;
    for (uint32_t i = 0; i < catalog->schemas[SCHEMA_RESOURCE].count; i++) {
        derive_body_values(instance, RESOURCE_SLOT, catalog->schemas[SCHEMA_RESOURCE].items[i],
                           NULL);
    }
    buffer_free(&world->error);
    watcher_free(&world->watcher);
    return world->memory.used;
}

/* Makes the call with that allocation failing. `*left` is above zero if it made fewer. */
static tess_status call_failing(Fixture *fixture, tess_status (*call)(tess_world *), long turn,
                                long *left)
{
    /* So that gathering what the world says allocates nothing. */
    buffer_clear(&fixture->said);
    assert_true(buffer_reserve(&fixture->said, 4096));
    countdown = turn;
    tess_status status = call(fixture->world);
    *left = countdown;
    countdown = 0;
    return status;
}

/* As call_failing, but every later allocation fails too. */
static tess_status call_running_out(Fixture *fixture, tess_status (*call)(tess_world *), long turn,
                                    long *left)
{
    assert_true(buffer_reserve(&fixture->said, 4096));
    stays_out = true;
    tess_status status = call_failing(fixture, call, turn, left);
    stays_out = false;
    return status;
}

/* Each failure must leave the same world, holding the same bytes, ready for the next attempt. */
static void fail_each_allocation(Fixture *fixture, void (*prepare)(Fixture *),
                                 tess_status (*call)(tess_world *))
{
    write_parts();
    prepare(fixture);
    uint64_t before = hash_of(fixture);
    assert_ok(fixture, tess_save(fixture->world, "save.yaml"));
    assert_ok(fixture, call(fixture->world));
    uint64_t after = hash_of(fixture);
    prepare(fixture);
    long refusals = 0;
    for (long turn = 1, left = 0; left <= 0; turn++) {
        size_t held = bytes_held(fixture->world);
        tess_status status = call_failing(fixture, call, turn, &left);
        if (status == TESS_OK) {
            assert_int_equal(hash_of(fixture), after);
            prepare(fixture);
            continue;
        }
        refusals++;
        if (left > 0 || !strstr(tess_error(fixture->world), "out of memory")) {
            fail_msg("allocation %ld: status %d:\n%s", turn, status, tess_error(fixture->world));
        }
        assert_int_equal(hash_of(fixture), before);
        assert_int_equal(bytes_held(fixture->world), held);
    }
    assert_true(refusals > 0);
}

static tess_status load(tess_world *world)
{
    return tess_load(world, "scene.yaml");
}

static tess_status restore(tess_world *world)
{
    return tess_restore(world, "save.yaml");
}

static tess_status save(tess_world *world)
{
    return tess_save(world, "save.yaml");
}

static void load_survives_each_failed_allocation(void **state)
{
    fail_each_allocation(*state, play_and_edit, load);
}

static void reload_survives_each_failed_allocation(void **state)
{
    fail_each_allocation(*state, play_and_edit, tess_reload);
}

static tess_status go_back(tess_world *world)
{
    Requests *requests = &world->vm_config.requests;
    tess_status status = runtime_enter(world, true, true);
    assert_int_equal(status, TESS_OK);
    transition_switch(world, requests);
    return runtime_leave(world);
}

/* The request to go back is left waiting, so that each attempt can use it. */
static void leave_and_edit(Fixture *fixture)
{
    write_scene(BEFORE);
    fixture_load(fixture, "scene.yaml");
    requests_clear(&fixture->world->vm_config.requests);
    fixture_eval(fixture, PLAY);
    write_file("cave.yaml", BEFORE);
    fixture_eval(fixture, "world:switch('cave.yaml', {remember = true, keep = {'Score', "
                          "world:find('hero'), world:find('imp'), world:find('hut')}})");
    fixture_eval(fixture, "local hero = world:find('hero') hero:add('Health', {name = 'x'})\n"
                          "hero:tween('Health.hp', 9, 1) world:spawn('Orc', {parent = hero})");
    write_scene(AFTER);
    Memory *memory = &fixture->world->memory;
    Requests *requests = &fixture->world->vm_config.requests;
    requests->path = mem_string(memory, "scene.yaml");
    requests->keep.remembers = true;
    assert_true(ARRAY_PUSH(memory, requests->keep.entities, 1));
    assert_true(bitset_reserve(&requests->keep.resources, memory, 0));
    bitset_add(&requests->keep.resources, 0);
}

static void resuming_survives_each_failed_allocation(void **state)
{
    fail_each_allocation(*state, leave_and_edit, go_back);
}

static void restoring_a_remembered_scene_survives_each_failed_allocation(void **state)
{
    fail_each_allocation(*state, leave_and_edit, restore);
}

/* However the reading ends, the player's file is whole afterwards. */
static void options_survive_each_failed_allocation(void **state)
{
    Fixture *fixture = *state;
    write_scene("use: input\ninput: {jump: a}\n"
                "resources: {Options: {_persist: true, names: {type: list, of: string}}}\n");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "world.Options.names = {'kept'} input.bind('jump', 'j')");
    for (long turn = 1, left = 0; left <= 0; turn++) {
        call_failing(fixture, load, turn, &left);
    }
    assert_string_equal(fixture_eval(fixture, "world.Options.names[1], input.keys('jump')[1]"),
                        "kept\tj");
}

static const void *cells_of(const Fixture *fixture, const char *name)
{
    const Store *store = &fixture->world->current.instance->ecs.store;
    const Schema *schema = catalog_find(store->catalog, SCHEMA_COMPONENT, name, strlen(name));
    return store_pool(store, schema)->columns[0].cells;
}

static void reload_copies_only_the_pools_that_it_changes(void **state)
{
    Fixture *fixture = *state;
    write_parts();
    play_and_edit(fixture);
    const void *unreached = cells_of(fixture, "Unreached");
    const void *edited = cells_of(fixture, "Edited");
    assert_ok(fixture, tess_reload(fixture->world));
    assert_ptr_equal(cells_of(fixture, "Unreached"), unreached);
    assert_ptr_not_equal(cells_of(fixture, "Edited"), edited);
    assert_string_equal(fixture_eval(fixture, "world:find('hut').Unreached.list[1]"), "1");
}

static void reload_survives_each_failed_slab(void **state)
{
    uses_slabs = true;
    fail_each_allocation(*state, play_and_edit, tess_reload);
    uses_slabs = false;
}

static void restore_survives_each_failed_allocation(void **state)
{
    fail_each_allocation(*state, play_and_edit, restore);
}

static void save_survives_each_failed_allocation(void **state)
{
    fail_each_allocation(*state, play_and_edit, save);
}

static void load_small_and_write_huge(Fixture *fixture)
{
    write_scene("components: {Health: {hp: int}}\nentities: {orc: {Health: , count: 2}}\n");
    fixture_load(fixture, "scene.yaml");
    Buffer large = {.memory = &fixture->memory};
    buffer_format(&large,
                  "components: {Note: {text: string}}\n"
                  "entities: {note: {Note: {text: a%*sz}}}\n",
                  HUGE_PAGE, "");
    write_scene(buffer_string(&large));
    buffer_free(&large);
}

/* The small scenes above never ask for a huge block. A failure in the second look at a file that
 * was just written only makes the reload start over, so that one must give the whole result. */
static void reload_survives_each_failed_huge_allocation(void **state)
{
    Fixture *fixture = *state;
    load_small_and_write_huge(fixture);
    assert_ok(fixture, tess_reload(fixture->world));
    uint64_t after = hash_of(fixture);
    load_small_and_write_huge(fixture);
    uint64_t before = hash_of(fixture);
    assert_int_not_equal(after, before);
    long refusals = 0;
    for (long turn = 1, left = 0; left <= 0; turn++) {
        size_t held = bytes_held(fixture->world);
        counts_only_huge = true;
        tess_status status = call_failing(fixture, tess_reload, turn, &left);
        counts_only_huge = false;
        if (status == TESS_OK) {
            assert_int_equal(hash_of(fixture), after);
            load_small_and_write_huge(fixture);
            continue;
        }
        refusals++;
        assert_true(left <= 0);
        assert_contains(tess_error(fixture->world), "out of memory");
        assert_int_equal(hash_of(fixture), before);
        assert_int_equal(bytes_held(fixture->world), held);
    }
    assert_true(refusals > 0);
}

static void ten_thousand_reloads_leave_memory_flat(void **state)
{
    Fixture *fixture = *state;
    size_t early = 0;
    write_file("idle.lua", "return {update = function() end}\n");
    for (int i = 0; i <= 10000; i++) {
        /* Every name is new, so that anything kept by name would pile up. */
        char text[200];
        snprintf(text, sizeof text,
                 "components: {Note: {text: string, f%05d: int}}\nsystems: [idle.lua]\n"
                 "entities: {kept: {Note: {text: t%05d}}, e%05d: {Note: }}\n",
                 i, i, i);
        write_scene(text);
        assert_ok(fixture,
                  i == 0 ? fixture_try_load(fixture, "scene.yaml") : tess_reload(fixture->world));
        buffer_clear(&fixture->said);
        early = i == 100 ? fixture->world->memory.used : early;
    }
    assert_int_equal(fixture->world->memory.used, early);
    assert_string_equal(fixture_eval(fixture, "world:find('kept').Note.text"), "t10000");
}

static const char *spawn_an_orc(tess_world *world, const tess_block *block)
{
    tess_id orc;
    bool spawned = tess_resolve(world, TESS_PREFAB, "Orc", &orc) == TESS_OK &&
                   tess_spawn(world, orc, NULL) == TESS_OK;
    ((int64_t *)block->writes[0])[block->count - 1]++;
    return spawned ? NULL : tess_error(world);
}

static const char *say_hello(tess_world *world, tess_call *call)
{
    (void)world;
    call->results[call->result_count++] = (tess_value){.type = TESS_STRING, .string = "hello"};
    return NULL;
}

/* Returns the first status that isn't TESS_OK. */
static tess_status be_a_host(tess_world *world)
{
    const tess_system system = {.size = sizeof system,
                                .name = "breed",
                                .each = spawn_an_orc,
                                .writes = (const char *const[]){"Health.hp: int", NULL}};
    const tess_function function = {.size = sizeof function, .name = "hello", .call = say_hello};
    tess_id name = {0};
    tess_id damage = {0};
    tess_entity orc = {0};
    tess_status status = tess_add_function(world, &function);
    status = status ? status : tess_add_system(world, &system);
    status = status ? status : tess_resolve(world, TESS_COMPONENT, "Health.name", &name);
    status = status ? status : tess_resolve(world, TESS_EVENT, "Damage", &damage);
    status = status ? status
                    : tess_query(world, (const char *const[]){"Health", NULL}, NULL, NULL, &orc, 1,
                                 &(size_t){0});
    status = status
                 ? status
                 : tess_set(world, orc, name, (tess_value){.type = TESS_STRING, .string = "ork"});
    status = status ? status : tess_emit(world, orc, damage, NULL, NULL, 0, 0);
    return status ? status : tess_step(world);
}

static void host_code_that_runs_out_of_memory_leaves_a_world_that_runs(void **state)
{
    Fixture *fixture = *state;
    write_scene("components: {Health: {hp: int, name: string}}\n"
                "events: {Damage: {}}\n"
                "prefabs: {Orc: {Health: }}\n"
                "entities: {orc: {prefab: Orc, count: 8}}\n");
    for (long turn = 1, left = 0; left <= 0; turn++) {
        fixture_load(fixture, "scene.yaml");
        tess_status status = call_failing(fixture, be_a_host, turn, &left);
        assert_true(left <= 0 || status == TESS_OK);
        if (status != TESS_OK) {
            assert_contains(tess_error(fixture->world), "memory");
        }
        assert_ok(fixture, tess_step(fixture->world));
    }
    assert_string_equal(fixture_eval(fixture, "print(host.hello(), world:count{'Health'})"),
                        "hello\t10");
}

#ifdef HAVE_BOX2D
static void module_tables_survive_each_failed_allocation(void **state)
{
    Fixture *fixture = *state;
    write_scene("use: [physics]\n"
                "entities:\n"
                "  ball: {Position: , Body: , Collider: }\n"
                "  zone: {Position: , Collider: {sensor: true}}\n");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "step(2); physics.force(world:find('ball'), 5, 0); save('save.yaml')");
    uint64_t saved = hash_of(fixture);
    read_file("save.yaml", &fixture->answer);
    assert_contains(fixture->answer.bytes, "contacts:");
    assert_contains(fixture->answer.bytes, "forces:");
    for (long turn = 1, left = 0; left <= 0; turn++) {
        assert_ok(fixture, tess_step(fixture->world));
        uint64_t before = hash_of(fixture);
        tess_status status = call_failing(fixture, restore, turn, &left);
        assert_int_equal(hash_of(fixture), status == TESS_OK ? saved : before);
    }
}
#endif

static void play_and_edit_maps(Fixture *fixture)
{
    static const char map[] =
        "<map width='2' height='1' tilewidth='8' tileheight='8'>"
        "<tileset firstgid='1' source='tiles.tsj'/>"
        "<layer id='1' name='Walls' width='2' height='1'><data encoding='csv'>%d,0</data></layer>"
        "<objectgroup><object id='1' name='door' type='Door' x='%d'/></objectgroup></map>";
    char text[sizeof map];
    write_file("tiles.ppm", "P3\n1 1\n255\n255 0 0\n");
    write_file("tiles.tsj", "{\"type\": \"tileset\", \"tilewidth\": 8, \"tileheight\": 8, "
                            "\"image\": \"tiles.ppm\", \"imagewidth\": 8, \"imageheight\": 8}");
    write_scene(
        "use: [tilemap]\nentities:\n  level:\n    tilemap:\n      file: level.tmx\n"
        "      solid: Walls\n      classes: {Door: {Velocity: {x: =properties.speed or 1}}}\n");
    for (int version = 0; version < 2; version++) {
        snprintf(text, sizeof text, map, version, version);
        write_file("level.tmx", text);
        if (version == 0) {
            fixture_load(fixture, "scene.yaml");
            fixture_eval(fixture, "tilemap.set(world:find('level/Walls'), 2, 1, 1) step()");
        }
    }
}

static void maps_survive_each_failed_allocation(void **state)
{
    fail_each_allocation(*state, play_and_edit_maps, tess_reload);
    fail_each_allocation(*state, play_and_edit_maps, restore);
}

static void sheets_and_sounds_survive_each_failed_allocation(void **state)
{
    Fixture *fixture = *state;
    static const char two_samples[] = "RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x44\xac\0\0"
                                      "\x88\x58\1\0\2\0\x10\0data\4\0\0\0\1\0\1\0";
    write_bytes("hum.wav", two_samples, sizeof two_samples - 1);
    write_file("art/hero.ppm", "P3\n1 1\n255\n255 0 0\n");
    write_file("hero.json",
               "{\"frames\": [{\"frame\": {\"x\": 0, \"y\": 0, \"w\": 1, \"h\": 1}}],\n"
               " \"meta\": {\"image\": \"art/hero.ppm\",\n"
               "          \"frameTags\": [{\"name\": \"walk\", \"from\": 0, \"to\": 0}]}}\n");
    write_scene("use: [audio]\npatch: {Music: {track: hum.wav}}\nentities:\n"
                "  a: {Position: , Sprite: {sheet: hero.json}, Animation: {current: walk},\n"
                "      Sound: {file: hum.wav}}\n");
    fixture_load(fixture, "scene.yaml");
    for (long turn = 1, left = 0; left <= 0; turn++) {
        if (call_failing(fixture, tess_reload, turn, &left) != TESS_OK) {
            assert_contains(tess_error(fixture->world), "out of memory");
        }
        assert_ok(fixture, tess_step(fixture->world));
    }
}

static void a_kernel_that_found_no_memory_is_made_later(void **state)
{
    Fixture *fixture = *state;
    write_scene("components: {Health: {hp: int}}\nentities: {orc: {Health: }}\n"
                "systems: [heal.lua]\n");
    write_file(
        "heal.lua",
        "return {aspect = {'Health'}, each = function(e) e.Health.hp = e.Health.hp + 1 end}");
    for (long turn = 1, left = 0; left <= 0; turn++) {
        fixture_load(fixture, "scene.yaml");
        bool ticked = call_failing(fixture, tess_step, turn, &left) == TESS_OK;
        assert_ok(fixture, tess_step(fixture->world));
        assert_string_equal(fixture_eval(fixture, "world:find('orc').Health.hp"),
                            ticked ? "2" : "1");
        buffer_clear(&fixture->answer);
        assert_ok(fixture, tess_describe(fixture->world, NULL, append_to_buffer, &fixture->answer));
        assert_contains(fixture->answer.bytes, "  kernel\n");
    }
}

#define QUERIED_TYPES                                                                              \
    "components:\n"                                                                                \
    "  Owned: {by: {type: entity, on_target_destroyed: destroy}}\n"                                \
    "  Squad: {all: {type: list, of: entity, on_target_destroyed: remove_item}, name: string}\n"   \
    "  Spot: {x: float, near: entity}\n"                                                           \
    "events: {Done: {note: {type: string, default: done}}}\n"                                      \
    "systems: [queries.lua]\n"

static const char QUERIED_SCRIPT[] =
    "local function idle() end\n"
    "return {aspect = {'Spot'}, changed = {'Spot', 'Squad'}, order_by = 'parents',\n"
    "        each = idle, removed = idle, on = {Done = idle}}\n";

static const char QUERIED_PLAY[] =
    "king, army = world:find('king'), world:find('army'); step()\n"
    "page = world:spawn{Owned = {by = king}, Spot = {}}\n"
    "army.Squad.all = {king, page, army}; army.Spot.near = page; step()\n"
    "army:tween('Spot.x', 1, 1 / 60, {on_done = 'Done'}); army.Squad.name = 'first'\n"
    "save('save.yaml')";

static void play_queries_and_edit(Fixture *fixture)
{
    write_file("queries.lua", QUERIED_SCRIPT);
    write_scene(QUERIED_TYPES
                "entities: {king: , army: {Squad: , Spot: , children: {tent: {Spot: }}}}");
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, QUERIED_PLAY);
    write_scene(QUERIED_TYPES
                "entities: {army: {Squad: , Spot: , children: {tent: {Spot: , enabled: no}}}}");
}

static void queries_survive_a_failed_reload_or_restore(void **state)
{
    Fixture *fixture = *state;
    tess_status (*const calls[])(tess_world *) = {tess_reload, restore};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        play_queries_and_edit(fixture);
        uint64_t before = hash_of(fixture);
        assert_ok(fixture, calls[i](fixture->world));
        uint64_t after = hash_of(fixture);
        assert_string_equal(fixture_eval(fixture, "#army.Squad.all, world:count{}"), "1\t1");
        play_queries_and_edit(fixture);
        for (long turn = 1, left = 0; left <= 0; turn++) {
            size_t held = bytes_held(fixture->world);
            if (call_failing(fixture, calls[i], turn, &left) == TESS_OK) {
                assert_int_equal(hash_of(fixture), after);
                play_queries_and_edit(fixture);
                continue;
            }
            assert_int_equal(hash_of(fixture), before);
            assert_int_equal(bytes_held(fixture->world), held);
        }
    }
}

static tess_status clone_army(tess_world *world)
{
    return tess_eval(world, "copy = army:clone()");
}

static void a_clone_is_made_whole_or_not_at_all(void **state)
{
    Fixture *fixture = *state;
    for (long turn = 1, left = 0; left <= 0; turn++) {
        play_queries_and_edit(fixture);
        fixture_eval(fixture, "army:child('tent').enabled = false; page.parent = army");
        bool cloned = call_failing(fixture, clone_army, turn, &left) == TESS_OK;
        assert_string_equal(
            fixture_eval(fixture, "step(); print(world:count{include_disabled = true})"),
            cloned ? "7" : "4");
    }
    assert_string_equal(fixture_eval(fixture, "copy.Spot.near.parent == copy"), "true");
}

static tess_status use_each_query(tess_world *world)
{
    return tess_eval(world, "world:where('Spot.near', page); world:where('Squad.name', 'first')\n"
                            "army.enabled = false; army.enabled = true; king:destroy()\n"
                            "for _ in world:each({}, {order_by = 'Spot.x'}) do end\n"
                            "for _ in ipairs(army.Squad.all) do end\n"
                            "army:child('tent'):tween('Spot.x', 2, 1, {on_done = 'Done'}); step()");
}

/* A call may get halfway. It must then say so, and leave answers that agree with the fields. */
static void queries_that_run_out_of_memory_stay_right(void **state)
{
    Fixture *fixture = *state;
    long refusals = 0;
    for (long turn = 1, left = 0; left <= 0; turn++) {
        play_queries_and_edit(fixture);
        if (call_failing(fixture, use_each_query, turn, &left) == TESS_OK) {
            assert_string_equal(fixture_eval(fixture, "page:alive(), #army.Squad.all"), "false\t1");
        } else {
            assert_contains(tess_error(fixture->world), "memory");
            refusals++;
        }
        fixture_eval(fixture, "army.enabled = true; step(); assert(army.Spot.x == 1)\n"
                              "assert(#world:where('Spot.near', nil) == 2)\n"
                              "assert(#world:where('Squad.all', army) == 1)");
    }
    assert_true(refusals > 0);
}

static const char FORMULAS_BEFORE[] =
    "format: 2\n"
    "use: [transform]\n"
    "settings: {seed: 1}\n"
    "constants: {base: 10, tiers: [1, =base // 2], title: {short: Sir}}\n"
    "types:\n"
    "  Gait: {type: enum, values: [walk, run]}\n"
    "  Effect: {type: variant, of: {Cure: {amount: int, by: entity}, Stun: {}}}\n"
    "components:\n"
    "  Stats: {hp: {type: int, default: =base}, name: string, effect: Effect}\n"
    "  Bag: {tags: {type: list, of: string}, stock: {type: map, keys: prefab, of: Gait}}\n"
    "  Mood: {moods: {type: list, of: int, default: ['=random_int(1, 99)']}}\n"
    "resources: {Weather: {winds: {type: list, of: float, default: ['=normal(5, 1)']}}}\n"
    "prefabs:\n"
    "  Wolf: {params: {rank: int}, Stats: {name: =title.short .. rank .. copy}}\n"
    "  Imp:\n"
    "    params: {rank: {type: int, default: '=pick(1, 2)'}, gait: Gait, gift: Effect}\n"
    "    Stats: {hp: '=inherited + tiers[2] * rank', effect: =gift}\n"
    "    Bag: {tags: [weak, =gait], stock: {Imp: =gait}}\n"
    "    children:\n"
    "      cub: {prefab: Wolf, count: =rank, with: {rank: =rank - 1}}\n"
    "      flag: {enabled: =rank > 2, at: '={{x = rank, y = 0}}'}\n"
    "entities:\n"
    "  chief: {prefab: Imp, with: {rank: 3, gift: {Cure: {by: chief}}}, Bag: {tags+: [big]}}\n";

static const char FORMULAS_AFTER[] =
    "format: 2\n"
    "use: [transform]\n"
    "settings: {seed: 1}\n"
    "constants: {base: 10, tiers: [1, =base // 2], title: {short: Lord}}\n"
    "types:\n"
    "  Gait: {type: enum, values: [walk, sprint], was_values: {sprint: run}}\n"
    "  Effect: {type: variant, of: {Heal: {_was: Cure, amount: float, by: entity}, Stun: {}}}\n"
    "components:\n"
    "  Stats: {hp: {type: int, default: =base}, name: string, effect: Effect}\n"
    "  Bag: {tags: {type: list, of: string}, stock: {type: map, keys: prefab, of: Gait}}\n"
    "  Mood: {moods: {type: list, of: int, default: ['=random_int(1, 999)']}}\n"
    "resources: {Weather: {winds: {type: list, of: float, default: ['=normal(6, 1)']}}}\n"
    "prefabs:\n"
    "  Wolf: {params: {rank: int}, Stats: {name: =title.short .. rank .. copy}}\n"
    "  Orc:\n"
    "    was: Imp\n"
    "    params: {level: {type: int, was: rank, default: 2}, gait: Gait, gift: Effect}\n"
    "    Stats: {hp: '=inherited + tiers[2] * level', effect: =gift}\n"
    "    Bag: {tags: [weak, =gait], stock: {Orc: =gait}}\n"
    "    children:\n"
    "      pup: {was: cub, prefab: Wolf, count: =level + 1, with: {rank: =level}}\n"
    "      flag: {enabled: =level > 1, at: '={{x = level, y = 1}}'}\n"
    "entities:\n"
    "  boss: {was: chief, prefab: Orc, with: {gift: {Heal: {by: boss}}}, Bag: {tags-: [weak]}}\n"
    "  post: {count: =base // 10, Position: [=copy, 0]}\n"
    "patch: {base: 20, boss: {with: {level: 1}}}\n";

static void play_formulas(Fixture *fixture)
{
    write_scene(FORMULAS_BEFORE);
    fixture_load(fixture, "scene.yaml");
    fixture_eval(fixture, "imp = world:spawn('Imp', {with = {rank = 2, gait = 'run'}})\n"
                          "imp:add('Mood'); imp:clone(); imp.Stats.hp = 1\n"
                          "chief = world:find('chief'); step()");
}

static void play_formulas_and_edit(Fixture *fixture)
{
    play_formulas(fixture);
    write_scene(FORMULAS_AFTER);
}

static void formulas_survive_a_failed_load_reload_save_or_restore(void **state)
{
    fail_each_allocation(*state, play_formulas_and_edit, load);
    fail_each_allocation(*state, play_formulas_and_edit, tess_reload);
    fail_each_allocation(*state, play_formulas_and_edit, save);
    fail_each_allocation(*state, play_formulas_and_edit, restore);
}

static tess_status spawn_with_parameters(tess_world *world)
{
    return tess_eval(world, "made = world:spawn('Imp', {parent = chief, with = {rank = 3, gait = "
                            "'run', gift = {kind = 'Cure', amount = constants.tiers[2]}}})");
}

static tess_status add_with_a_draw(tess_world *world)
{
    return tess_eval(world, "made = chief; chief:add('Mood')");
}

static tess_status clone_with_parameters(tess_world *world)
{
    return tess_eval(world, "made = chief:clone()");
}

/* With no ids, since a spawn that failed has used some up. */
static const char *describe_formulas_world(Fixture *fixture)
{
    return fixture_eval(fixture,
                        "local lines = {}\n"
                        "for e in world:each{include_disabled = true} do\n"
                        "  lines[#lines + 1] = ('%s %s %s %s %s %s'):format(e.name, e.enabled,\n"
                        "    #e.children, e.Stats and e.Stats.hp .. e.Stats.name,\n"
                        "    e.Mood and e.Mood.moods[1], e.prefab and e.params.rank)\n"
                        "end\n"
                        "table.sort(lines); print(table.concat(lines, '\\n'))");
}

/* Memory stays out, since a call whose direct path fails is tried again by the usual one. After a
 * failure the call is repeated, which would show anything that was left half done. */
static void fail_each_allocation_of_script(Fixture *fixture, tess_status (*call)(tess_world *))
{
    Buffer before = {.memory = &fixture->memory};
    Buffer after = {.memory = &fixture->memory};
    play_formulas(fixture);
    buffer_add(&before, describe_formulas_world(fixture));
    assert_ok(fixture, call(fixture->world));
    buffer_add(&after, describe_formulas_world(fixture));
    assert_string_not_equal(before.bytes, after.bytes);
    long refusals = 0;
    for (long turn = 1, left = 0; left <= 0; turn++) {
        play_formulas(fixture);
        if (call_running_out(fixture, call, turn, &left) != TESS_OK) {
            refusals++;
            assert_contains(tess_error(fixture->world), "memory");
            assert_string_equal(describe_formulas_world(fixture), before.bytes);
            assert_ok(fixture, call(fixture->world));
        }
        assert_string_equal(describe_formulas_world(fixture), after.bytes);
    }
    assert_true(refusals > 0);
    buffer_free(&before);
    buffer_free(&after);
}

static void a_call_that_runs_formulas_is_done_whole_or_not_at_all(void **state)
{
    fail_each_allocation_of_script(*state, spawn_with_parameters);
    fail_each_allocation_of_script(*state, add_with_a_draw);
    fail_each_allocation_of_script(*state, clone_with_parameters);
}

static Buffer explanation;

static tess_status explain(tess_world *world)
{
    buffer_clear(&explanation);
    tess_status status = tess_describe(world, "chief", append_to_buffer, &explanation);
    status = status ? status : tess_describe(world, "Imp", append_to_buffer, &explanation);
    return status ? status : tess_dump(world, append_to_buffer, &explanation);
}

static void formulas_are_explained_whole_or_not_at_all(void **state)
{
    Fixture *fixture = *state;
    Buffer whole = {.memory = &fixture->memory};
    explanation = (Buffer){.memory = &fixture->memory};
    play_formulas(fixture);
    uint64_t hash = hash_of(fixture);
    assert_ok(fixture, explain(fixture->world));
    buffer_add(&whole, buffer_string(&explanation));
    assert_contains(whole.bytes, "=inherited + tiers[2] * rank");
    long refusals = 0;
    for (long turn = 1, left = 0; left <= 0; turn++) {
        if (call_failing(fixture, explain, turn, &left) == TESS_OK) {
            assert_string_equal(buffer_string(&explanation), whole.bytes);
        } else {
            assert_contains(tess_error(fixture->world), "out of memory");
            refusals++;
        }
        assert_int_equal(hash_of(fixture), hash);
    }
    assert_true(refusals > 0);
    buffer_free(&whole);
    buffer_free(&explanation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(formulas_survive_a_failed_load_reload_save_or_restore),
        FIXTURE_TEST(a_call_that_runs_formulas_is_done_whole_or_not_at_all),
        FIXTURE_TEST(formulas_are_explained_whole_or_not_at_all),
        FIXTURE_TEST(queries_survive_a_failed_reload_or_restore),
        FIXTURE_TEST(queries_that_run_out_of_memory_stay_right),
        FIXTURE_TEST(a_clone_is_made_whole_or_not_at_all),
        FIXTURE_TEST(maps_survive_each_failed_allocation),
        FIXTURE_TEST(sheets_and_sounds_survive_each_failed_allocation),
        FIXTURE_TEST(a_kernel_that_found_no_memory_is_made_later),
        FIXTURE_TEST(host_code_that_runs_out_of_memory_leaves_a_world_that_runs),
        FIXTURE_TEST(load_survives_each_failed_allocation),
#ifdef HAVE_BOX2D
        FIXTURE_TEST(module_tables_survive_each_failed_allocation),
#endif
        FIXTURE_TEST(reload_survives_each_failed_allocation),
        FIXTURE_TEST(reload_copies_only_the_pools_that_it_changes),
        FIXTURE_TEST(reload_survives_each_failed_slab),
        FIXTURE_TEST(restore_survives_each_failed_allocation),
        FIXTURE_TEST(resuming_survives_each_failed_allocation),
        FIXTURE_TEST(restoring_a_remembered_scene_survives_each_failed_allocation),
        FIXTURE_TEST(options_survive_each_failed_allocation),
        FIXTURE_TEST(save_survives_each_failed_allocation),
        FIXTURE_TEST(reload_survives_each_failed_huge_allocation),
        FIXTURE_TEST(ten_thousand_reloads_leave_memory_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
