/* The little state that a module must keep outside components. It goes into saves and hashes as
 * tables of plain values, which the core writes, reads and checks. Names and meanings are part of
 * the save format, and are specified in docs/formats/saves.md. */
#ifndef MODULE_SAVED_TABLES_H
#define MODULE_SAVED_TABLES_H

#include "types/type.h"
#include "types/value.h"

enum {
    MAX_SAVED_COLUMNS = 8
};

typedef struct SavedColumn {
    const char *name;
    TypeKind kind; /* A bool, a number, or KIND_ENTITY for the id of an entity, living or not. */
} SavedColumn;

typedef void (*RowVisitor)(void *context, const Value *row);

typedef struct SavedTable {
    const char *name;
    uint32_t format; /* That a save with any of its rows needs, if it is above 1. */
    SavedColumn columns[MAX_SAVED_COLUMNS + 1]; /* They end with a NULL name. */
    /* Visits the rows, in an order that restoring them keeps. */
    void (*each_row)(const void *instance, RowVisitor visit, void *context);
    /* Why each_row can't have given this row after `previous`, which may be NULL. Or NULL. */
    const char *(*validate)(const Value *row, const Value *previous);
    /* Gives each row in turn to an instance that is prepared and not yet committed. Its world has
     * had today's files applied, so an entity may be gone. False when memory ran out. */
    bool (*restore_row)(void *instance, const Value *row);
} SavedTable;

#endif
