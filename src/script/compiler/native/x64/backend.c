/* Starts the code generator at entries and at exits, and puts what it makes in the code space. */
#include "script/compiler/native/backend.h"

#include "script/compiler/native/x64/entries.h"
#include "script/compiler/native/x64/lower.h"
#include "script/compiler/native/x64/routines.h"

#include <string.h>

enum {
    CODE_CAPACITY = 64 << 20,
    STUBS_A_BATCH = 400,
    JUMP_BYTES = 5,
};

static void begin_code(Backend *backend, const uint8_t *origin)
{
    buffer_clear(&backend->assembler.code);
    backend->assembler.origin = (uintptr_t)origin;
}

/* Copies the code to its origin, and points the jumps before that at `target`. */
static void install(Native *native, const ExitJump *jumps, uintptr_t target)
{
    Backend *backend = native->backend;
    CodeSpace *space = &backend->space;
    const Buffer *code = &backend->assembler.code;
    size_t origin = backend->assembler.origin - (uintptr_t)space->start;
    size_t first = origin;
    for (const ExitJump *jump = jumps; jump; jump = jump->next) {
        if (jump->end - JUMP_BYTES < first) {
            first = jump->end - JUMP_BYTES;
        }
    }
    size_t extra = origin + code->length > space->used ? origin + code->length - space->used : 0;
    arena_require(&native->arena,
                  !code->failed && code_space_open(space, space->start + first, extra));
    if (code->length > 0) {
        memcpy(space->start + origin, code->bytes, code->length);
    }
    for (const ExitJump *jump = jumps; jump; jump = jump->next) {
        if (jump->end <= origin) {
            x64_patch_jump(space->start + jump->end, target);
        }
    }
    code_space_close(space);
}

static void provide_stubs(Native *native)
{
    Backend *backend = native->backend;
    if (backend->stubs_left >= 2 * FEWEST_STUBS) {
        return;
    }
    begin_code(backend, code_space_end(&backend->space));
    for (uint32_t i = 0; i < STUBS_A_BATCH; i++) {
        routines_emit_stub(&backend->gen, backend->exits.count + i);
    }
    install(native, NULL, 0);
    backend->next_stub = backend->assembler.origin;
    backend->stubs_left = STUBS_A_BATCH;
}

/* Puts in the stack the values that the exit has only in registers, or only in its context. */
static void store_locals(const Context *context, const Machine *machine, LuaValue *base)
{
    for (uint32_t slot = 0; slot < context->count; slot++) {
        const Local *local = &context->locals[slot];
        if (!(local->flags & (LOCAL_VALUE_DIRTY | LOCAL_TAG_DIRTY))) {
            continue;
        }
        base[slot].tag = local->tag;
        base[slot].bits = local->bits;
        if (local->flags & LOCAL_IN_REGISTER) {
            base[slot].bits = local->tag == TAG_FLOAT ? machine->xmms[locals_xmm(slot)]
                                                      : machine->gprs[locals_gpr(slot)];
        }
    }
}

static void expect_stack(Codegen *gen, const LuaValue *base)
{
    const Context *context = &gen->context;
    ptrdiff_t end = frame_end(context->frame);
    if (context->top == TOP_IN_THREAD) {
        ptrdiff_t top = gen->native->thread->top - base;
        gen->expected_top = (int)top;
        end = top < MOST_SLOTS ? top : MOST_SLOTS;
    } else if (context->top > end) {
        end = context->top;
    }
    if (end < context->count) {
        end = context->count;
    }
    for (ptrdiff_t slot = 0; slot < end; slot++) {
        layout_copy(&gen->expected[slot], &base[slot]);
    }
}

