/* The native compiler changes nothing but the speed. Each random program runs on the Lua VM and
 * compiled in several ways, and all must give the same hashes, output and errors. Along the way,
 * the heap must stay sound and every frame within the stack.
 *
 *     native_property_test [COUNT [FIRST_SEED [PROGRAM]]]
 *
 * PROGRAM is a file to run in place of the seed's own, for cutting a failure down.
 */
#include "base/random.h"
#include "runtime/window/frames.h"
#include "script/compiler/bytecode.h"
#include "script/compiler/native/native.h"
#include "script/internals/layout.h"
#include "script/vm.h"
#include "support/random_program/heap_check.h"
#include "support/random_program/random_program.h"
#include "support/random_program/stresses.h"
#include "support/support.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_CASES = 200,
    TICKS = 3,
};

typedef enum Mode {
    MODE_VM,
    MODE_COMPILED,
    MODE_EXITS,
    MODE_COLLECTOR,
    MODE_COUNT,
} Mode;

static const char *const MODE_NAMES[MODE_COUNT] = {
    "on the VM", "compiled", "with forced exits and slow paths", "with the collector under stress"};

typedef struct Trial {
    uint64_t count;
    uint64_t first_seed;
    const char *program_path;
    Buffer program;
    Buffer expected;
    Buffer failure; /* What to say if the run that is under way goes wrong. */
    NativeProbe probe;
    Stresses stresses;
    bool has_compiler;
    bool knows_layout;
    bool hides_layout;
    uint64_t program_instructions; /* Of this case alone. */
    uint64_t vm_instructions;
    uint64_t compiled_instructions;   /* With some jumps that no hook of the VM sees. */
    uint64_t uncompiled_instructions; /* Those that the same runs left to the VM. */
    uint64_t instructions_between_exits;
    uint64_t failing;
    bool opcodes[BC_COUNT]; /* Those that have run. */
} Trial;

/* Neither a hook nor a signal handler takes a context. */
static Trial trial;

bool __real_layout_is_known(lua_State *lua);
bool __wrap_layout_is_known(lua_State *lua);

bool __wrap_layout_is_known(lua_State *lua)
{
    trial.knows_layout = __real_layout_is_known(lua);
    return trial.knows_layout && !trial.hides_layout;
}

static void count_instruction(lua_State *lua, lua_Debug *event)
{
    (void)event;
    if (trial.knows_layout) {
        Opcode opcode = bytecode_decode(layout_thread(lua)->call->next_instruction[-1]).opcode;
        trial.opcodes[opcode] = true;
    }
    trial.program_instructions++;
}

static void count_uncompiled_instruction(lua_State *lua, lua_Debug *event)
{
    (void)lua;
    (void)event;
    trial.uncompiled_instructions++;
}

static void report_abort(int signal_number)
{
    (void)signal_number;
    _exit(write(STDERR_FILENO, trial.failure.bytes, trial.failure.length) < 0 ? 2 : 1);
}

/* After an exit the VM runs all the rest of that call. So short periods leave near the start of
 * each, and it takes long ones to leave deep in inlined calls and loops. */
static NativeProbe choose_exits(Random *random)
{
    static const uint32_t slow_periods[] = {0, 0, 0, 1, 2, 3, 7, 13};
    uint64_t period =
        2 + random_up_to(random, trial.program_instructions >> random_up_to(random, 7));
    uint64_t countdown = 1 + random_up_to(random, period);
    return (NativeProbe){.countdown = countdown,
                         .exit_period = period,
                         .slow_period = slow_periods[random_up_to(random, 7)]};
}

static void stress_collector(lua_State *lua, Random *random)
{
    if (random_up_to(random, 1) == 0) {
        lua_gc(lua, LUA_GCGEN, 1, 20);
    } else {
        trial.stresses.keeps_collector_mode = true;
        /* It never pauses, and takes a small step every few allocations. */
        lua_gc(lua, LUA_GCINC, 4, 4 << random_up_to(random, 7), 1 + (int)random_up_to(random, 7));
        lua_gc(lua, LUA_GCSTEP, 0);
    }
}

