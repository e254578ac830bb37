/* What a kernel computes, as a graph of pure operations on lanes: one lane is one entity. There is
 * no control flow. A branch is a mask, and a merge is a select. Equal nodes are made once, and a
 * node that depends on no lane is uniform, so it is computed once for all of them.
 *
 * Running out of memory takes the arena's escape. */
#ifndef KERNEL_GRAPH_H
#define KERNEL_GRAPH_H

#include "types/catalog.h"

typedef uint32_t NodeId;

enum {
    NODE_ID_NONE,
    NODE_ID_ALL, /* The masks of every lane and of no lane. */
    NODE_ID_EMPTY,
};

typedef enum LaneType {
    LANE_F64,
    LANE_F32, /* Any operation on reals takes these too, and widens them as it reads. */
    LANE_I64,
    LANE_I32,
    LANE_U8,
    LANE_MASK,
} LaneType;

typedef enum Op {
    OP_CONSTANT, /* argument: its bits */
    OP_INPUT,    /* argument: which of the values that the kernel is given */
    OP_COLUMN,   /* argument: an access */
    OP_HAS,      /* argument: a component */
    OP_ID,

    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_DIV,
    OP_ADD_PRODUCT, /* a + b * c, rounded twice. These two are only made by fusing. */
    OP_SUB_PRODUCT,
    OP_WIDEN,
    OP_NEGATE,
    OP_ABS,
    OP_SQRT,
    OP_FLOOR,
    OP_CEIL,
    OP_FUNCTION,   /* argument: a RealFunction, of two operands */
    OP_NARROW,     /* to f32, with one NaN */
    OP_OVERFLOWED, /* of a narrowing: the lanes that were finite and no longer are */
    OP_CANONICAL,  /* with one NaN */
    OP_LESS,
    OP_LESS_OR_EQUAL,
    OP_EQUAL,

    OP_INT_ADD,
    OP_INT_SUB,
    OP_INT_MUL,
    OP_INT_AND,
    OP_INT_OR,
    OP_INT_XOR,
    OP_INT_FUNCTION, /* argument: an IntFunction */
    OP_INT_LESS,
    OP_INT_EQUAL,

    OP_INT_TO_REAL,
    OP_REAL_TO_INT, /* Of a whole number that fits; others give any result. */
    OP_FROM_I32,
    OP_TO_I32,
    OP_FROM_BOOL,
    OP_TO_BOOL,
    OP_COPY,

    OP_AND,
    OP_AND_NOT,
    OP_OR,
    OP_SELECT, /* mask, then, else */
} Op;

/* Those of one operand ignore the second. */
typedef enum RealFunction {
    REAL_POW,
    REAL_MODULO, /* Takes the divisor's sign. */
    REAL_FMOD,
    REAL_SIN,
    REAL_COS,
    REAL_TAN,
    REAL_ASIN,
    REAL_ACOS,
    REAL_ATAN2,
    REAL_EXP,
    REAL_LOG,
    REAL_LOG_BASE,
} RealFunction;

/* Dividing by zero gives zero. */
typedef enum IntFunction {
    INT_FLOOR_DIVIDE,
    INT_MODULO,
    INT_REMAINDER,
    INT_SHIFT_LEFT, /* Logical, and to the right if negative. */
} IntFunction;

typedef struct GraphNode {
    int64_t argument;
    NodeId in[3];
    uint8_t op;
    uint8_t type;
    uint8_t uniform;
    uint8_t unused; /* Nodes are compared as bytes, so they have no padding. */
} GraphNode;

/* A field of the lane's own entity. */
typedef struct Access {
    const Schema *schema;
    uint32_t field;
    NodeId stored; /* What it holds afterwards, if that may differ. */
} Access;

typedef struct Graph {
    Arena *arena;
    ARRAY(GraphNode) nodes;
    NameTable known;
    ARRAY(Access) accesses;
    uint32_t input_count;
    NodeId bail; /* The lanes whose results must be thrown away. */
} Graph;

void graph_init(Graph *graph, Arena *arena);

static inline const GraphNode *graph_node(const Graph *graph, NodeId id)
{
    return &graph->nodes.items[id];
}

NodeId graph_real(Graph *graph, double real);
NodeId graph_integer(Graph *graph, int64_t integer);

/* `input` is below `input_count`, which the caller raises. `type` is LANE_F64, LANE_I64 or
 * LANE_MASK. */
NodeId graph_input(Graph *graph, uint32_t input, LaneType type);

/* An operation that takes no argument, on one or two operands. */
NodeId graph_op(Graph *graph, Op op, NodeId a, NodeId b);
NodeId graph_function(Graph *graph, RealFunction function, NodeId a, NodeId b);
NodeId graph_int_function(Graph *graph, IntFunction function, NodeId a, NodeId b);
NodeId graph_has(Graph *graph, const Schema *component);

NodeId graph_and(Graph *graph, NodeId a, NodeId b);
NodeId graph_or(Graph *graph, NodeId a, NodeId b);
NodeId graph_not(Graph *graph, NodeId mask);
NodeId graph_select(Graph *graph, NodeId mask, NodeId then, NodeId otherwise);

/* Whether each lane of `a` is plainly in `b`. It may say no where only deeper reasoning says yes.
 */
bool graph_implies(const Graph *graph, NodeId a, NodeId b);

/* Likewise, whether no lane is in both. */
bool graph_excludes(const Graph *graph, NodeId a, NodeId b);

uint32_t graph_access(Graph *graph, const Schema *schema, uint32_t field);

/* A field's value is a real, an I64 (an enum's too) or, for a bool, a mask. What is stored must
 * fit: for an f32 it must be narrowed already. */
NodeId graph_load(Graph *graph, uint32_t access);
void graph_store(Graph *graph, uint32_t access, NodeId value);

#endif
