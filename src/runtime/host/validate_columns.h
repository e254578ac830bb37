/* The host writes columns as raw memory, and the rest of the library trusts what is in them. */
#ifndef RUNTIME_HOST_VALIDATE_COLUMNS_H
#define RUNTIME_HOST_VALIDATE_COLUMNS_H

#include "ecs/entities.h"

/* Makes each NaN the canonical one and each bool 0 or 1. False if an enum or an entity was none
 * that could exist, in which case it is now zero. */
bool validate_column_cells(const Type *type, void *cells, uint32_t count, const Entities *entities);

#endif