static void load(Fixture *fixture, uint64_t seed, Mode mode)
{
    Random random = random_seeded(~seed);
    fixture->options.has_seed = true;
    fixture->options.seed = (int64_t)seed;
    fixture->options.no_kernels = mode == MODE_VM;
    /* The VM shares the library's direct paths, unless it must do without Lua's layout. */
    trial.hides_layout = mode == MODE_VM && seed % 4 != 0;
    tess_world_destroy(fixture->world);
    assert_int_equal(tess_world_create(&fixture->options, &fixture->world), TESS_OK);
    trial.probe = mode == MODE_EXITS ? choose_exits(&random) : (NativeProbe){0};
    /* A probe changes the code, so one mode runs with none. */
    fixture->world->vm_config.native_probe = mode == MODE_COMPILED ? NULL : &trial.probe;
    assert_ok(fixture, tess_load(fixture->world, seed % 5 == 0 ? "pruning.yaml" : "scene.yaml"));
    Vm *vm = fixture->world->current.scripts;
    trial.has_compiler |= vm->native != NULL;
    bool is_still = strstr(buffer_string(&trial.program), RANDOM_PROGRAM_NEEDS_STILL_STACK) != NULL;
    stresses_install(&trial.stresses, fixture->world, is_still);
    if (mode == MODE_VM) {
        lua_sethook(vm->lua, count_instruction, LUA_MASKCOUNT, 1);
    } else if (mode == MODE_COLLECTOR) {
        lua_sethook(vm->lua, count_uncompiled_instruction, LUA_MASKCOUNT, 1);
        stress_collector(vm->lua, &random);
    }
}

/* Says how many of the objects that the program put in its weak table are still held elsewhere. */
static void count_survivors(lua_State *lua, Buffer *said)
{
    lua_getglobal(lua, "WEAK");
    lua_pushnil(lua);
    if (lua_next(lua, -2)) {
        lua_pop(lua, 2);
        lua_gc(lua, LUA_GCCOLLECT);
    }
    int count = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        count++;
    }
    lua_pop(lua, 1);
    buffer_format(said, "%d survivors\n", count);
}

/* Leaves in `said` all that can be seen of the run. */
static void run(Fixture *fixture, uint64_t seed, Mode mode)
{
    buffer_clear(&trial.failure);
    buffer_format(&trial.failure,
                  "%s\nThis program failed %s. To run it again:\n"
                  "    native_property_test 1 %" PRIu64 "\n",
                  buffer_string(&trial.program), MODE_NAMES[mode], seed);
    buffer_clear(&fixture->said);
    load(fixture, seed, mode);
    tess_world *world = fixture->world;
    for (int tick = 0; tick < TICKS; tick++) {
        if (tess_step(world) != TESS_OK) {
            buffer_add(&fixture->said, tess_error(world));
        }
        assert_ok(fixture, runtime_enter(world, true, true));
        frames_run_draw_systems(world, 0.25);
        if (runtime_leave(world) != TESS_OK) {
            buffer_add(&fixture->said, tess_error(world));
        }
        uint64_t hash = 0;
        assert_ok(fixture, tess_hash(world, &hash));
        buffer_format(&fixture->said, "hash %016" PRIx64 "\n", hash);
        stresses_check_heap(&trial.stresses);
        assert_int_equal(trial.probe.stack_overruns, 0);
    }
    count_survivors(world->current.scripts->lua, &fixture->said);
}

static void require_same(const Buffer *expected, const Buffer *actual)
{
    size_t line = 0;
    size_t at = 0;
    for (; at < expected->length && at < actual->length; at++) {
        if (expected->bytes[at] != actual->bytes[at]) {
            break;
        }
        line = expected->bytes[at] == '\n' ? at + 1 : line;
    }
    if (at < expected->length || at < actual->length) {
        fprintf(stderr,
                "From byte %zu, the VM says:\n%.400s\n\nBut compiled code says:\n%.400s\n\n", line,
                expected->bytes + line, actual->bytes + line);
        fail();
    }
}

static void try_seed(Fixture *fixture, uint64_t seed)
{
    buffer_clear(&trial.program);
    if (trial.program_path) {
        read_file(trial.program_path, &trial.program);
    } else {
        random_program_script(seed, &trial.program);
    }
    remove("program.lua"); /* Some file systems flush a file that is overwritten. */
    write_file("program.lua", buffer_string(&trial.program));
    trial.program_instructions = 0;
    run(fixture, seed, MODE_VM);
    trial.vm_instructions += trial.program_instructions;
    buffer_clear(&trial.expected);
    buffer_append(&trial.expected, fixture->said.bytes, fixture->said.length);
    trial.failing += strstr(buffer_string(&trial.expected), "  in system '") != NULL;
    for (Mode mode = MODE_COMPILED; mode < MODE_COUNT; mode++) {
        run(fixture, seed, mode);
        require_same(&trial.expected, &fixture->said);
        if (mode == MODE_EXITS) {
            trial.instructions_between_exits += trial.probe.instructions;
        } else {
            trial.compiled_instructions += trial.probe.instructions;
        }
    }
    buffer_clear(&trial.failure);
}

