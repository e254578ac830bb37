/* What a field can hold: a kind, and for some kinds a range, items, fields or named values. */
#ifndef TYPES_TYPE_H
#define TYPES_TYPE_H

#include "base/source.h"
#include "types/value.h"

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
    KIND_VARIANT,
    KIND_COUNT,
} TypeKind;

typedef enum ReloadRule {
    RELOAD_UNLESS_OWN,
    RELOAD_ALWAYS,
    RELOAD_NEVER,
} ReloadRule;

/* What becomes of a field's link, or of its holder, when the entity that it names is destroyed. */
typedef enum LinkRule {
    LINK_CLEAR,
    LINK_REMOVE_ITEM,
    LINK_REMOVE_COMPONENT,
    LINK_DESTROY,
    LINK_RULE_COUNT,
} LinkRule;

typedef struct FormerNames {
    const char **names;
    uint32_t count;
} FormerNames;

/* The name that it had first, which stays the same through renames. */
static inline const char *former_names_oldest(FormerNames was, const char *name)
{
    return was.count > 0 ? was.names[was.count - 1] : name;
}

bool former_names_include(FormerNames was, const char *name, size_t length);

typedef struct Field {
    const char *name;
    FormerNames was;
    const char *doc; /* Or NULL. */
    const Type *type;
    Value initial;                    /* A literal. */
    const struct FieldWrite *formula; /* The default as written, if that has a formula. */
    const struct Recipe *recipe;      /* For a default that differs between instances, or NULL. */
    ReloadRule reload;
    LinkRule on_target_destroyed;
    bool persists; /* A resource's, that belongs to the player and not to a save. */
    SourceLoc place;
} Field;

struct Type {
    TypeKind kind;
    bool holds_entities; /* It is, or has somewhere inside it, an entity. */
    bool holds_prefabs;  /* Likewise, counting a map's keys. */
    bool is_kind;        /* An enum of one value: the field `kind` of a variant's record. */
    bool has_min;
    bool has_max;
    uint32_t count; /* Of `fields` or `values`. */
    Value min;
    Value max;
    const Type *of;            /* A list's or a map's items. */
    const Type *keys;          /* A map's, if they must be prefabs or an enum's values. */
    const Field *fields;       /* A record's. A variant has one for each kind, with a record. */
    const char *const *values; /* An enum's. */
    const FormerNames *values_were;  /* For each of them, or NULL. */
    const struct Schema *const *has; /* The components that a prefab must have. */
    uint32_t has_count;
};

#define NOT_FOUND UINT32_MAX

extern const char *const KIND_NAMES[KIND_COUNT];
extern const char *const LINK_RULE_NAMES[LINK_RULE_COUNT];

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

static inline bool kind_takes_nil(TypeKind kind)
{
    return kind == KIND_ENTITY || kind == KIND_PREFAB || kind == KIND_VARIANT;
}

/* For a variant, take type_of_value first. */
static inline const Type *type_of_item(const Type *container, uint32_t index)
{
    ASSERT(kind_is_container(container->kind) && container->kind != KIND_VARIANT);
    ASSERT(container->kind != KIND_RECORD || index < container->count);
    return container->kind == KIND_RECORD ? container->fields[index].type : container->of;
}

/* The record of a variant's kind begins with the field `kind`, which its author didn't declare. */
static inline bool type_is_record_of_kind(const Type *type)
{
    return type->kind == KIND_RECORD && type->count > 0 && type->fields[0].type->is_kind;
}

/* An enum's value, a record's field or a variant's kind. */
static inline const char *type_member_name(const Type *type, uint32_t index)
{
    return type->kind == KIND_ENUM ? type->values[index] : type->fields[index].name;
}

/* An index, or NOT_FOUND. A variant's kinds are found as fields. */
uint32_t type_find_field(const Type *record, const char *name, size_t length);
uint32_t type_find_enum_value(const Type *type, const char *name, size_t length);

/* The field, kind or enum value that once had the name, or NOT_FOUND. */
uint32_t type_find_former(const Type *type, const char *name, size_t length);

/* Whether a value of one is, as it stands, the same value of the other. */
bool type_same_layout(const Type *a, const Type *b);

#endif
