/* Finds what a patch names, and adds the patch to it as one more body. */
#ifndef SCENE_PATCHES_H
#define SCENE_PATCHES_H

#include "scene/inherit.h"

/* What there is to patch, beside the definition's prefabs and resources. */
typedef struct PatchTargets {
    Reader *reader;
    ChildInitList entities;
    NameTable entity_names;
    const Layer *resource_patches;
} PatchTargets;

/* These take the key of a map's pair. A declaration is the first such body. */
void patches_add_to_prefab(Reader *reader, Prefab *prefab, const Node *name);
void patches_add_to_entity(Reader *reader, ChildInit *entity, const Node *name);

/* False if nothing has that name. Constants have been patched already, and are passed over. */
bool patches_try(PatchTargets *targets, const Node *name);
void patches_report_no_target(const PatchTargets *targets, const Node *name);

#endif