/* Without these, agreement would prove nothing. */
static void require_coverage(void)
{
    assert_true(trial.compiled_instructions > trial.vm_instructions / 10 * 9);
    assert_true(trial.uncompiled_instructions < trial.vm_instructions / 10);
    assert_true(trial.instructions_between_exits > trial.vm_instructions / 4);
    assert_true(trial.instructions_between_exits < trial.compiled_instructions / 10 * 9);
    assert_in_range(trial.failing, trial.count / 20, trial.count / 2);
    assert_true(trial.stresses.agings > trial.count);
    assert_true(trial.stresses.squeezes > trial.count);
    for (Opcode opcode = 0; opcode < BC_COUNT; opcode++) {
        bool is_unseen = opcode == BC_TFORLOOP || opcode == BC_VARARGPREP || opcode == BC_EXTRAARG;
        /* LOADKX takes 131,072 constants, so it has a transcript. */
        if (!trial.opcodes[opcode] && !is_unseen && opcode != BC_LOADKX) {
            fail_msg("no program ran opcode %d", opcode);
        }
    }
}

static void random_programs_do_the_same_compiled_as_on_the_vm(void **state)
{
    Fixture *fixture = *state;
    trial.program = trial.expected = trial.failure = (Buffer){.memory = &fixture->memory};
    random_program_write_scene();
    for (uint64_t i = 0; i < trial.count; i++) {
        try_seed(fixture, trial.first_seed + i);
    }
    if (!trial.has_compiler) {
        skip();
    }
    print_message("%" PRIu64 " programs, of which %" PRIu64 " had a system fail, took %" PRIu64
                  " instructions on the VM. Compiled, they left it %" PRIu64 " and ran %" PRIu64
                  ", or %" PRIu64 " with forced exits\n",
                  trial.count, trial.failing, trial.vm_instructions, trial.uncompiled_instructions,
                  trial.compiled_instructions, trial.instructions_between_exits);
    if (trial.count >= DEFAULT_CASES) {
        require_coverage();
    }
}

static void the_heap_check_notices_a_missed_barrier_and_a_misplaced_key(void **state)
{
    Fixture *fixture = *state;
    write_file("scene.yaml", "entities: {}\n");
    fixture_load(fixture, "scene.yaml");
    lua_State *lua = fixture->world->current.scripts->lua;
    if (!vm_of(lua)->knows_layout) {
        skip();
    }
    lua_createtable(lua, 0, 2);
    lua_pushboolean(lua, true);
    lua_rawseti(lua, -2, 7);
    lua_gc(lua, LUA_GCGEN, 0, 0);
    lua_newtable(lua);
    assert_null(heap_check_references(lua));
    assert_null(heap_check_keys(lua));

    const LuaValue *top = layout_thread(lua)->top;
    LuaNode *node = layout_find_node(top[-2].table, TAG_INTEGER, 7);
    layout_copy((LuaValue *)node, &top[-1]);
    assert_string_equal(heap_check_references(lua), "a black object holds a white one");
    node->key_tag = TAG_FLOAT;
    node->key = 0;
    assert_string_equal(heap_check_keys(lua), "a table has a key where Lua doesn't look for it");
    node->tag = TAG_EMPTY;
    lua_pop(lua, 2);
}

/* cmocka comes here after a crash too. */
static int tear_down(void **state)
{
    fputs(buffer_string(&trial.failure), stderr);
    buffer_free(&trial.program);
    buffer_free(&trial.expected);
    buffer_free(&trial.failure);
    return fixture_tear_down(state);
}

int main(int argc, char **argv)
{
    char *path = argc > 3 ? realpath(argv[3], NULL) : NULL;
    if (argc > 3 && !path) {
        perror(argv[3]);
        return EXIT_FAILURE;
    }
    trial = (Trial){.count = argc > 1 ? strtoull(argv[1], NULL, 10) : DEFAULT_CASES,
                    .first_seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 0,
                    .program_path = path};
    signal(SIGABRT, report_abort);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_heap_check_notices_a_missed_barrier_and_a_misplaced_key,
                                        fixture_set_up, fixture_tear_down),
        cmocka_unit_test_setup_teardown(random_programs_do_the_same_compiled_as_on_the_vm,
                                        fixture_set_up, tear_down),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(path);
    return failed;
}
