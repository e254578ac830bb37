/* What the parts of the save reader share. Unlike a scene's reader it stops at the first mistake,
 * by the arenas' escape: nobody mends a save one error at a time. */
#ifndef SAVE_READER_H
#define SAVE_READER_H

#include "save/save.h"
#include "scene/read/reader.h"

typedef struct Kinship {
    uint32_t parent;
    Entity child;
    SourceLoc place;
} Kinship;

typedef struct SaveReader {
    Reader reader;
    SavedWorld *saved;
    const Module *const *modules;
    YamlParser *parser;
    Source source;
    jmp_buf escape;
    uint32_t errors_before;
    Arena scratch; /* For one entity at a time. */
    StringList scratch_texts;
    ARRAY(Kinship) kinships;
} SaveReader;

_Noreturn void save_refuse(SaveReader *save, SourceLoc place, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Stops if a mistake has been reported. */
void save_check(SaveReader *save);

/* Reads the next top-level key, which must be this one, and not its value. */
void save_expect_key(SaveReader *save, const char *key);

/* The same with its value, which lives as long as the definition. */
const Node *save_section(SaveReader *save, const char *key, NodeKind kind);

const Node *save_expect(SaveReader *save, const Node *node, NodeKind kind);

/* Refuses a map with a key that is neither one of these nor, if `named_parts`, capitalised. */
void save_allow_keys(SaveReader *save, const Node *map, bool named_parts, const char *const *keys,
                     size_t count);

/* The value of a key that must be there. */
const Node *save_get(SaveReader *save, const Node *map, const char *key, NodeKind kind);

/* The items under a key that may be left out. */
NodeSpan save_items(SaveReader *save, const Node *map, const char *key);

const char *save_word(SaveReader *save, const Node *node);
int64_t save_integer(SaveReader *save, const Node *node, int64_t least, int64_t most);
Entity save_id(SaveReader *save, const Node *node);
bool save_bool(SaveReader *save, const Node *map, const char *key);

/* The schema that a capitalised key names, or NULL for any other key. */
const Schema *save_part(SaveReader *save, SchemaKind kind, const Node *key);

/* A template record, from the node after `key`. */
Value save_record(SaveReader *save, const Schema *schema, const Node *key);

/* Reads Health.hp, or Health alone if `field` is NULL. */
const Schema *save_field_name(SaveReader *save, SchemaKind kind, const Node *node, uint32_t *field);

/* These read the sections in turn. */
void save_read_baselines(SaveReader *save);
void save_read_world(SaveReader *save);
void save_read_modules(SaveReader *save, const Node *map);

#endif
