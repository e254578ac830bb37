/* Writes the instructions as machine code. Cells in consecutive rows are moved as a vector, and
 * those in listed rows one by one. */
#include "kernel/fused/code.h"

#include <string.h>

enum {
    SPARE = ALLOCATED_REGISTERS, /* Two vector registers, each free after every instruction. */
    OTHER_SPARE,
    ROW_SETS = 2,
};

/* The System V calling convention is known from here to call_c, and nowhere else. */
static const Gpr ARGUMENTS[] = {RDI, RSI, RDX};

/* Calls preserve these. */
static const Gpr FRAME = RBX;
static const Gpr LANE = RBP;
static const Gpr LANES_LEFT = R12;
static const Gpr COLUMNS[] = {R13, R14, R15}; /* The first fields' cells. */

/* These needn't be preserved, and nor need rax or any vector register. */
static const Gpr ROWS[ROW_SETS][VECTOR_LANES] = {{R8, R9, R10, R11}, {RCX, RDX, RSI, RDI}};

static void enter(Assembler *assembler)
{
    x64_push(assembler, FRAME);
    x64_push(assembler, LANE);
    x64_push(assembler, LANES_LEFT);
    for (size_t i = 0; i < COUNT_OF(COLUMNS); i++) {
        x64_push(assembler, COLUMNS[i]);
    }
    x64_push(assembler, RAX); /* Aligns the stack. */
    x64_emit(assembler, X64_MOV, 8, FRAME, x64_register(ARGUMENTS[0]));
    x64_emit(assembler, X64_MOV, 8, LANE, x64_register(ARGUMENTS[1]));
    x64_emit(assembler, X64_MOV, 8, LANES_LEFT, x64_register(ARGUMENTS[2]));
}

static void leave(Assembler *assembler)
{
    vex_zero_upper(assembler);
    x64_pop(assembler, RCX);
    for (size_t i = COUNT_OF(COLUMNS); i-- > 0;) {
        x64_pop(assembler, COLUMNS[i]);
    }
    x64_pop(assembler, LANES_LEFT);
    x64_pop(assembler, LANE);
    x64_pop(assembler, FRAME);
    x64_return(assembler);
}

/* The lanes' bits are in eax. */
static void call_c(Assembler *assembler, LaneFunction function, unsigned which)
{
    x64_emit(assembler, X64_MOV, 8, ARGUMENTS[0], x64_register(FRAME));
    x64_move_constant(assembler, ARGUMENTS[1], which);
    x64_emit(assembler, X64_MOV, 4, ARGUMENTS[2], x64_register(RAX));
    vex_zero_upper(assembler);
    x64_call_c(assembler, (uintptr_t)function);
}

typedef struct Emitter {
    const Code *code;
    Assembler *assembler;
    bool is_prologue;
    uint64_t consecutive;
    const FusedPool *rows_held[ROW_SETS]; /* Whose rows each set of registers has. */
} Emitter;

/* Where each of the four lanes is in memory. */
typedef struct Cells {
    X64Operand lanes[VECTOR_LANES];
    unsigned size;
    bool are_consecutive;
} Cells;

static void vex(const Emitter *emitter, VexOp op, unsigned size, unsigned reg, X64Operand operand,
                unsigned byte)
{
    vex_emit(emitter->assembler, (VexInstruction){op, size, reg, reg, operand, byte});
}

static X64Operand in_frame(size_t offset)
{
    return x64_at(FRAME, (ptrdiff_t)offset);
}

static X64Operand place_of(const Emitter *emitter, VectorId id)
{
    const Instruction *instruction = code_at(emitter->code, id);
    if (emitter->is_prologue || instruction->reg == NO_REGISTER) {
        return in_frame(instruction->frame_at);
    }
    return x64_register(instruction->reg);
}

static unsigned in_register(const Emitter *emitter, VectorId id, unsigned spare)
{
    X64Operand place = place_of(emitter, id);
    if (!place.is_memory) {
        return place.base;
    }
    vex(emitter, VEX_MOVUPS, YMM_BYTES, spare, place, 0);
    return spare;
}

