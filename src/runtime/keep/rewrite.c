/* The way from the target's key down to the value is a row of steps. It is followed as far as the
 * file has it written, and the rest is added there. */
#include "runtime/keep/rewrite.h"

#include "instance/entity_paths.h"
#include "runtime/keep/value_text.h"
#include "yaml/splice.h"

#include <string.h>

/* From a map or a list to one of its members. */
typedef struct Step {
    const char *key; /* NULL if only a list will do. */
    size_t length;
    uint32_t index; /* NOT_FOUND if only a map will do. */
    /* Unless its type is NULL, the container. It doesn't merge with what it inherits, so it is
     * written whole unless the file has it with this member and `count` in all. */
    TypedValue whole;
    uint32_t count;
} Step;

typedef struct Rewrite {
    Arena arena;
    jmp_buf escape;
    ValueSite site;
    ARRAY(Step) steps;
    TypedValue value;
    Buffer key;
    Buffer text;
    Buffer *out;
    Buffer *why_not;
} Rewrite;

static void add_key(Rewrite *rewrite, const char *key, uint32_t index)
{
    ARENA_PUSH(&rewrite->arena, rewrite->steps,
               (Step){.key = key, .length = key ? strlen(key) : 0, .index = index});
}

static void add_children(Rewrite *rewrite, const Origin *origin, uint32_t generations)
{
    if (generations > 0) {
        add_children(rewrite, &rewrite->site.instance->origins.items[origin->parent],
                     generations - 1);
        add_key(rewrite, "children", NOT_FOUND);
        add_key(rewrite, origin->name, NOT_FOUND);
    }
}

static void plan_to_field(Rewrite *rewrite, const LiveField *field, const KeepTarget *target)
{
    const Instance *instance = rewrite->site.instance;
    uint32_t slot = live_field_slot(field);
    if (target->kind == KEEP_IN_DEFAULT) {
        add_key(rewrite, "default", NOT_FOUND);
        return;
    }
    if (target->kind == KEEP_IN_POINT) {
        add_key(rewrite, target->name, NOT_FOUND);
        add_key(rewrite, NULL, instance->spawn_records[slot].copy - 1);
    } else if (target->kind != KEEP_IN_PATCH) {
        add_children(rewrite, instance_origin(instance, slot), target->generations);
        add_key(rewrite, field->ref.schema->name, NOT_FOUND);
    } else if (target->place.line == 0) {
        add_key(rewrite, "patch", NOT_FOUND);
        add_key(rewrite, field->ref.schema->name, NOT_FOUND);
    }
    add_key(rewrite, field_ref_declaration(field->ref)->name, field->ref.field);
}

static void plan_into(Rewrite *rewrite, TypedValue outer, uint32_t item)
{
    const Container *container = outer.value.container;
    const Type *type = type_of_value(outer.type, outer.value);
    Step step = {.index = NOT_FOUND, .whole = outer, .count = container->count};
    if (outer.type->kind == KIND_LIST) {
        step.index = item;
    } else if (outer.type->kind == KIND_MAP) {
        step.key = string_bytes(container->keys[item]);
        step.length = string_length(container->keys[item]);
    } else if (outer.type->kind == KIND_VARIANT) {
        step.key = outer.type->fields[container->variant_kind].name;
        step.length = strlen(step.key);
        step.count = 1;
    }
    if (outer.type->kind != KIND_RECORD) {
        ARENA_PUSH(&rewrite->arena, rewrite->steps, step);
    }
    if (type->kind == KIND_RECORD) {
        add_key(rewrite, type->fields[item].name, item - (outer.type->kind == KIND_VARIANT));
    }
}

/* What stands where that step starts, if none of it is written yet. */
static void write_from(Rewrite *rewrite, uint32_t at, Buffer *out)
{
    const Step *step = &rewrite->steps.items[at];
    if (at == rewrite->steps.count || step->whole.type) {
        value_text_write(&rewrite->site, at == rewrite->steps.count ? rewrite->value : step->whole,
                         out);
        return;
    }
    buffer_add(out, "{");
    value_text_write_word(&rewrite->site, step->key, step->length, out);
    buffer_add(out, ": ");
    write_from(rewrite, at + 1, out);
    buffer_add(out, "}");
}

