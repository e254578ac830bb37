/* Runs the passes, and gives the kernel its frame and its pages of code. */
#include "kernel/fused/code.h"

bool fused_is_supported(void)
{
    return vex_is_supported();
}

static void make_frame(const Code *code, Arena *arena)
{
    FusedKernel *kernel = code->kernel;
    char *block = arena_alloc(arena, code->frame_size + CACHE_LINE, 1);
    kernel->frame = (void *)(block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) % CACHE_LINE);
    for (uint32_t i = 0; i < code->constants.count; i++) {
        const Instruction *constant = code_at(code, code->constants.items[i]);
        Vector *vector = fused_frame_at(kernel, constant->frame_at);
        for (size_t lane = 0; constant->readers > 0 && lane < VECTOR_LANES; lane++) {
            vector->lanes[lane].integer = (int64_t)constant->bits[lane % 2];
        }
    }
    for (uint32_t i = 0; i < kernel->pools.count; i++) {
        FusedPool *pool = &kernel->pools.items[i];
        pool->rows.listed = fused_frame_at(kernel, pool->rows_at);
    }
}

static bool make_machine_code(const Code *code, Memory *memory)
{
    FusedKernel *kernel = code->kernel;
    Assembler assembler = {.code.memory = memory};
    code_emit_loop(code, &assembler, true);
    size_t listed = assembler.code.length;
    code_emit_loop(code, &assembler, false);
    size_t prologue = assembler.code.length;
    code_emit_prologue(code, &assembler);
    bool made =
        !assembler.code.failed &&
        code_space_init_with(&kernel->space, memory, assembler.code.bytes, assembler.code.length);
    buffer_free(&assembler.code);
    uintptr_t start = (uintptr_t)kernel->space.start;
    /* NOLINTBEGIN(performance-no-int-to-ptr): ISO C has no other way from data to a function. */
    kernel->dense = (FusedLoop)start;
    kernel->listed = (FusedLoop)(start + listed);
    kernel->prologue = (void (*)(LoopFrame *))(start + prologue);
    /* NOLINTEND(performance-no-int-to-ptr) */
    return made;
}

FusedKernel *fused_build(const Graph *graph, Aspect aspect, KernelInput *inputs, Arena *scratch)
{
    ASSERT(fused_is_supported());
    Code code = {.arena = scratch, .kernel = ARENA_NEW(graph->arena, FusedKernel, 1)};
    code_lower(&code, graph, aspect, inputs);
    code_allocate(&code);
    make_frame(&code, graph->arena);
    arena_require(graph->arena, make_machine_code(&code, graph->arena->memory));
    return code.kernel;
}

void fused_free(FusedKernel *kernel)
{
    if (kernel) {
        code_space_free(&kernel->space);
    }
}
