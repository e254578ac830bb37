/* What tests/property/kernel_test.c doesn't reach: a fused loop's pages, its notes of writes, and
 * worlds and functions of unusual shapes. */
#include "ecs/changes.h"
#include "kernel/fused/kernel.h"
#include "os/pages.h"
#include "runtime/runtime.h"
#include "script/systems.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RELOADS = 50
};

static bool refuses_code;

bool __real_os_pages_protect(void *start, size_t size, PageAccess access);
bool __wrap_os_pages_protect(void *start, size_t size, PageAccess access);

bool __wrap_os_pages_protect(void *start, size_t size, PageAccess access)
{
    if (refuses_code && access == PAGE_ACCESS_READ_EXECUTE) {
        return false;
    }
    return __real_os_pages_protect(start, size, access);
}

static const char MOVE[] = "e.A.x = e.A.x + e.B.x * dt";

/* `start` has the table `all` of that many entities, each with A, B and C. */
static void write_scene(Fixture *fixture, int count, const char *start, const char *each)
{
    Buffer script = {.memory = &fixture->memory};
    write_file("scene.yaml", "components:\n"
                             "  A: {x: f32, n: int}\n"
                             "  B: {x: float, on: bool}\n"
                             "  C: {k: i32}\n"
                             "  Extra: {x: float}\n"
                             "  Off: {}\n"
                             "systems: [subject.lua]\n");
    buffer_format(
        &script,
        "local all = {}\n"
        "return { aspect = { all = { 'A', 'B', 'C' }, none = { 'Off' } },\n"
        "start = function()\n"
        "  for i = 1, %d do\n"
        "    all[i] = world:spawn{ A = { x = i, n = i }, B = { x = i / 3 }, C = { k = i } }\n"
        "  end\n%s\nend,\n"
        "each = function(e, dt)\n%s\nend }\n",
        count, start, each);
    remove("subject.lua"); /* Some file systems flush a file that is overwritten. */
    write_file("subject.lua", buffer_string(&script));
    buffer_free(&script);
}

static const System *subject(const Fixture *fixture)
{
    return fixture->world->current.instance->ecs.schedule.order[0];
}

static uint64_t hash_after_steps(Fixture *fixture)
{
    uint64_t hash = 0;
    for (int tick = 0; tick < 3; tick++) {
        assert_ok(fixture, tess_step(fixture->world));
    }
    assert_ok(fixture, tess_hash(fixture->world, &hash));
    return hash;
}

static uint64_t hash_on_the_vm(Fixture *fixture)
{
    fixture->options.no_kernels = true;
    fixture_load(fixture, "scene.yaml");
    fixture->options.no_kernels = false;
    return hash_after_steps(fixture);
}

static void assert_kernel_does_it_all_as_the_vm_does(Fixture *fixture)
{
    uint64_t expected = hash_on_the_vm(fixture);
    fixture_load(fixture, "scene.yaml");
    assert_int_equal(hash_after_steps(fixture), expected);
    const SystemProfile *profile = &subject(fixture)->profile;
    assert_true(profile->visits > 0);
    assert_int_equal(profile->kernel_lanes - profile->bailed_lanes, profile->visits);
}

/* The bytes of executable memory that no file backs. It fails if any page is writable too. */
static size_t generated_code_size(void)
{
    size_t size = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    for (char line[4096]; fgets(line, sizeof line, maps);) {
        char *rest;
        size_t from = strtoull(line, &rest, 16);
        size_t to = strtoull(rest + 1, &rest, 16);
        assert_false(rest[2] == 'w' && rest[3] == 'x');
        if (rest[3] == 'x' && !strpbrk(rest, "/[")) {
            size += to - from;
        }
    }
    fclose(maps);
    return size;
}

static void code_goes_with_its_state(void **state)
{
    Fixture *fixture = *state;
    size_t at_first = generated_code_size();
    size_t settled_code = 0;
    size_t settled_memory = 0;
    write_scene(fixture, 100, "", MOVE);
    fixture_load(fixture, "scene.yaml");
    for (int i = 0; i <= RELOADS; i++) {
        write_scene(fixture, 100, "", i % 2 ? MOVE : "e.A.x = e.A.x - e.B.x * dt");
        assert_ok(fixture, tess_reload(fixture->world));
        uint64_t lanes = subject(fixture)->profile.kernel_lanes;
        assert_ok(fixture, tess_step(fixture->world));
        assert_int_equal(subject(fixture)->profile.kernel_lanes, lanes + 100);
        if (i == 10) {
            settled_code = generated_code_size();
            settled_memory = fixture->world->memory.used;
        }
    }
    assert_true(settled_code > at_first);
    assert_int_equal(generated_code_size(), settled_code);
    assert_true(fixture->world->memory.used < settled_memory + os_page_size());
    tess_world_destroy(fixture->world);
    fixture->world = NULL;
    assert_int_equal(generated_code_size(), at_first);
}

static void code_counts_against_the_limit(void **state)
{
    (void)state;
    const uint8_t nothing[] = {0xc3};
    Memory memory = {.limit = os_page_size()};
    CodeSpace first;
    CodeSpace second;
    assert_true(code_space_init_with(&first, &memory, nothing, sizeof nothing));
    assert_false(code_space_init_with(&second, &memory, nothing, sizeof nothing));
    assert_true(memory.hit_limit);
    code_space_free(&first);
    assert_int_equal(memory.used, 0);
}

