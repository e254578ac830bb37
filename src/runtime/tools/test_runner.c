/* Runs a test file's tests, each on a freshly loaded scene. */
#include "runtime/runtime.h"
#include "runtime/transition.h"

/* The world frees its console, and a signal handler may be looking at it. */
static void replace_console(tess_world *world, Vm *console)
{
    Vm *old = world->console;
    world->console = console;
    vm_free(old);
}

static void run_one(tess_world *world, const char *path, const TestCase *test, uint32_t index)
{
    if (!transition_load(world, test->scene)) {
        return;
    }
    replace_console(world, vm_create_console(&world->vm_config, true));
    if (!world->console) {
        diag_out_of_memory(&world->diagnostics);
        return;
    }
    vm_move_console(world->console, world->current.definition, world->current.instance);
    runtime_set_script_limits(world, true);
    vm_run_test(world->console, path, index);
    runtime_set_script_limits(world, false);
}

/* Nothing of a test's world may reach the next one's, such as a key that it left held. */
static void forget_world(tess_world *world)
{
    player_use_scratch(world);
    replace_console(world, NULL);
    runtime_free_version(&world->current);
    input_reset_controls(&world->controls);
    requests_clear(&world->vm_config.requests);
    test_edits_clear(&world->vm_config.test_edits);
    atomic_store(&world->vm_config.interrupted, false);
}

static void run_all(tess_world *world, const char *path, const TestList *tests,
                    tess_test_result on_result, void *user)
{
    Buffer failure = {.memory = &world->memory};
    bool goes_on = true;
    for (uint32_t i = 0; goes_on && i < tests->count; i++) {
        run_one(world, path, &tests->items[i], i);
        bool passed = runtime_flush(world, &failure) == TESS_OK;
        forget_world(world);
        const char *message = failure.failed ? "error: out of memory\n" : buffer_string(&failure);
        goes_on = on_result(user, tests->items[i].name, passed ? NULL : message);
    }
    buffer_free(&failure);
}

/* Its tests' names live in the state that listed them. */
static Vm *list_tests(tess_world *world, Definition *nothing, const char *path, TestList *tests)
{
    Vm *lister = NULL;
    if (nothing) {
        lister = vm_create_console(&world->vm_config, true);
    }
    replace_console(world, lister);
    if (!lister) {
        diag_out_of_memory(&world->diagnostics);
        return NULL;
    }
    nothing->path = path;
    vm_move_console(lister, nothing, NULL);
    runtime_set_script_limits(world, true);
    if (!vm_list_tests(lister, path, tests)) {
        tests->count = 0;
    }
    runtime_set_script_limits(world, false);
    world->console = NULL;
    return lister;
}

tess_status tess_test(tess_world *world, const char *path, tess_test_result on_result, void *user)
{
    tess_status status = runtime_enter(world, path && on_result, false);
    if (status != TESS_OK || !on_result) {
        return status;
    }
    forget_world(world);
    TestList tests = {0};
    Definition *nothing = definition_create(&world->memory);
    Vm *lister = list_tests(world, nothing, path, &tests);
    run_all(world, path, &tests, on_result, user);
    diag_forget_sources(&world->diagnostics);
    mem_free(tests.items);
    vm_free(lister);
    definition_free(nothing);
    return runtime_leave(world);
}
