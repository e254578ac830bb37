/* What the host has put into a world, which outlasts every edition: the names that it has resolved,
 * its systems and its functions. */
#ifndef RUNTIME_HOST_HOST_H
#define RUNTIME_HOST_HOST_H

#include "instance/instance.h"
#include "module/module.h"
#include "tessera/tessera.h"

enum {
    LONGEST_LIST = 64,
    NAMED_ASPECT_STEPS = 3 * LONGEST_LIST + 1,
};

/* What a tess_id stands for in the current edition. All its pointers but `name` are NULL while the
 * scene lacks the name. */
typedef struct ResolvedId {
    Pool *component; /* For a component itself, not for a field of one. */
    const Prefab *prefab;
    const Schema *schema;
    uint32_t field; /* Or NOT_FOUND. */
    tess_id_kind kind;
    char *name;
} ResolvedId;

/* What the calls of entities.h may do while the world is busy. */
typedef enum Permission {
    MAY_NOTHING,
    MAY_LOOK,
    MAY_CHANGE,
} Permission;

typedef struct HostBlock HostBlock;
typedef struct HostSystem HostSystem;
typedef struct BoundSystems BoundSystems;

typedef struct HostApi {
    ARRAY(ResolvedId) resolved_ids;
    ARRAY(HostSystem *) systems;
    ARRAY(const Module *) modules; /* The built-in ones, one for each host function, and NULL. */
    Permission access;
    HostBlock *block; /* The one that a C system has in hand, or NULL. */
    Matches matches;
} HostApi;

/* Points the ids at the current edition. Can't fail. */
void ids_rebind(tess_world *world);
void ids_free(HostApi *host_api);

/* Fills in all but `component` from the kind and the name. `why_not` may be NULL. */
bool ids_find(ResolvedId *resolved, const Definition *definition, Buffer *why_not);

/* The lists are `all`, `none` and `any`. `steps` needs room for NAMED_ASPECT_STEPS. */
bool aspect_of_names(const Catalog *catalog, const char *const *const lists[3], AspectStep *steps,
                     Aspect *out, Buffer *why_not);

/* The host's systems, checked against a definition. *specs is these and then `scripts`, and the
 * result owns it. NULL after reporting why not. */
BoundSystems *host_systems_bind(tess_world *world, const Definition *definition,
                                const SpecList *scripts, const SpecList **specs);
void bound_systems_free(BoundSystems *bound);
void host_systems_free(HostApi *host_api);

bool is_host_module(const Module *module);
void host_functions_free(HostApi *host_api);

/* These go around the host's code. */
void callback_begin(tess_world *world, bool drawing);
void callback_end(tess_world *world);

/* Appends why a callback failed, less the trimmings that tess_error gives a message. */
void callback_explain(const char *failure, Buffer *out);

/* Copies a struct that starts with its size, and may be from an older header. False if that size is
 * none that we know. */
bool read_sized(const void *given, void *out, size_t size);

/* Past LONGEST_LIST it stops counting. */
uint32_t list_length(const char *const *list);

/* Splits "name: type". NULL if it isn't of that form, and else the type. */
const char *split_declaration(const char *declaration, size_t *name_length);

#endif
