/* The scenes that play has left and may come back to. Each is the text of a save. They never
 * change, so versions of a world and snapshots share them.
 *
 * All of a game's scenes take their ids from one table, in which a remembered scene's entities are
 * away: not alive, and not to be replaced. So a link holds across scenes, with nothing to rewrite.
 */
#ifndef INSTANCE_REMEMBERED_H
#define INSTANCE_REMEMBERED_H

#include "ecs/entities.h"

typedef struct RememberedScene {
    size_t references;
    String *scene; /* Its file, as seen from the first scene's. */
    String *set;   /* These two are as in its Definition. */
    String *differs;
    String *save;    /* Made just before it was left. */
    EntityList left; /* Those in the save that `keep` then took, in slot order. */
} RememberedScene;

/* NULL stands for none. */
typedef struct Remembered {
    size_t references;
    uint32_t count;
    RememberedScene *scenes[];
} Remembered;

/* An empty one to fill in, or NULL. */
RememberedScene *remembered_scene_create(Memory *memory);
void remembered_scene_release(RememberedScene *scene);

/* Whether that id is among its `left`. */
bool remembered_scene_lost(const RememberedScene *scene, Entity entity);

/* Whether `now` holds a place for each entity that stayed in it. `saved` is from its save. */
bool remembered_scene_is_reserved(const RememberedScene *scene, const Entities *saved,
                                  const Entities *now);

Remembered *remembered_retain(Remembered *remembered);
void remembered_release(Remembered *remembered);

/* Replaces *remembered by a list that lacks one scene and ends with another. Either may be NULL.
 * False, with nothing changed, when memory ran out. */
bool remembered_change(Remembered **remembered, Memory *memory, const RememberedScene *without,
                       RememberedScene *with);

#endif
