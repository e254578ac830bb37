/* All that we assume of Lua 5.4's private structures. Lua promises none of it, so nothing here may
 * be used on a state until layout_is_known has proved it there. Members that we never touch are
 * padding, and a struct stops at the last one that we do, unless we allocate it. */
#ifndef SCRIPT_INTERNALS_LAYOUT_H
#define SCRIPT_INTERNALS_LAYOUT_H

#include "base/compiler.h"

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef NO_STRICT_ALIASING
#define MAY_ALIAS
#else
#define MAY_ALIAS __attribute__((may_alias))
#endif

/* A basic type in the low four bits, a variant in the next two, then TAG_COLLECTABLE. */
typedef enum LuaTag {
    TAG_TYPE_MASK = 15, /* Zero under this mask is nil, or a table's empty slot. */
    TAG_COLLECTABLE = 64,
    TAG_NIL = LUA_TNIL,
    TAG_EMPTY = LUA_TNIL | 16,
    TAG_FALSE = LUA_TBOOLEAN,
    TAG_TRUE = LUA_TBOOLEAN | 16,
    TAG_HANDLE = LUA_TLIGHTUSERDATA,
    TAG_INTEGER = LUA_TNUMBER,
    TAG_FLOAT = LUA_TNUMBER | 16,
    TAG_SHORT_STRING = LUA_TSTRING | TAG_COLLECTABLE,
    TAG_LONG_STRING = LUA_TSTRING | 16 | TAG_COLLECTABLE,
    TAG_TABLE = LUA_TTABLE | TAG_COLLECTABLE,
    TAG_LUA_CLOSURE = LUA_TFUNCTION | TAG_COLLECTABLE,
    TAG_C_FUNCTION = LUA_TFUNCTION | 16,
    TAG_C_CLOSURE = LUA_TFUNCTION | 32 | TAG_COLLECTABLE,
    TAG_USERDATA = LUA_TUSERDATA | TAG_COLLECTABLE,
    TAG_UPVALUE = LUA_NUMTYPES, /* Only in an object's header. */
} LuaTag;

enum {
    /* The collector's colours. A black object must not be given a white one without a barrier. */
    COLOR_WHITES = 8 | 16,
    COLOR_BLACK = 32,

    /* A table's flags. The low ones each say that it is known to lack one metamethod. */
    TABLE_LACKS_NEWINDEX = 2,
    TABLE_LACKS_LEN = 16,
    TABLE_LACKS_EQ = 32,
    TABLE_LIMIT_IS_HINT = 128, /* The array's size is `limit` rounded up to a power of two. */

    CALL_IS_C = 2,
    CALL_IS_FRESH = 4, /* The VM returns to its C caller when this call returns. */

    LONGEST_SHORT_STRING = 40,
    MOST_C_CALLS = 200,
};

/* The first members of whatever the collector owns. */
#define LUA_OBJECT_HEADER                                                                          \
    void *next_object;                                                                             \
    uint8_t type;                                                                                  \
    uint8_t color

typedef struct MAY_ALIAS LuaObject {
    LUA_OBJECT_HEADER;
} LuaObject;

/* Stacks and nodes keep other things in the padding, so copy one with layout_copy. */
typedef struct MAY_ALIAS LuaValue {
    union {
        uint64_t bits;
        int64_t integer;
        double real;
        LuaObject *object;
        struct LuaString *string;
        struct LuaTable *table;
        struct LuaClosure *closure;
        struct LuaCClosure *c_closure;
        struct LuaUserdata *userdata;
        lua_CFunction c_function;
    };
    uint8_t tag;
} LuaValue;

/* Short ones are interned, so two are equal only if they are one. */
typedef struct MAY_ALIAS LuaString {
    LUA_OBJECT_HEADER;
    uint8_t extra;        /* Zero in a new one. */
    uint8_t short_length; /* Later releases mark a long one with 255. */
    uint32_t hash;        /* A long one starts with the heap's seed. */
    union {
        size_t long_length;
        struct LuaString *next_interned; /* In its chain. */
    };
    char bytes[];
} LuaString;

