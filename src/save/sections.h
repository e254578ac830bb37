/* The groups of a save's sections that have files of their own, in the order in which they stand.
 */
#ifndef SAVE_SECTIONS_H
#define SAVE_SECTIONS_H

#include "save/emitter.h"
#include "save/reader.h"

/* From `components` to `root`. */
void sections_write_definition(Emitter *emitter, const Instance *instance);
void sections_read_definition(SaveReader *save);

/* Parts of those: a field's declaration, under its name, and a section of types. */
void sections_write_field(Emitter *emitter, const Field *field);
void sections_read_schemas(SaveReader *save, SchemaKind kind, const char *section);

/* From `clock` to `entities`. save_write and save_hash write them. */
void sections_read_world(SaveReader *save);

/* Parts of those. The caller must give the event an owner, or release it or the record, before
 * anything else can fail. */
void sections_write_event(Emitter *emitter, const Event *event, bool timed);
Event *sections_read_event(SaveReader *save, const Node *map);
Value sections_read_record(SaveReader *save, const Schema *schema, const Node *key);
uint32_t sections_read_living(SaveReader *save, const Node *id); /* Its slot. */

/* The keys of a system that has `changed`. */
void sections_write_filter(Emitter *emitter, const ChangeFilter *filter);
FieldRefList sections_read_watched(SaveReader *save, const Node *system);
void sections_read_filter(SaveReader *save, const Node *system, ChangeFilter *filter);

/* The keys of an entity, or of `world`, that has a derivation. */
void sections_write_derivation(Emitter *emitter, const Instance *instance, uint32_t slot);
void sections_read_derivation(SaveReader *save, const Node *map, uint32_t slot);

void sections_write_tweens(Emitter *emitter, const Tweens *tweens);
void sections_read_tweens(SaveReader *save, const Node *list);

void sections_write_modules(Emitter *emitter, const Instance *instance);
void sections_read_modules(SaveReader *save, const Node *map);

/* The first takes NULL too. */
void sections_write_remembered(Emitter *emitter, const Remembered *remembered);
void sections_read_remembered(SaveReader *save, const Node *list);

#endif