static bool refuse(Rewrite *rewrite, const Span *span, const char *why)
{
    keep_write_place(span->place, rewrite->why_not);
    buffer_format(rewrite->why_not, ": %s", why);
    return false;
}

static bool refuse_formula(Rewrite *rewrite, const Span *span)
{
    refuse(rewrite, span, "the value is a formula's; edit ");
    buffer_format(rewrite->why_not, "'%.*s' there", (int)strcspn(span->text, "\n"), span->text);
    return false;
}

static bool check_unshared(Rewrite *rewrite, const Span *span)
{
    if (span->alias_of) {
        refuse(rewrite, span, "the value is an alias's; edit it there, or its anchor on line ");
        buffer_format(rewrite->why_not, "%u", span->alias_of->place.line);
        return false;
    }
    if (span->is_shared) {
        return refuse(rewrite, span, "aliases share this anchor's value, so edit it there");
    }
    return true;
}

/* For all that a new value would stand in place of. */
static bool check_replaceable(Rewrite *rewrite, const Span *span, bool equals_is_text)
{
    if (!check_unshared(rewrite, span)) {
        return false;
    }
    if (span->text[0] == '=' && !equals_is_text && !value_text_is_guard(span->text)) {
        return refuse_formula(rewrite, span);
    }
    for (const Span *member = span->first; member; member = member->next) {
        if (!check_replaceable(rewrite, member, false)) {
            return false;
        }
    }
    return true;
}

static bool replace(Rewrite *rewrite, const Span *span, uint32_t at)
{
    bool is_the_value = at == rewrite->steps.count;
    TypeKind kind = rewrite->value.type->kind;
    bool may_be_text =
        kind == KIND_STRING || kind == KIND_ENUM || kind == KIND_ASSET || kind == KIND_ENTITY;
    if (!check_replaceable(rewrite, span,
                           is_the_value && may_be_text && rewrite->site.file->format < 2)) {
        return false;
    }
    bool is_quoted = span->style == SPAN_SINGLE_QUOTED || span->style == SPAN_DOUBLE_QUOTED;
    if (is_the_value && is_quoted &&
        value_text_of_scalar(&rewrite->site, rewrite->value, &rewrite->text)) {
        splice_requote(span, buffer_string(&rewrite->text), rewrite->text.length, rewrite->out);
    } else {
        write_from(rewrite, at, &rewrite->text);
        splice_replace(span, buffer_string(&rewrite->text), rewrite->out);
    }
    return true;
}

/* Such as `tags+`, for `tags`. */
static const Span *find_operation(const Span *map, const Step *step)
{
    for (const Span *key = map->first; key; key = key->next->next) {
        if (key->length == step->length + 1 && memcmp(key->text, step->key, step->length) == 0 &&
            strchr("+-", key->text[step->length])) {
            return key;
        }
    }
    return NULL;
}

static bool add_member(Rewrite *rewrite, const Span *collection, uint32_t at)
{
    const Step *step = &rewrite->steps.items[at];
    bool is_map = collection->kind == NODE_MAP;
    const Span *merge = is_map ? outline_merge_giving(collection, step->key, step->length) : NULL;
    if (merge) {
        return refuse(rewrite, merge, "the value is an alias's, which this '<<' brings in");
    }
    if (!is_map && (step->index != collection->count || !step->key)) {
        return refuse(rewrite, collection,
                      "this list ends too soon to hold the value; write its fields by name");
    }
    if (is_map) {
        value_text_write_word(&rewrite->site, step->key, step->length, &rewrite->key);
    }
    write_from(rewrite, at + 1, &rewrite->text);
    splice_add(collection, is_map ? buffer_string(&rewrite->key) : NULL,
               buffer_string(&rewrite->text), rewrite->out);
    return true;
}

static const Span *find_member(const Span *span, const Step *step)
{
    if (span->kind == NODE_MAP) {
        return step->key ? outline_get(span, step->key, step->length) : NULL;
    }
    return outline_item(span, step->index);
}