/* It begins as a LuaValue does. A key whose value is empty may be dead, and is then no string. */
typedef struct MAY_ALIAS LuaNode {
    uint64_t bits;
    uint8_t tag;
    uint8_t key_tag;
    int32_t next; /* In nodes from this one. Zero ends the chain. */
    uint64_t key;
} LuaNode;

typedef struct MAY_ALIAS LuaTable {
    LUA_OBJECT_HEADER;
    uint8_t flags;
    uint8_t node_bits; /* There are two to this power. */
    uint32_t limit;
    LuaValue *array;
    LuaNode *nodes;
    LuaNode *last_free; /* NULL if `nodes` is the one empty node that all tables share. */
    struct LuaTable *metatable;
    void *padding;
} LuaTable;

/* One with no user values. */
typedef struct MAY_ALIAS LuaUserdata {
    LUA_OBJECT_HEADER;
    uint16_t user_values;
    size_t size;
    LuaTable *metatable;
    char bytes[];
} LuaUserdata;

typedef struct MAY_ALIAS LuaUpvalue {
    LUA_OBJECT_HEADER;
    uint8_t padding;
    LuaValue *value; /* In the stack while it is open, and then `closed`. */
    union {
        struct {
            struct LuaUpvalue *next; /* The next lower in the stack. */
            struct LuaUpvalue **link;
        } open;
        LuaValue closed;
    };
} LuaUpvalue;

/* Where a new closure finds one of its upvalues. */
typedef struct MAY_ALIAS LuaCapture {
    LuaString *name;
    uint8_t is_register; /* Of the enclosing function; otherwise one of that one's upvalues. */
    uint8_t index;
} LuaCapture;

/* A local's scope, in instructions. Those in scope have the lowest registers. */
typedef struct MAY_ALIAS LuaVariable {
    LuaString *name;
    int first;
    int end;
} LuaVariable;

typedef struct MAY_ALIAS LuaProto {
    LUA_OBJECT_HEADER;
    uint8_t parameter_count;
    uint8_t is_vararg;
    uint8_t register_count;
    int capture_count;
    int constant_count;
    int code_count;
    int line_step_count;
    int child_count;
    int variable_count;
    int padding;
    int first_line;
    int last_line;
    LuaValue *constants;
    uint32_t *code;
    struct LuaProto **children;
    LuaCapture *captures;
    void *more_padding[2];
    LuaVariable *variables;
} LuaProto;

typedef struct MAY_ALIAS LuaClosure {
    LUA_OBJECT_HEADER;
    uint8_t upvalue_count;
    void *padding;
    LuaProto *proto;
    LuaUpvalue *upvalues[];
} LuaClosure;

typedef struct MAY_ALIAS LuaCClosure {
    LUA_OBJECT_HEADER;
    uint8_t upvalue_count;
    void *padding;
    lua_CFunction function;
    LuaValue upvalues[];
} LuaCClosure;

/* One call under way. Its registers or arguments follow `function` in the stack. */
typedef struct MAY_ALIAS LuaCall {
    LuaValue *function;
    LuaValue *top;
    struct LuaCall *previous;
    struct LuaCall *next; /* A spare one, or NULL. */
    const uint32_t *next_instruction;
    int trap;
    int extra_arguments; /* They lie below `function`, above its first place and parameters. */
    uint64_t padding;
    int more_padding;
    int16_t wanted;
    uint16_t status;
} LuaCall;

typedef struct MAY_ALIAS LuaHeap {
    lua_Alloc allocate;
    void *allocator;
    ptrdiff_t total;
    ptrdiff_t debt; /* The bytes in use are the sum. Above zero, the collector is due a step. */
    uint8_t padding[16];
    LuaString **interned; /* Chains of all the short strings, by their hashes. */
    int interned_count;
    int chain_count; /* A power of two. */
    uint8_t other_padding[32];
    uint32_t seed;
    uint8_t white; /* The colour of new objects. */
    uint8_t more_padding[11];
    void *objects;
} LuaHeap;

