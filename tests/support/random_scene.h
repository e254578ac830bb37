/* Small scenes that can be edited at random, written as YAML, and resolved without the library.
 * Components are C0.., fields f0.., prefabs P0.., entities e0.. and children k0... */
#ifndef TESTS_RANDOM_SCENE_H
#define TESTS_RANDOM_SCENE_H

#include "base/buffer.h"
#include "base/random.h"

enum {
    COMPONENTS = 3,
    FIELDS = 3,
    PREFABS = 4,
    ENTITIES = 3,
    CHILDREN = 2,
    COPIES = 2,
    NUMBERS = 4, /* Few, so that values often meet by chance. */
    NONE = -1,
};

typedef enum Rule {
    RULE_USUAL,
    RULE_ALWAYS,
    RULE_NEVER,
} Rule;

/* What a field wraps its one number in. It stays the same through edits. */
typedef enum Shape {
    SHAPE_NUMBER,
    SHAPE_STRING,
    SHAPE_ENUM,
    SHAPE_LIST,
    SHAPE_MAP,
    SHAPE_RECORD,
    SHAPE_COUNT,
} Shape;

typedef struct SketchField {
    bool declared;
    Shape shape;
    int type; /* Of the number. For an enum, the order of its values. */
    int initial;
    Rule rule;
} SketchField;

typedef struct SketchBody {
    int count; /* For entities and children. Zero leaves them out. */
    bool drops[COMPONENTS];
    bool has[COMPONENTS];
    int values[COMPONENTS][FIELDS]; /* Zero isn't written. */
} SketchBody;

typedef struct SketchThing {
    int prefab; /* Or NONE. */
    int mixin;  /* A second parent, or NONE. */
    SketchBody body;
    SketchBody children[CHILDREN];
} SketchThing;

typedef struct Sketch {
    SketchField fields[COMPONENTS][FIELDS];
    int first_field;
    SketchThing prefabs[PREFABS];
    SketchThing entities[ENTITIES];
} Sketch;

/* What the files say of one entity. Components that it lacks have their defaults. */
typedef struct Resolved {
    int count;
    bool has[COMPONENTS];
    int values[COMPONENTS][FIELDS];
    bool in_own_body[COMPONENTS][FIELDS];
} Resolved;

int pick(Random *random, int choices);

Sketch sketch_create(Random *random, Rule last_rule);
void sketch_edit(Sketch *sketch, Random *random, Rule last_rule);
void sketch_write(const Sketch *sketch, Buffer *out);

/* The number in the field's shape, as Lua or as YAML. */
void sketch_write_value(const SketchField *field, int number, bool as_lua, Buffer *out);

/* Of the thing itself if `child` is NONE. */
Resolved sketch_resolve(const Sketch *sketch, const SketchThing *thing, int child);

#endif
