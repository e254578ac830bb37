/* What is known of the running functions at one place in compiled code. A block is compiled for one
 * context, and can be jumped to from any that knows at least as much.
 *
 * Slots count from the outermost function's own cell in Lua's stack. Inlined functions have their
 * cells where the VM would put them, and lack only their LuaCall. */
#ifndef SCRIPT_COMPILER_NATIVE_CONTEXT_H
#define SCRIPT_COMPILER_NATIVE_CONTEXT_H

#include "script/compiler/native/function.h"

enum {
    MOST_SLOTS = 3 * MOST_REGISTERS,
    TOP_UNUSED = -1,
    TOP_IN_THREAD = -2, /* How many results the last call gave isn't known until it has run. */
    TRACKED_COMPONENTS = 32,
};

typedef enum LocalFlag {
    LOCAL_KNOWN = 1, /* Its tag is. Otherwise all of it is in the stack. */
    LOCAL_CONSTANT = 2,
    LOCAL_IN_REGISTER = 4,
    LOCAL_ROW_IN_REGISTER = 8, /* Of a component, whose handle is in the stack. */
    /* The stack lacks these. A cell there always holds some whole value, for the collector's sake,
     * so a tag is never stored without its value. */
    LOCAL_VALUE_DIRTY = 16,
    LOCAL_TAG_DIRTY = 32,
    LOCAL_CAPTURED = 64,  /* An open upvalue may point at it. */
    LOCAL_TO_CLOSE = 128, /* It may have a __close to be called. */
    LOCAL_PRESENT = 256,  /* An entity that is alive, or a component that it has. */
    LOCAL_FRESH = 512,    /* A new table, whose sizes and keys are still those of its shape. */

    LOCAL_PLACE = LOCAL_IN_REGISTER | LOCAL_ROW_IN_REGISTER | LOCAL_VALUE_DIRTY | LOCAL_TAG_DIRTY,
    LOCAL_PINNED = LOCAL_CAPTURED | LOCAL_TO_CLOSE, /* These stay with the slot, not the value. */
    LOCAL_FACTS = LOCAL_PRESENT | LOCAL_FRESH,
} LocalFlag;

/* What a value is, beyond its tag, and what its `detail` then points at. */
typedef enum LocalKind {
    LOCAL_PLAIN,
    LOCAL_ENTITY,
    LOCAL_COMPONENT, /* SchemaBinding */
    LOCAL_RESOURCE,  /* SchemaBinding */
    LOCAL_PROXY,     /* Type */
    LOCAL_FUNCTION,  /* Function */
    LOCAL_SHAPED,    /* LuaTable, a shape that matters while it is LOCAL_FRESH */
} LocalKind;

/* One slot. Zeroed, it knows nothing. */
typedef struct Local {
    uint8_t tag;
    uint8_t kind;
    uint16_t flags;
    uint32_t
        components; /* Those of the first TRACKED_COMPONENTS that an entity is known to have. */
    uint64_t bits;  /* Of a constant. */
    const void *detail;
} Local;

typedef enum WorldAccess {
    ACCESS_UNKNOWN,
    ACCESS_WRITES,
    ACCESS_DRAWS,
} WorldAccess;

typedef struct Context {
    Frame *frame;
    int top;        /* The slot after a call's last result, for the instruction that takes them. */
    uint32_t room;  /* The stack is known to have this many slots. */
    uint32_t count; /* Nothing is known of the slots from here on. */
    WorldAccess access;
    uint64_t built_ins; /* Those known to be still in their places. */
    Local *locals;
} Context;

static inline bool context_has_value(uint8_t tag)
{
    return (tag & TAG_TYPE_MASK) > LUA_TBOOLEAN;
}

/* A copy that never changes. */
const Context *context_keep(Arena *arena, const Context *context);

/* `to` has room for MOST_SLOTS locals. */
void context_copy(Context *to, const Context *from);
bool context_equal(const Context *a, const Context *b);

/* Forgets the values that the function won't read from that instruction on. */
void context_prune(Context *context, uint32_t pc);

/* Forgets the slots from `first` on, pinned or not. */
void context_truncate(Context *context, uint32_t first);

/* Forget what may no longer hold: of entities and their components, or of tables. */
void context_forget_structure(Context *context);
void context_forget_fields(Context *context);
void context_forget_shapes(Context *context);

/* Whether code for `general` can run where `context` holds, once values are in its places. */
bool context_implies(const Context *context, const Context *general);
bool context_same_types(const Context *a, const Context *b);

/* How much it knows, for choosing between versions. */
uint32_t context_weight(const Context *context);

/* Makes `context` know no more than `other` does. Values that lose their place go to the stack. */
void context_meet(Context *context, const Context *other);
void context_forget_constant(Local *local);

#endif