static void mask_to_eax(const Emitter *emitter, VectorId mask)
{
    vex(emitter, VEX_MOVMSKPD, YMM_BYTES, RAX, x64_register(in_register(emitter, mask, SPARE)), 0);
}

static X64Jump jump_on_mask(const Emitter *emitter, VectorId mask, Condition condition)
{
    mask_to_eax(emitter, mask);
    x64_emit(emitter->assembler, X64_TEST, 4, RAX, x64_register(RAX));
    return x64_jump_ahead(emitter->assembler, condition);
}

static void forget_rows(Emitter *emitter)
{
    memset(emitter->rows_held, 0, sizeof emitter->rows_held);
}

static const Gpr *load_rows(Emitter *emitter, uint32_t pool_index)
{
    const FusedPool *pool = &emitter->code->kernel->pools.items[pool_index];
    size_t set = pool_index % ROW_SETS;
    if (emitter->rows_held[set] != pool) {
        Gpr list = ROWS[set][VECTOR_LANES - 1];
        x64_emit(emitter->assembler, X64_MOV, 8, list,
                 in_frame(pool->rows_at + offsetof(RowList, rows)));
        for (ptrdiff_t i = 0; i < VECTOR_LANES; i++) {
            x64_emit(emitter->assembler, X64_MOV, 4, ROWS[set][i],
                     x64_indexed(list, (int)LANE, 4, 4 * i));
        }
        emitter->rows_held[set] = pool;
    }
    return ROWS[set];
}

static bool is_consecutive(const Emitter *emitter, uint32_t field)
{
    return fused_has_pool(emitter->consecutive, emitter->code->kernel->fields.items[field].pool);
}

static X64Operand cells_pointer(uint32_t field)
{
    return in_frame(offsetof(LoopFrame, cells) + field * sizeof(uintptr_t));
}

/* The result may rely on rax. */
static Cells find_cells(Emitter *emitter, uint32_t index)
{
    const FusedField *field = &emitter->code->kernel->fields.items[index];
    Cells cells = {.size = field->cell_size, .are_consecutive = is_consecutive(emitter, index)};
    Gpr base = index < COUNT_OF(COLUMNS) ? COLUMNS[index] : RAX;
    if (base == RAX) {
        x64_emit(emitter->assembler, X64_MOV, 8, RAX, cells_pointer(index));
    }
    const Gpr *rows = cells.are_consecutive ? NULL : load_rows(emitter, field->pool);
    for (unsigned i = 0; i < VECTOR_LANES; i++) {
        cells.lanes[i] = rows ? x64_indexed(base, (int)rows[i], cells.size, 0)
                              : x64_indexed(base, (int)LANE, cells.size, (ptrdiff_t)i * cells.size);
    }
    return cells;
}

static void load_cells(const Emitter *emitter, const Cells *cells, unsigned reg)
{
    const X64Operand *lanes = cells->lanes;
    if (cells->are_consecutive && cells->size == 1) {
        vex(emitter, VEX_MOVD, XMM_BYTES, reg, lanes[0], 0);
    } else if (cells->are_consecutive) {
        vex(emitter, VEX_MOVUPS, cells->size * VECTOR_LANES, reg, lanes[0], 0);
    } else if (cells->size == 8) {
        vex(emitter, VEX_MOVQ, XMM_BYTES, reg, lanes[0], 0);
        vex(emitter, VEX_PINSRQ, XMM_BYTES, reg, lanes[1], 1);
        vex(emitter, VEX_MOVQ, XMM_BYTES, OTHER_SPARE, lanes[2], 0);
        vex(emitter, VEX_PINSRQ, XMM_BYTES, OTHER_SPARE, lanes[3], 1);
        vex(emitter, VEX_INSERTF128, YMM_BYTES, reg, x64_register(OTHER_SPARE), 1);
    } else {
        /* A column's spare cells let the first read take four bytes, whatever a cell's size. */
        vex(emitter, VEX_MOVD, XMM_BYTES, reg, lanes[0], 0);
        for (unsigned i = 1; i < VECTOR_LANES; i++) {
            vex(emitter, cells->size == 1 ? VEX_PINSRB : VEX_PINSRD, XMM_BYTES, reg, lanes[i], i);
        }
    }
}

