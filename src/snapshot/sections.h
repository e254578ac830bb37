/* What a snapshot holds, in the order in which it stands. Each file packs its share of a world, and
 * unpacks it into a new instance of the same definition. */
#ifndef SNAPSHOT_SECTIONS_H
#define SNAPSHOT_SECTIONS_H

#include "snapshot/packing.h"
#include "snapshot/snapshot.h"

/* The entities, their hierarchy and the pools. */
void pack_store(Packer *packer, Store *store);
void unpack_store(Unpacker *unpacker, Store *store);
bool peek_store(const Parts *parts, const Catalog *catalog, Entity entity, FieldRef field,
                Value *out);

/* Where each entity came from. */
void pack_origins(Packer *packer, const Instance *instance);
void unpack_origins(Unpacker *unpacker, Instance *instance);

/* The clock, what each system remembers, the events on their way and the tweens. */
void pack_schedule(Packer *packer, const World *world);
void unpack_schedule(Unpacker *unpacker, World *world);

/* Derivations never change, so a snapshot refers to the world's own, by slot. Empty when zeroed. */
typedef struct DerivationPage DerivationPage;
typedef ARRAY(DerivationPage *) DerivationPages;

/* False when memory ran out. The pages must still be freed. */
bool derivation_pages_fill(DerivationPages *pages, SnapshotMemory *memory, const Instance *instance,
                           const DerivationPages *earlier);
bool derivation_pages_apply(const DerivationPages *pages, Instance *instance);
void derivation_pages_free(DerivationPages *pages, SnapshotMemory *memory);

#endif