static void blocks_take_over_if_executable_memory_is_refused(void **state)
{
    Fixture *fixture = *state;
    size_t code_size = generated_code_size();
    write_scene(fixture, 100, "", MOVE);
    refuses_code = true;
    assert_kernel_does_it_all_as_the_vm_does(fixture);
    refuses_code = false;
    assert_int_equal(generated_code_size(), code_size);
}

static void a_handful_of_matches_is_not_translated(void **state)
{
    Fixture *fixture = *state;
    write_scene(fixture, 5, "", MOVE);
    fixture_load(fixture, "scene.yaml");
    hash_after_steps(fixture);
    const ScriptSystem *script = subject(fixture)->spec->context;
    assert_int_equal(subject(fixture)->profile.visits, 15);
    assert_int_equal(script->kernels.translations, 0);
}

/* In each eighth of the world, every other entity is off and has lost its own choice of components.
 * Once the pools are compacted, the rows in those are consecutive. */
static void rows_may_lie_in_more_ways_than_there_are_loops(void **state)
{
    write_scene(*state, 8 * 5000,
                "for i = 2, #all, 2 do\n"
                "  all[i]:add('Off')\n"
                "  for bit, name in ipairs{ 'A', 'B', 'C' } do\n"
                "    if i // 5000 >> bit - 1 & 1 == 1 then all[i]:remove(name) end\n"
                "  end\n"
                "end",
                "e.A.x, e.B.x, e.B.on, e.C.k = e.B.x, e.C.k + e.A.n, not e.B.on, e.C.k + 1");
    assert_kernel_does_it_all_as_the_vm_does(*state);
    const ScriptSystem *script = subject(*state)->spec->context;
    assert_true(script->kernels.variants[0].fused->loop_count >= MOST_LOOPS - 1);
}

static void values_outnumber_registers_across_calls_and_deep_branches(void **state)
{
    enum {
        VALUES = 40
    };
    Fixture *fixture = *state;
    Buffer each = {.memory = &fixture->memory};
    buffer_add(&each, "local v0, sum = e.B.x, 0.5\n");
    for (int i = 1; i <= VALUES; i++) {
        buffer_format(&each, "local v%d = v%d * 0.75 + e.A.n %% %d\n", i, i - 1, i + 2);
    }
    buffer_format(&each, "e.A.x = v%d\nif v%d < 0 then\n", VALUES, VALUES);
    for (int i = 1; i <= VALUES; i++) {
        buffer_format(&each, "elseif e.C.k // 3 == %d then sum = math.sin(v%d) / v%d\n", i, i,
                      VALUES + 1 - i);
    }
    buffer_add(&each, "end\ne.B.x = sum");
    for (int i = 1; i <= VALUES; i++) {
        buffer_format(&each, " + v%d", i);
    }
    write_scene(fixture, 150, "", buffer_string(&each));
    buffer_free(&each);
    assert_kernel_does_it_all_as_the_vm_does(fixture);
}

static uint32_t chunks_written_in_a_step(Fixture *fixture, const char *component, uint32_t field)
{
    Instance *instance = fixture->world->current.instance;
    const Schema *schema = catalog_find(&instance->definition->catalog, SCHEMA_COMPONENT, component,
                                        strlen(component));
    Pool *pool = store_pool(&instance->ecs.store, schema);
    uint64_t seen = 0;
    assert_true(changes_watch(pool, instance->ecs.store.memory, field));
    changes_since(pool, field, &seen);
    assert_ok(fixture, tess_step(fixture->world));
    uint32_t chunks = 0;
    for (ChangeScan scan = changes_since(pool, field, &seen); changes_next(&scan);) {
        chunks |= 1U << (scan.first_row >> CHUNK_SHIFT);
    }
    return chunks;
}

static void writes_are_noted_however_the_rows_lie(void **state)
{
    static const char *const starts[] = {
        "for i = 1, 64 do all[i]:add('Off') end",
        "for i = 1, 256 do if i <= 64 or i % 2 == 0 then all[i]:add('Off') end end",
    };
    Fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        char start[256];
        snprintf(start, sizeof start, "%s for i = 1, 256, 2 do all[i]:add('Extra') end", starts[i]);
        write_scene(fixture, 256, start,
                    "e.A.x = e.A.x + e.A.n if e.Extra then e.Extra.x = e.A.x end");
        assert_kernel_does_it_all_as_the_vm_does(fixture);
        assert_int_equal(chunks_written_in_a_step(fixture, "A", 0), 2 | 4 | 8);
        assert_int_equal(chunks_written_in_a_step(fixture, "A", 1), 0);
        assert_int_equal(chunks_written_in_a_step(fixture, "Extra", 0), 1 | 2);
    }
}

int main(void)
{
    const int skipped = 77;
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(code_goes_with_its_state),
        cmocka_unit_test(code_counts_against_the_limit),
        FIXTURE_TEST(blocks_take_over_if_executable_memory_is_refused),
        FIXTURE_TEST(a_handful_of_matches_is_not_translated),
        FIXTURE_TEST(rows_may_lie_in_more_ways_than_there_are_loops),
        FIXTURE_TEST(values_outnumber_registers_across_calls_and_deep_branches),
        FIXTURE_TEST(writes_are_noted_however_the_rows_lie),
    };
    return fused_is_supported() ? cmocka_run_group_tests(tests, NULL, NULL) : skipped;
}