static void store_lane(const Emitter *emitter, const Cells *cells, unsigned reg, unsigned lane)
{
    X64Operand cell = cells->lanes[lane];
    if (cells->size == 8 && lane >= 2) {
        vex(emitter, VEX_EXTRACTF128, YMM_BYTES, reg, x64_register(OTHER_SPARE), 1);
        reg = OTHER_SPARE;
        lane -= 2;
    }
    if (cells->size == 1) {
        vex(emitter, VEX_PEXTRB, XMM_BYTES, reg, cell, lane);
    } else if (cells->size == 4) {
        vex(emitter, lane == 0 ? VEX_MOVD_TO : VEX_PEXTRD, XMM_BYTES, reg, cell, lane);
    } else {
        vex(emitter, lane == 0 ? VEX_MOVQ_TO : VEX_PEXTRQ, XMM_BYTES, reg, cell, lane);
    }
}

/* Writes the lanes from `first` up to `end`, of every field that is written. */
static void commit(Emitter *emitter, const Results *results, unsigned first, unsigned end)
{
    const Code *code = emitter->code;
    for (uint32_t i = 0; i < code->kernel->fields.count; i++) {
        if (results->stored[i] == NO_VECTOR) {
            continue;
        }
        Cells cells = find_cells(emitter, i);
        unsigned reg = in_register(emitter, results->stored[i], SPARE);
        if (!cells.are_consecutive || end - first < VECTOR_LANES) {
            for (unsigned lane = first; lane < end; lane++) {
                store_lane(emitter, &cells, reg, lane);
            }
        } else if (cells.size == 1) {
            vex(emitter, VEX_MOVD_TO, XMM_BYTES, reg, cells.lanes[0], 0);
        } else {
            vex(emitter, VEX_MOVUPS_TO, cells.size * VECTOR_LANES, reg, cells.lanes[0], 0);
        }
    }
}

static void move_saved(const Emitter *emitter, VexOp op, unsigned registers)
{
    for (; registers != 0; registers &= registers - 1) {
        unsigned reg = ctz64(registers);
        vex(emitter, op, YMM_BYTES, reg,
            in_frame(offsetof(LoopFrame, saved) + reg * sizeof(Vector)), 0);
    }
}

static void emit_call(Emitter *emitter, const Instruction *call, unsigned reg)
{
    const size_t operands = offsetof(LoopFrame, operands);
    for (size_t i = 0; i < 2; i++) {
        vex(emitter, VEX_MOVUPS_TO, YMM_BYTES, in_register(emitter, call->in[i], SPARE),
            in_frame(operands + i * sizeof(Vector)), 0);
    }
    mask_to_eax(emitter, call->in[2]);
    move_saved(emitter, VEX_MOVUPS_TO, call->live_registers);
    call_c(emitter->assembler, call->function, call->byte);
    move_saved(emitter, VEX_MOVUPS, call->live_registers);
    forget_rows(emitter);
    /* One wide read of what was just written in pieces would stall. */
    Cells results = {.size = sizeof(Value)};
    for (size_t i = 0; i < VECTOR_LANES; i++) {
        results.lanes[i] = in_frame(operands + i * sizeof(Value));
    }
    load_cells(emitter, &results, reg);
}

static void emit_vex(const Emitter *emitter, const Instruction *instruction, unsigned reg)
{
    const VectorId *in = instruction->in;
    VexInstruction made = {
        .op = instruction->op, .size = instruction->size, .reg = reg, .byte = instruction->byte};
    if (in[1] == NO_VECTOR) {
        made.operand = place_of(emitter, in[0]);
    } else {
        made.source = in_register(emitter, in[0], SPARE);
        made.operand = place_of(emitter, in[1]);
    }
    if (in[2] != NO_VECTOR) {
        made.byte = in_register(emitter, in[2], OTHER_SPARE);
    }
    vex_emit(emitter->assembler, made);
}

