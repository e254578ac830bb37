/* Values carry no tag: every operation is given the Type that says what they are.
 *
 * A *live* value owns a reference to its text or container. A *template* is a value as a scene
 * wrote it: its definition owns it, and where a live value has an entity it has a Link. */
#ifndef TYPES_VALUE_H
#define TYPES_VALUE_H

#include "base/buffer.h"
#include "base/source.h"
#include "base/string.h"

typedef enum TypeKind {
    KIND_BOOL,
    KIND_INT,
    KIND_I32,
    KIND_FLOAT,
    KIND_F32,
    KIND_COLOR,
    KIND_ENUM,
    KIND_ENTITY,
    KIND_STRING, /* From here on, values own memory. */
    KIND_ASSET,
    KIND_PREFAB,
    KIND_LIST, /* From here on, values are containers. */
    KIND_MAP,
    KIND_RECORD,
    KIND_COUNT,
} TypeKind;

/* A slot in the low 24 bits and a generation in the next 28. Zero names no entity. */
typedef uint64_t Entity;

/* An entity named by a path, such as ship/turret#2. */
typedef struct Link {
    const char *path;
    SourceLoc place;
} Link;

typedef struct Container Container;

typedef union Value {
    int64_t integer; /* int, i32, bool (0 or 1), enum (an index), color (0xrrggbbaa) */
    double real;     /* float, and f32 already rounded. Only ever the canonical NaN. */
    Entity entity;
    const Link *link;
    String *text; /* string; asset, relative to the scene's folder; prefab, NULL for none */
    Container *container;
} Value;

/* A list, a map or a record. It has one owner; other references come from scripts looking at it. */
struct Container {
    uint32_t references;
    uint32_t count;
    uint32_t capacity;
    Value *items;
    String **keys; /* A map's, in byte order. */
};

typedef enum ReloadRule {
    RELOAD_UNLESS_OWN,
    RELOAD_ALWAYS,
    RELOAD_NEVER,
} ReloadRule;

typedef struct Type Type;

typedef struct FormerNames {
    const char **names;
    uint32_t count;
} FormerNames;

typedef struct Field {
    const char *name;
    FormerNames was;
    const char *doc; /* Or NULL. */
    const Type *type;
    Value initial; /* A template. */
    ReloadRule reload;
    SourceLoc place;
} Field;

struct Type {
    TypeKind kind;
    bool holds_entities; /* It is, or has somewhere inside it, an entity. */
    bool has_min;
    bool has_max;
    Value min;
    Value max;
    const Type *of;            /* A list's or a map's items. */
    uint32_t count;            /* Of `fields` or `values`. */
    const Field *fields;       /* A record's. */
    const char *const *values; /* An enum's. */
};

#define NOT_FOUND UINT32_MAX

extern const char *const KIND_NAMES[KIND_COUNT];

static inline bool kind_owns_memory(TypeKind kind)
{
    return kind >= KIND_STRING;
}

static inline bool kind_is_container(TypeKind kind)
{
    return kind >= KIND_LIST;
}

static inline bool kind_is_text(TypeKind kind)
{
    return kind_owns_memory(kind) && !kind_is_container(kind);
}

static inline bool kind_is_integer(TypeKind kind)
{
    return kind == KIND_INT || kind == KIND_I32;
}

static inline bool kind_is_real(TypeKind kind)
{
    return kind == KIND_FLOAT || kind == KIND_F32;
}

static inline const Type *type_of_item(const Type *container, uint32_t index)
{
    return container->kind == KIND_RECORD ? container->fields[index].type : container->of;
}

/* An index, or NOT_FOUND. */
uint32_t type_find_field(const Type *record, const char *name, size_t length);
uint32_t type_find_enum_value(const Type *type, const char *name, size_t length);

/* Whether a value of one is, as it stands, the same value of the other. */
bool type_same_layout(const Type *a, const Type *b);

/* Turns the links of a template into entities. */
typedef struct LinkResolver {
    Entity (*bind)(void *context, const Link *link);
    void *context;
} LinkResolver;

/* These make a live value that shares no container with the original. On failure *out is empty
 * and safe to release. With no binder, every link gives no entity. */
bool value_copy(Memory *memory, const Type *type, Value value, Value *out);
bool value_instantiate(Memory *memory, const Type *type, Value literal,
                       const LinkResolver *resolver, Value *out);

/* A live record of the fields' defaults; for other types zero, false, empty, none or white. */
bool value_default(Memory *memory, const Type *type, const LinkResolver *resolver, Value *out);

Value value_retain(const Type *type, Value value);
void value_release(const Type *type, Value value);

/* Bit for bit, so NaN equals itself and the two zeros differ. */
bool value_equal(const Type *type, Value a, Value b);

bool literal_has_links(const Type *type, Value literal);

/* Whether a number is within its type's `min` and `max`. Other values always are. */
bool value_in_range(const Type *type, Value value);

/* A short form of a live value, for messages. */
void value_describe(Buffer *out, const Type *type, Value value);
void literal_describe(Buffer *out, const Type *type, Value literal);

/* An empty container with room for `capacity` items, or NULL. */
Container *container_create(Memory *memory, TypeKind kind, uint32_t capacity);

/* Takes over `key` (a map's only) and `item`, unless it fails. */
bool container_insert(Container *container, uint32_t at, String *key, Value item);

/* Hands the item over to the caller. */
Value container_take(Container *container, uint32_t at);

/* *at is where the key is, or else where it would go. */
bool container_find_key(const Container *map, const char *key, size_t length, uint32_t *at);

#endif