typedef struct MAY_ALIAS LuaThread {
    LUA_OBJECT_HEADER;
    uint16_t padding;
    uint16_t call_count; /* Spare ones too. */
    LuaValue *top;
    LuaHeap *heap;
    LuaCall *call;
    LuaValue *stack_last;
    LuaValue *stack;
    LuaUpvalue *open_upvalues; /* The highest first. */
    LuaValue *to_close;        /* The highest variable that is to be closed, or `stack`. */
    uint8_t more_padding[104];
    uint16_t c_calls; /* How deeply C has called into Lua. */
    uint8_t last_padding[22];
} LuaThread;

static inline LuaThread *layout_thread(const lua_State *lua)
{
    return (LuaThread *)lua;
}

static inline void layout_copy(LuaValue *to, const LuaValue *from)
{
    to->bits = from->bits;
    to->tag = from->tag;
}

static inline bool layout_is_nil(const LuaValue *value)
{
    return (value->tag & TAG_TYPE_MASK) == LUA_TNIL;
}

static inline double layout_real_of(const LuaValue *number)
{
    return number->tag == TAG_FLOAT ? number->real : (double)number->integer;
}

static inline bool layout_is_false(const LuaValue *value)
{
    return layout_is_nil(value) || value->tag == TAG_FALSE;
}

static inline bool layout_is_string(const LuaValue *value)
{
    return (value->tag & TAG_TYPE_MASK) == LUA_TSTRING;
}

/* Of a short or a long string. */
static inline size_t layout_string_length(const LuaValue *value)
{
    return value->tag == TAG_SHORT_STRING ? value->string->short_length
                                          : value->string->long_length;
}

static inline uint32_t layout_hash_bytes(const LuaHeap *heap, const char *bytes, size_t length)
{
    uint32_t hash = heap->seed ^ (uint32_t)length;
    while (length > 0) {
        hash ^= (hash << 5) + (hash >> 2) + (unsigned char)bytes[--length];
    }
    return hash;
}

static inline LuaString **layout_string_chain(const LuaHeap *heap, uint32_t hash)
{
    return &heap->interned[hash & (uint32_t)(heap->chain_count - 1)];
}

static inline uint32_t layout_array_size(const LuaTable *table)
{
    if (table->flags & TABLE_LIMIT_IS_HINT) {
        return 1U << (63 - clz64((uint64_t)table->limit * 2 - 1));
    }
    return table->limit;
}

static inline uint32_t layout_node_count(const LuaTable *table)
{
    return 1U << table->node_bits;
}

/* Whether keys of that tag can be found in place: short strings, integers, handles, and objects
 * other than strings. */
static inline bool layout_can_find(uint8_t tag)
{
    return tag == TAG_INTEGER || tag == TAG_HANDLE ||
           ((tag & TAG_COLLECTABLE) && tag != TAG_LONG_STRING);
}

/* Where such a key's chain starts. */
static inline LuaNode *layout_main_node(const LuaTable *table, uint8_t tag, uint64_t key)
{
    uint32_t mask = layout_node_count(table) - 1;
    if (tag == TAG_SHORT_STRING) {
        return table->nodes + (((const LuaString *)(uintptr_t)key)->hash & mask);
    }
    if (tag == TAG_INTEGER && key > UINT32_MAX) {
        return table->nodes + key % (mask | 1);
    }
    return table->nodes + (uint32_t)key % (mask | 1);
}

/* The node of such a key, whose value may be empty, or NULL. An integer may be in the array. */
static inline LuaNode *layout_find_node(const LuaTable *table, uint8_t tag, uint64_t key)
{
    LuaNode *node = layout_main_node(table, tag, key);
    while (node->key != key || node->key_tag != tag) {
        if (node->next == 0) {
            return NULL;
        }
        node += node->next;
    }
    return node;
}

/* The value under a short string, or NULL if that is nil. */
static inline LuaValue *layout_field(const LuaTable *table, const LuaString *name)
{
    LuaValue *value = (LuaValue *)layout_find_node(table, TAG_SHORT_STRING, (uintptr_t)name);
    return value && !layout_is_nil(value) ? value : NULL;
}

/* Makes things through Lua's functions and looks for them in place. A pointer is followed only once
 * the members around it have proved right. Call it from a C function that Lua has called. It may
 * raise for lack of memory. */
bool layout_is_known(lua_State *lua);

#endif
