/* What compiles and runs formulas. `scene` knows no Lua, so whoever loads a scene hands it one. */
#ifndef SCENE_FORMULAS_EVALUATOR_H
#define SCENE_FORMULAS_EVALUATOR_H

#include "base/hash.h"
#include "base/suggest.h"
#include "scene/formulas/datum.h"

/* A name that a formula reads. */
typedef struct ExpressionName {
    const char *text;
    uint32_t length;
    uint32_t offset;   /* Of its first use, in the formula's text. */
    uint32_t built_in; /* The evaluator's number for what it has of that name, or zero. */
    bool draws;        /* That built-in does. */
    bool is_declared;  /* By a function in the formula, so it needn't mean anything outside. */
} ExpressionName;

typedef struct Expression {
    const char *text; /* What follows the =. */
    const ExpressionName *names;
    uint32_t name_count;
    bool has_functions;
    void *code; /* The evaluator's own. */
} Expression;

/* What one of those names stands for in one run. */
typedef struct ExpressionInput {
    Datum value;
    bool is_given; /* If not, the name is its built-in, or else nil. */
    bool lasts;    /* Its contents stay at their address as long as the evaluator lives. */
} ExpressionInput;

/* The draws of one run. Each depends on `key` and on its order, and on nothing else. */
typedef struct Draws {
    uint64_t key;
    uint32_t made;
    bool middling;
} Draws;

/* In (0, 1). Saves hold luck numbers, so this can never change. */
static inline double draws_next(Draws *draws)
{
    uint64_t bits = hash_word(draws->key, draws->made++);
    return draws->middling ? 0.5 : ((double)(bits >> 12) + 0.5) * 0x1p-52;
}

typedef struct ExpressionFault {
    const char *message; /* Valid until the evaluator's next call. */
    size_t offset;
    bool is_arithmetic; /* Such as a division by zero, which other draws might have avoided. */
    bool is_overrun;    /* It used up all its steps or its memory. */
} ExpressionFault;

typedef struct Evaluator Evaluator;

/* Results go in the arena, and running out of memory takes its escape. */
struct Evaluator {
    bool (*compile)(Evaluator *self, const char *text, Arena *arena, Expression *out,
                    ExpressionFault *fault);
    /* With a result of nil, the fault's message may tell of a missing key. */
    bool (*run)(Evaluator *self, const Expression *expression, const ExpressionInput *inputs,
                Draws draws, Arena *arena, Datum *out, ExpressionFault *fault);
    void (*offer_built_ins)(Evaluator *self, Suggestion *suggestion);
    void (*destroy)(Evaluator *self);
};

/* NULL when memory ran out. */
typedef Evaluator *(*EvaluatorFactory)(Memory *memory);

#endif
