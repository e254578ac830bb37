/* The direct path of a spawn whose formulas all give numbers or bools, as most do.
 *
 * A stencil is a prefab's derivation with blanks, and the formulas that fill them with their names
 * already looked up. It declines whatever is rare or wrong, and derive.c then does the work. */
#ifndef INSTANCE_STENCIL_H
#define INSTANCE_STENCIL_H

#include "instance/derive.h"
#include "scene/read/reader.h"

typedef struct Stencil Stencil;

/* In the reader's arena. NULL if the blueprint doesn't suit one. */
Stencil *stencil_create(Reader *reader, const Blueprint *blueprint);

/* NULL if it declines, or memory ran out. */
Derivation *stencil_fill(Stencil *stencil, Arena *scratch, uint64_t luck,
                         const DeriveRequest *request);

#endif
