/* Lists a snapshot's matches in the order that `order_by` asks for. Ties keep their slot order. */
#ifndef ECS_ORDER_H
#define ECS_ORDER_H

#include "base/random.h"
#include "ecs/cursor.h"
#include "ecs/field_ref.h"

typedef enum OrderKind {
    ORDER_BY_SLOT,
    ORDER_BY_FIELD, /* Those that lack the component, or hold NaN, come last either way. */
    ORDER_BY_DEPTH,
    ORDER_AT_RANDOM,
} OrderKind;

typedef struct Order {
    OrderKind kind;
    bool descends;
    FieldRef field;
} Order;

typedef struct SortEntry SortEntry;

/* The result, and room for working it out. Empty when zeroed. */
typedef struct OrderedSlots {
    ARRAY(uint32_t) slots;
    ARRAY(SortEntry) entries;
} OrderedSlots;

/* Whether a field of the type can give an order. */
bool order_takes(const Type *type);

/* Appends it as a script writes it. */
void order_write(Order order, Buffer *out);

/* Takes what the cursor has left. False when memory ran out. */
bool order_list(OrderedSlots *out, Cursor *cursor, Order order, Random *random);

void order_free(OrderedSlots *ordered);

#endif