static bool follow(Rewrite *rewrite, const Span *span, uint32_t at)
{
    if (at == rewrite->steps.count || span->kind == NODE_SCALAR) {
        return replace(rewrite, span, at);
    }
    if (!check_unshared(rewrite, span)) {
        return false;
    }
    const Step *step = &rewrite->steps.items[at];
    const Span *member = find_member(span, step);
    uint32_t count = span->kind == NODE_MAP ? span->count / 2 : span->count;
    if (step->whole.type && (!member || count != step->count)) {
        return replace(rewrite, span, at);
    }
    bool is_field = span->kind == NODE_MAP && step->key && step->index != NOT_FOUND;
    const Span *operation = is_field ? find_operation(span, step) : NULL;
    if (operation) {
        return refuse(rewrite, operation,
                      "the value is worked out from the one that it inherits, so edit it there");
    }
    return member ? follow(rewrite, member, at + 1) : add_member(rewrite, span, at);
}

/* `hp: int` has nowhere for a default. */
static bool expand_declaration(Rewrite *rewrite, const Span *type)
{
    if (!check_unshared(rewrite, type)) {
        return false;
    }
    Buffer *text = &rewrite->text;
    buffer_add(text, "{");
    value_text_write_word(&rewrite->site, "type", strlen("type"), text);
    buffer_format(text, ": %.*s, ", (int)(type->end - type->content),
                  rewrite->site.file->text + type->content);
    write_from(rewrite, 0, &rewrite->key);
    buffer_add(text, buffer_string(&rewrite->key) + (rewrite->key.length > 0));
    splice_replace(type, buffer_string(text), rewrite->out);
    return true;
}

static const Span *find_start(const Span *documents, const KeepTarget *target)
{
    if (target->place.line > 0) {
        return outline_value_at(documents, target->place);
    }
    const Span *document = documents->last;
    while (document && document->kind != NODE_MAP) {
        document = document->previous;
    }
    return document;
}

static bool run(Rewrite *rewrite, const LiveField *field, const KeepTarget *target)
{
    TypedValue way[LIVE_FIELD_DEPTH + 1];
    const Span *documents = outline_parse(&rewrite->arena, rewrite->site.file);
    const Span *start = documents ? find_start(documents, target) : NULL;
    if (!start || !live_field_find(rewrite->site.instance, field, way)) {
        keep_write_place(target->place, rewrite->why_not);
        buffer_add(rewrite->why_not, ": there is no body here to write the value in");
        return false;
    }
    for (const Span *outer = start->parent; outer; outer = outer->parent) {
        if (!check_unshared(rewrite, outer)) {
            return false;
        }
    }
    plan_to_field(rewrite, field, target);
    for (uint32_t i = 0; i < field->depth; i++) {
        plan_into(rewrite, way[i], field->items[i]);
    }
    rewrite->value = way[field->depth];
    if (target->kind == KEEP_IN_DEFAULT && start->kind == NODE_SCALAR) {
        return expand_declaration(rewrite, start);
    }
    return follow(rewrite, start, 0);
}

static bool try_run(Rewrite *rewrite, const LiveField *field, const KeepTarget *target)
{
    if (setjmp(rewrite->escape)) {
        rewrite->why_not->failed = true;
        return false;
    }
    return run(rewrite, field, target);
}

bool keep_rewrite(const Instance *instance, const LiveField *field, const KeepTarget *target,
                  const Source *file, Buffer *out, Buffer *why_not)
{
    Memory *memory = instance->memory;
    Rewrite rewrite = {.arena = {.memory = memory, .escape = &rewrite.escape},
                       .site = {instance, live_field_slot(field), file, 0},
                       .key = {.memory = memory},
                       .text = {.memory = memory},
                       .out = out,
                       .why_not = why_not};
    bool written = try_run(&rewrite, field, target);
    why_not->failed |= rewrite.key.failed || rewrite.text.failed || out->failed;
    if (written && rewrite.site.nameless != 0) {
        buffer_add(why_not, "the files have no name for entity ");
        entity_path_describe(instance, rewrite.site.nameless, why_not);
        written = false;
    }
    arena_free(&rewrite.arena);
    buffer_free(&rewrite.key);
    buffer_free(&rewrite.text);
    return written && !why_not->failed;
}