/* Whether it is the widening that follows a load, and can read the column itself, which is faster.
 */
static bool widens_in_place(const Emitter *emitter, VectorId id)
{
    const Instruction *widening = code_at(emitter->code, id);
    const Instruction *load = widening - 1;
    return load->kind == INSTRUCTION_CELLS && widening->kind == INSTRUCTION_VEX &&
           widening->in[0] == id - 1 && widening->in[1] == NO_VECTOR && widening->readers > 0 &&
           is_consecutive(emitter, load->field);
}

/* Whether it is a load that only such a widening reads. */
static bool is_folded(const Emitter *emitter, VectorId id)
{
    return code_at(emitter->code, id)->readers == 1 && id + 1 < emitter->code->instructions.count &&
           widens_in_place(emitter, id + 1);
}

static void emit_vector(Emitter *emitter, VectorId id)
{
    const Instruction *instruction = code_at(emitter->code, id);
    X64Operand place = place_of(emitter, id);
    unsigned reg = place.is_memory ? SPARE : place.base;
    if (instruction->kind == INSTRUCTION_INPUT) {
        x64_move_constant(emitter->assembler, RAX, (uintptr_t)&instruction->input->value);
        vex(emitter, VEX_BROADCASTSD, YMM_BYTES, reg, x64_at(RAX, 0), 0);
    } else if (instruction->kind == INSTRUCTION_LIST) {
        vex(emitter, instruction->op, YMM_BYTES, reg,
            x64_indexed(FRAME, (int)LANE, instruction->byte, instruction->list_at), 0);
    } else if (instruction->kind == INSTRUCTION_CELLS) {
        Cells cells = find_cells(emitter, instruction->field);
        load_cells(emitter, &cells, reg);
    } else if (instruction->kind == INSTRUCTION_CALL) {
        emit_call(emitter, instruction, reg);
    } else if (widens_in_place(emitter, id)) {
        Cells cells = find_cells(emitter, instruction[-1].field);
        vex(emitter, instruction->op, instruction->size, reg, cells.lanes[0], 0);
    } else {
        emit_vex(emitter, instruction, reg);
    }
    if (place.is_memory) {
        vex(emitter, VEX_MOVUPS_TO, YMM_BYTES, reg, place, 0);
    }
}

static void emit_instructions(Emitter *emitter, VectorId first, VectorId end)
{
    const Code *code = emitter->code;
    for (VectorId id = first; id < end; id++) {
        Instruction *instruction = code_at(code, id);
        if (!code_is_needed(instruction) || instruction->is_uniform != emitter->is_prologue) {
            continue;
        }
        if (instruction->kind == INSTRUCTION_SKIP) {
            instruction->jump = jump_on_mask(emitter, instruction->in[0], IF_ZERO);
        } else if (instruction->kind == INSTRUCTION_LAND) {
            x64_land(emitter->assembler, code_at(code, instruction->skip)->jump);
            forget_rows(emitter);
        } else if (instruction->kind != INSTRUCTION_CONSTANT && !is_folded(emitter, id)) {
            emit_vector(emitter, id);
        }
    }
}

void code_emit_prologue(const Code *code, Assembler *assembler)
{
    enter(assembler);
    emit_instructions(&(Emitter){.code = code, .assembler = assembler, .is_prologue = true}, 1,
                      code->careful.end);
    leave(assembler);
}

static void load_invariants(const Emitter *emitter)
{
    for (uint32_t i = 0; i < COUNT_OF(COLUMNS) && i < emitter->code->kernel->fields.count; i++) {
        x64_emit(emitter->assembler, X64_MOV, 8, COLUMNS[i], cells_pointer(i));
    }
    for (VectorId id = 1; id < emitter->code->instructions.count; id++) {
        const Instruction *instruction = code_at(emitter->code, id);
        if (instruction->is_uniform && instruction->reg != NO_REGISTER) {
            vex(emitter, VEX_MOVUPS, YMM_BYTES, instruction->reg, in_frame(instruction->frame_at),
                0);
        }
    }
}

