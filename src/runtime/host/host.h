/* What the host has put into a world, which outlasts every version: the names that it has resolved,
 * its systems, its functions, its snapshots and its last frame. */
#ifndef RUNTIME_HOST_HOST_H
#define RUNTIME_HOST_HOST_H

#include "instance/instance.h"
#include "module/module.h"
#include "tessera/tessera.h"

/* What the calls of entities.h may do while the world is busy. */
typedef enum Permission {
    MAY_NOTHING,
    MAY_READ,
    MAY_WRITE,
} Permission;

typedef struct ResolvedId ResolvedId;
typedef struct HostBlock HostBlock;
typedef struct HostSystem HostSystem;
typedef struct BoundSystems BoundSystems;
typedef struct HeldSnapshot HeldSnapshot;
typedef struct HostFrame HostFrame;

typedef struct HostApi {
    ARRAY(ResolvedId) resolved_ids;
    ARRAY(HostSystem *) systems;
    ARRAY(const Module *) modules; /* The built-in ones, one for each host function, and NULL. */
    Permission access;
    HostBlock *block; /* The one that a C system has in hand, or NULL. */
    Matches matches;
    ARRAY(HeldSnapshot) snapshots;
    uint64_t snapshots_taken;
    HostFrame *frame; /* NULL until one is asked for. */
} HostApi;

#endif
