/* Runs the passes, and gives the kernel its frame and its pages of code. */
#include "kernel/fused/code.h"

bool fused_is_supported(void)
{
    return vex_is_supported();
}

static void make_frame(const Code *code)
{
    FusedKernel *kernel = code->kernel;
    char *block = arena_alloc(code->arena, code->frame_size + CACHE_LINE, 1);
    kernel->frame = (void *)(block + (CACHE_LINE - (uintptr_t)block % CACHE_LINE) % CACHE_LINE);
    for (uint32_t i = 0; i < code->constants.count; i++) {
        const Instruction *constant = code_at(code, code->constants.items[i]);
        Vector *vector = fused_frame_at(kernel, constant->frame_at);
        for (size_t lane = 0; constant->readers > 0 && lane < VECTOR_LANES; lane++) {
            vector->lanes[lane].integer = (int64_t)constant->bits[lane % 2];
        }
    }
}

FusedKernel *fused_build(const Graph *graph, Aspect aspect, KernelInput *inputs)
{
    ASSERT(fused_is_supported());
    FusedKernel *kernel = ARENA_NEW(graph->arena, FusedKernel, 1);
    Code *code = ARENA_NEW(graph->arena, Code, 1);
    *code = (Code){.arena = graph->arena, .kernel = kernel};
    kernel->code = code;
    code_lower(code, graph, aspect, inputs);
    code_allocate(code);
    make_frame(code);
    return kernel;
}

static bool emit(const Code *code, FusedLoop *loop)
{
    Memory *memory = code->arena->memory;
    Assembler assembler = {.code.memory = memory};
    Buffer *bytes = &assembler.code;
    code_emit_loop(code, &assembler, loop->consecutive);
    size_t prologue = bytes->length;
    code_emit_prologue(code, &assembler);
    bool made =
        !bytes->failed && code_space_init_with(&loop->space, memory, bytes->bytes, bytes->length);
    buffer_free(bytes);
    uintptr_t start = (uintptr_t)loop->space.start;
    /* NOLINTBEGIN(performance-no-int-to-ptr): ISO C has no other way from data to a function. */
    loop->run = (uint32_t(X64_CONVENTION *)(LoopFrame *, uint64_t, uint64_t))start;
    loop->prologue = (void(X64_CONVENTION *)(LoopFrame *))(start + prologue);
    /* NOLINTEND(performance-no-int-to-ptr) */
    return made;
}

const FusedLoop *fused_loop_for(FusedKernel *kernel, uint64_t consecutive)
{
    for (uint32_t i = 0; i < kernel->loop_count; i++) {
        if (kernel->loops[i].consecutive == consecutive) {
            return &kernel->loops[i];
        }
    }
    if (consecutive != 0 && kernel->loop_count >= MOST_LOOPS - 1) {
        return fused_loop_for(kernel, 0);
    }
    FusedLoop *loop = &kernel->loops[kernel->loop_count];
    loop->consecutive = consecutive;
    if (!emit(kernel->code, loop)) {
        return NULL;
    }
    kernel->loop_count++;
    return loop;
}

void fused_free(FusedKernel *kernel)
{
    for (uint32_t i = 0; kernel && i < kernel->loop_count; i++) {
        code_space_free(&kernel->loops[i].space);
    }
}
