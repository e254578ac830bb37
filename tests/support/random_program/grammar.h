/* The grammar of random programs. A rule is Lua text with these marks in it:
 *
 *     $T       An expression of the type T.
 *     @T       A variable of that type which is in scope.
 *     !T       A new one. It is in scope from the next body, or after a rule that starts "local".
 *     $1       The rule's first variable again, and so on to $9.
 *     $#       A number that no other use of a rule has, for labels.
 *     $B $L    A body: of a block, of a loop,
 *     $U $V    of a function, or of a function with varargs.
 *     $;       Brings the new variables into scope without a body.
 *     $( $)    What is between runs at once, on some turns only, in a loop, or in a callee.
 *     $.       Joins objects with "..", or adds them in a program that mustn't.
 *     `a?b?c`  One of these.
 *
 * The types are:
 *
 *     i  integer     s  string     l  list of numbers, never empty    e  entity
 *     f  float       b  boolean    t  table with x, y and other keys  c  what has A's fields
 *     n  either      a  anything   o  object with metamethods         g  what has Bag's fields
 *     k  key         m  several    p  function from numbers to them   q  aspect
 *     w  what no other type is
 *
 * No variable has the type k, m, q or w. */
#ifndef TESTS_RANDOM_PROGRAM_GRAMMAR_H
#define TESTS_RANDOM_PROGRAM_GRAMMAR_H

#include <stdbool.h>

/* Each list of rules ends with NULL. */
typedef struct ExpressionRules {
    char type;
    const char *const *leaves; /* These nest no further than to other leaves. */
    const char *edge;          /* Or NULL. */
    const char *const *branches;
} ExpressionRules;

typedef enum StatementNeed {
    NEEDS_NOTHING,
    NEEDS_LOOP,
    NEEDS_VARARGS,
    NEEDS_DEPTH, /* It has a body. */
    NEEDS_LOOP_DEPTH,
} StatementNeed;

/* Each program gives each topic a weight of its own, up to `weight`, and many none. */
typedef struct StatementRules {
    const char *const *rules;
    StatementNeed need;
    unsigned weight;
    bool is_costly; /* Only a few such statements run in a tick. */
} StatementRules;

enum {
    STATEMENT_TOPICS = 32
};

const ExpressionRules *grammar_expressions(char type);
extern const char *const GRAMMAR_TRAPS[];
extern const char *const GRAMMAR_BARRIERS[];
extern const char *const GRAMMAR_WEAK_TABLES[];
extern const char *const GRAMMAR_STACKS[];
extern const char *const GRAMMAR_STRESSED_BODIES[];
extern const char *const GRAMMAR_INTERRUPTS[];
extern const char *const GRAMMAR_OPERATORS[];
extern const char *const GRAMMAR_CALLBACKS[];
extern const char *const GRAMMAR_PROTECTED_CALLS[];
extern const char *const GRAMMAR_STRINGS[];
extern const char *const GRAMMAR_KEYS[];
extern const char *const GRAMMAR_EVENTS[];
extern const StatementRules GRAMMAR_STATEMENTS[STATEMENT_TOPICS];

/* What every program starts with. It declares a variable of each type, named as in "i0". */
extern const char GRAMMAR_PROLOGUE[];

#endif