/* Returns the sum of LANE and LANES_LEFT. */
static void emit_return(Assembler *assembler)
{
    x64_emit(assembler, X64_LEA, 4, RAX, x64_indexed(LANE, (int)LANES_LEFT, 1, 0));
    leave(assembler);
}

/* Commits the four lanes and goes on to the next. If there aren't four, it takes the jump instead.
 */
static X64Jump emit_advance(Emitter *emitter, const Results *results, uintptr_t top)
{
    Assembler *assembler = emitter->assembler;
    x64_emit_immediate(assembler, X64_CMP_IMMEDIATE, 4, x64_register(LANES_LEFT), VECTOR_LANES);
    X64Jump ran_out = x64_jump_ahead(assembler, IF_BELOW);
    commit(emitter, results, 0, VECTOR_LANES);
    x64_emit_immediate(assembler, X64_ADD_IMMEDIATE, 4, x64_register(LANE), VECTOR_LANES);
    x64_emit_immediate(assembler, X64_SUB_IMMEDIATE, 4, x64_register(LANES_LEFT), VECTOR_LANES);
    x64_jump(assembler, IF_NOT_ZERO, top);
    emit_return(assembler);
    forget_rows(emitter);
    return ran_out;
}

/* Commits LANES_LEFT lanes, which is fewer than a vector has. */
static void emit_last_lanes(Emitter *emitter)
{
    Assembler *assembler = emitter->assembler;
    X64Jump ends[VECTOR_LANES - 1];
    for (unsigned lane = 0; lane < COUNT_OF(ends); lane++) {
        x64_emit_immediate(assembler, X64_CMP_IMMEDIATE, 4, x64_register(LANES_LEFT),
                           (int32_t)lane);
        ends[lane] = x64_jump_ahead(assembler, IF_EQUAL);
        commit(emitter, &emitter->code->careful, lane, lane + 1);
    }
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        x64_land(assembler, ends[i]);
    }
    emit_return(assembler);
}

static void emit_careful_pass(Emitter *emitter, uintptr_t top)
{
    const Code *code = emitter->code;
    Assembler *assembler = emitter->assembler;
    emit_instructions(emitter, code->quick.end, code->careful.end);
    if (code->careful.stop == NO_VECTOR) {
        x64_land(assembler, emit_advance(emitter, &code->careful, top));
    } else {
        X64Jump bailed = jump_on_mask(emitter, code->careful.stop, IF_NOT_ZERO);
        X64Jump ran_out = emit_advance(emitter, &code->careful, top);
        x64_land(assembler, bailed);
        x64_emit(assembler, X64_BSF, 4, RAX, x64_register(RAX));
        x64_emit(assembler, X64_CMP, 4, RAX, x64_register(LANES_LEFT));
        x64_emit(assembler, X64_CMOVL, 4, LANES_LEFT, x64_register(RAX));
        x64_land(assembler, ran_out);
    }
    emit_last_lanes(emitter);
}

void code_emit_loop(const Code *code, Assembler *assembler, uint64_t consecutive)
{
    Emitter emitter = {.code = code, .assembler = assembler, .consecutive = consecutive};
    enter(assembler);
    load_invariants(&emitter);
    uintptr_t top = x64_here(assembler);
    emit_instructions(&emitter, 1, code->quick.end);
    if (code->quick.stop == NO_VECTOR) {
        x64_land(assembler, emit_advance(&emitter, &code->quick, top));
    } else {
        unsigned stop = in_register(&emitter, code->quick.stop, SPARE);
        vex(&emitter, VEX_PTEST, YMM_BYTES, stop, x64_register(stop), 0);
        X64Jump stopped = x64_jump_ahead(assembler, IF_NOT_ZERO);
        x64_land(assembler, emit_advance(&emitter, &code->quick, top));
        x64_land(assembler, stopped);
    }
    emit_careful_pass(&emitter, top);
}
