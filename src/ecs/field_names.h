/* Fields as scripts and hosts name them in strings, such as "Position.x". */
#ifndef ECS_FIELD_NAMES_H
#define ECS_FIELD_NAMES_H

#include "ecs/order.h"

/* What a call or a key asks of the field that it is given. */
typedef struct FieldDemand {
    const char *user; /* For messages, such as "world:where". */
    SchemaKind kind;
    bool takes_whole;                /* A component's name will do. */
    bool (*takes)(const Type *type); /* NULL if any will do. */
    const char *needs;               /* What `takes` asks for, in words. */
} FieldDemand;

extern const FieldDemand FIELD_FOR_CHANGED;
extern const FieldDemand FIELD_FOR_ORDER_BY;
extern const FieldDemand FIELD_FOR_WHERE;
extern const FieldDemand FIELD_FOR_ENTITY_TWEEN;
extern const FieldDemand FIELD_FOR_WORLD_TWEEN;

/* False if there is no such field, or it doesn't suit. */
bool field_names_find(const Catalog *catalog, const FieldDemand *demand, const char *name,
                      FieldRef *out);

/* Appends why not. */
void field_names_explain(const Catalog *catalog, const FieldDemand *demand, const char *name,
                         Buffer *out);

/* The order with that name. If there is none, it appends why and is false. */
bool field_names_find_order(const Catalog *catalog, const char *name, Order *out, Buffer *why_not);

#endif
