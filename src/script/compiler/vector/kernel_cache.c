/* Runs a system's `each` through a kernel where one suits and pays, and else entity by entity. */
#include "script/compiler/vector/kernel_cache.h"

#include "kernel/blocks/run_blocks.h"
#include "script/api/handles.h"
#include "script/compiler/native/native.h"
#include "script/compiler/vector/translation.h"
#include "script/compiler/vector/uniforms.h"
#include "script/errors.h"
#include "script/vm.h"

enum {
    LONGEST_BACKOFF = 256,
    FREE_TRANSLATIONS = 2 * KERNEL_VARIANTS,
    /* A kernel pays if it has this many lanes for each that bails. It gains less over compiled code
     * than over the VM, so it then needs more, and some matches to repay its start as well. */
    LANES_A_BAIL = 2,
    LANES_A_BAIL_IF_COMPILED = 16,
    FEWEST_MATCHES_IF_COMPILED = 32,
};

typedef struct Visitor {
    lua_State *lua;
    Vm *vm;
    int function;
    Turn *turn;
    Kernel *kernel;
} Visitor;

void kernel_cache_evict(lua_State *lua, Kernel *kernel)
{
    if (lua && kernel->uniforms.anchors != 0) {
        luaL_unref(lua, LUA_REGISTRYINDEX, kernel->uniforms.anchors);
    }
    fused_free(kernel->fused);
    arena_free(&kernel->arena);
    arena_free(&kernel->scratch);
    *kernel = (Kernel){0};
}

static bool suits(lua_State *lua, Kernel *kernel)
{
    int top = lua_gettop(lua);
    if (kernel->is_whole && uniforms_push(lua, &kernel->uniforms)) {
        return true;
    }
    lua_settop(lua, top);
    return false;
}

Kernel *kernel_cache_choose(lua_State *lua, KernelSet *kernels, Aspect aspect)
{
    for (uint32_t age = 1; age <= KERNEL_VARIANTS; age++) {
        Kernel *kernel = &kernels->variants[(kernels->translations - age) % KERNEL_VARIANTS];
        if (suits(lua, kernel)) {
            return kernel;
        }
    }
    Kernel *kernel = &kernels->variants[kernels->translations++ % KERNEL_VARIANTS];
    kernel_cache_evict(lua, kernel);
    translation_run(lua, lua_gettop(lua), aspect, kernel);
    return suits(lua, kernel) ? kernel : NULL;
}

const Kernel *kernel_cache_explore(lua_State *lua, KernelSet *kernels, Aspect aspect)
{
    kernel_cache_evict(lua, &kernels->explored);
    kernels->explored.explores = true;
    translation_run(lua, lua_gettop(lua), aspect, &kernels->explored);
    return &kernels->explored;
}

static inline void visit(void *context, uint32_t slot)
{
    const Visitor *visitor = context;
    lua_State *lua = visitor->lua;
    Entity entity = visitor->vm->subject = entities_at(&visitor->vm->store->entities, slot);
    lua_pushvalue(lua, visitor->function);
    handle_push(lua, entity);
    lua_pushnumber(lua, visitor->turn->dt);
    turn_finish_below(visitor->turn, slot);
    native_call(lua, 2, 0);
    turn_finish_visit(visitor->turn, slot);
}

static GuardResult refresh(void *context)
{
    const Visitor *visitor = context;
    return uniforms_refresh(visitor->lua, &visitor->kernel->uniforms);
}

static bool competes_with_compiled_code(const Vm *vm)
{
    return vm->native && !vm->config->eager_kernels;
}

/* Returns whether it ran, and few enough lanes bailed. */
static bool run_kernel(Visitor *visitor, Turn *turn)
{
    const Kernel *kernel = visitor->kernel;
    Vm *vm = visitor->vm;
    KernelRunner runner = {
        .context = visitor,
        .visit = visit,
        .refresh = refresh,
        .observed_slots = kernel->uniforms.observed_slots,
        .observed_count = kernel->uniforms.observed.count,
        .lanes_a_bail = competes_with_compiled_code(vm) ? LANES_A_BAIL_IF_COMPILED : LANES_A_BAIL};
    kernel->uniforms.inputs[DT_INPUT].value.real = turn->dt;
    if (kernel->fused) {
        fused_run(kernel->fused, vm->store, &turn->cursor, &runner);
    } else {
        kernel_run_blocks(kernel->blocks, vm->store, &turn->cursor, &runner);
    }
    turn->system->profile.visits += runner.lanes;
    turn->system->profile.kernel_lanes += runner.lanes;
    turn->system->profile.bailed_lanes += runner.visits;
    return runner.lanes > 0 && !kernel_bails_too_often(&runner, 0);
}

static void try_kernel(Visitor *visitor, KernelSet *kernels, Turn *turn)
{
    uint32_t translations = kernels->translations;
    visitor->kernel = kernel_cache_choose(visitor->lua, kernels, turn->cursor.aspect);
    bool paid = false;
    if (visitor->kernel && kernel_can_run(visitor->kernel)) {
        paid = run_kernel(visitor, turn);
    }
    /* Shapes that change at every turn would cost a translation each time. */
    bool unsettled = kernels->translations != translations && translations >= FREE_TRANSLATIONS;
    if (paid && !unsettled) {
        kernels->last_backoff /= 2;
    } else {
        kernels->backoff = kernels->last_backoff;
        if (kernels->last_backoff < LONGEST_BACKOFF) {
            kernels->last_backoff = kernels->last_backoff * 2 + 1;
        }
    }
    lua_settop(visitor->lua, visitor->function);
}

bool kernel_cache_is_usable(const Vm *vm)
{
    return !vm->native || fused_is_supported();
}

static bool has_enough_matches(const Vm *vm, const Cursor *cursor)
{
    uint32_t fewest = competes_with_compiled_code(vm) ? FEWEST_MATCHES_IF_COMPILED : 1;
    uint32_t count = 0;
    for (const MatchWord *word = cursor->next; word != cursor->end && count < fewest; word++) {
        count += popcount64(word->bits);
    }
    return count >= fewest;
}

void kernel_cache_visit(lua_State *lua, KernelSet *kernels, Turn *turn)
{
    Visitor visitor = {lua, vm_of(lua), lua_gettop(lua), turn, NULL};
    const Vm *vm = visitor.vm;
    bool eligible = !vm->config->no_kernels && !vm->drawing &&
                    has_enough_matches(vm, &turn->cursor) && kernel_cache_is_usable(vm);
    if (eligible && kernels->backoff > 0) {
        kernels->backoff--;
    } else if (eligible) {
        try_kernel(&visitor, kernels, turn);
    }
    error_check_memory(lua, turn_go_one_by_one(turn));
    native_each(lua, visitor.function, &turn->cursor, turn->dt, &turn->system->profile.visits);
}
