/* A graph put in order and given buffers, ready to run over one block after another. */
#ifndef KERNEL_BLOCKS_PROGRAM_H
#define KERNEL_BLOCKS_PROGRAM_H

#include "ecs/batch.h"
#include "kernel/blocks/loops.h"
#include "kernel/ordering.h"
#include "kernel/runner.h"

/* A step whose result is used only within a branch is skipped when that is empty. */
typedef struct BranchLanes {
    uint32_t parent;
    bool holds;
    const Mask *mask;
    Mask lanes;
    bool has_lanes;
    uint64_t evaluated_for; /* The block that `lanes` is of. */
} BranchLanes;

typedef struct ProgramStep {
    LoopCall call;
    Loop loop;
    Loop plain; /* The same with no epilogue. */
    Epilogue epilogue;
    Mask *overflowed; /* For EPILOGUE_NARROW. */
    uint32_t branch;
    bool makes_mask;
} ProgramStep;

typedef ARRAY(ProgramStep) StepList;

/* A component that the program touches. */
typedef struct ComponentUse {
    uint32_t component;
    bool required; /* By the aspect. */
    bool has_fields;
    Mask present; /* For one that isn't required. */
    BatchRows rows;
} ComponentUse;

typedef struct FieldUse {
    uint32_t use;
    uint32_t field;
    void *gathered;            /* For a field that is read. */
    ARRAY(Operand *) operands; /* Those that read it. */
    const void *result;        /* For a field that is written. */
} FieldUse;

typedef struct InputUse {
    const KernelInput *input;
    void *lanes;
    LaneType type;
} InputUse;

typedef struct Program {
    ARRAY(InputUse) inputs;
    StepList prologue; /* The uniform steps. */
    StepList steps;
    BranchLanes *branches;
    ComponentUse *uses;
    uint32_t use_count;
    ARRAY(FieldUse) fields;
    int64_t *ids;  /* If the lanes' entities are read. */
    double *spare; /* For doing a step again. */
    const Mask *bail;
    uint64_t blocks_run;
} Program;

/* In the graph's arena. It borrows the inputs, and marks those that it reads. */
Program *program_build(const Graph *graph, Aspect aspect, KernelInput *inputs);

/* Must follow any change to the inputs. */
void program_run_prologue(Program *program);

/* The operands that read fields must be pointing at the block's values. */
void program_run(Program *program, const Mask *lanes, uint32_t count);

/* Gives a uniform its value. */
void program_fill_lanes(void *lanes, LaneType type, Value value);

#endif