static uintptr_t compile_exit(Native *native, const Exit *exit, const Machine *machine)
{
    Backend *backend = native->backend;
    Codegen *gen = &backend->gen;
    provide_stubs(native);
    bool replaces_jump = exit->ends_block && exit->jumps->end == backend->space.used;
    begin_code(backend, code_space_end(&backend->space) - (replaces_jump ? JUMP_BYTES : 0));
    codegen_begin(gen, exit->context, exit->pc);
    gen->needs_code = replaces_jump;
    gen->attempt = exit->attempt;
    gen->expected_extra_arguments = native->thread->call->extra_arguments;
    expect_stack(gen, native->thread->call->function);
    if (exit->kind == EXIT_LOAD) {
        lower_load(gen, exit->load,
                   (const LuaValue *)(machine->gprs[RAX] + (uint64_t)exit->load.offset));
    } else if (exit->kind == EXIT_RETRY) {
        gen->is_retry = true;
    } else {
        control_arrive(gen, exit->pc, exit->kind == EXIT_BACK_EDGE);
    }
    codegen_run(gen);
    uintptr_t target = gen->shortcut != 0 ? gen->shortcut : backend->assembler.origin;
    install(native, exit->jumps, target);
    native->compilations++;
    return target;
}

/* A run that fails has noted versions whose code was never installed, so none may follow it. */
static uintptr_t try_to_compile_exit(Native *native, const Exit *exit, const Machine *machine)
{
    jmp_buf escape;
    native->arena.escape = &escape;
    if (setjmp(escape)) {
        native->backend->has_stopped = true;
        return 0;
    }
    return compile_exit(native, exit, machine);
}

static void keep_site(Native *native, Exit *exit, const Site *site)
{
    jmp_buf escape;
    native->arena.escape = &escape;
    if (setjmp(escape) == 0) {
        exit->site = arena_duplicate(&native->arena, site, 1, sizeof *site);
        ARENA_PUSH(&native->arena, native->sites, exit->site);
    }
}

static uintptr_t resolve(Native *native, Machine *machine)
{
    Backend *backend = native->backend;
    Exit *exit = backend->exits.items[machine->exit];
    store_locals(exit->context, machine, native->thread->call->function);
    if (exit->kind != EXIT_TO_VM && !backend->has_stopped) {
        uintptr_t target = try_to_compile_exit(native, exit, machine);
        if (target != 0) {
            return target;
        }
    }
    if (native->probe && native->probe->countdown == 0) {
        native->probe->countdown = native->probe->exit_period;
    }
    Site site = {native,
                 exit->context->frame,
                 exit->pc,
                 .top = exit->context->top,
                 .leaves_for_vm = true,
                 .lacks_code = exit->kind != EXIT_TO_VM};
    if (native->is_profiling && !exit->site) {
        keep_site(native, exit, &site);
    }
    int count = frame_finish_on_vm(exit->site ? exit->site : &site);
    machine->gprs[RAX] = (uint64_t)count;
    machine->gprs[BASE] = (uintptr_t)(native->thread->top - count);
    return backend->leave;
}

bool backend_compile_entry(Native *native, Frame *frame, const LuaValue *function,
                           int argument_count)
{
    Backend *backend = native->backend;
    if (backend->has_stopped) {
        return false;
    }
    jmp_buf escape;
    native->arena.escape = &escape;
    if (setjmp(escape)) {
        backend->has_stopped = true;
        return false;
    }
    provide_stubs(native);
    begin_code(backend, code_space_end(&backend->space));
    entry_begin(&backend->gen, frame, function, argument_count);
    codegen_run(&backend->gen);
    install(native, NULL, 0);
    frame->entry = backend->assembler.origin;
    native->compilations++;
    return true;
}

const char *backend_create(Native *native)
{
    static const char no_memory[] = "there was no memory for the compiler";
    if (!code_space_is_supported()) {
        return "the compiler needs an x86-64 processor";
    }
    Memory *memory = native->arena.memory;
    Backend *backend = native->backend = mem_zeroed(memory, 1, sizeof *backend);
    if (!backend) {
        return no_memory;
    }
    if (!code_space_init(&backend->space, memory, CODE_CAPACITY)) {
        return "the system refuses executable memory";
    }
    backend->assembler.code.memory = memory;
    Codegen *gen = &backend->gen;
    gen->native = native;
    gen->backend = backend;
    gen->assembler = &backend->assembler;
    gen->context.locals = gen->locals;
    jmp_buf escape;
    native->arena.escape = &escape;
    if (setjmp(escape)) {
        return no_memory;
    }
    begin_code(backend, backend->space.start);
    routines_emit(gen, resolve);
    install(native, NULL, 0);
    return NULL;
}

void backend_free(Backend *backend)
{
    if (backend) {
        code_space_free(&backend->space);
        buffer_free(&backend->assembler.code);
        mem_free(backend);
    }
}
