#include "yaml/outline.h"

#include "base/bytes.h"
#include "base/names.h"

#include <string.h>
#include <yaml.h>

#define BLANKS " \t\r\n"

typedef struct Outliner {
    yaml_parser_t libyaml;
    yaml_event_t event;
    Arena *arena;
    const Source *source;
    size_t characters; /* libyaml counts those; these two track the matching byte. */
    size_t bytes;
    NameTable anchors; /* To where each one's latest span is kept. */
    Span *open;
} Outliner;

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static size_t offset_of(Outliner *outliner, yaml_mark_t mark)
{
    const char *text = outliner->source->text;
    for (; outliner->characters > mark.index; outliner->characters--) {
        while (continues_character(text[--outliner->bytes])) {
        }
    }
    for (; outliner->characters < mark.index && outliner->bytes < outliner->source->length;
         outliner->characters++) {
        while (continues_character(text[++outliner->bytes])) {
        }
    }
    return outliner->bytes;
}

static size_t skip_property(const char *text, size_t at)
{
    at += strcspn(text + at, BLANKS "{[");
    at += strspn(text + at, BLANKS);
    while (text[at] == '#') {
        at += strcspn(text + at, "\r\n");
        at += strspn(text + at, BLANKS);
    }
    return at;
}

static Span *add_span(Outliner *outliner, NodeKind kind, const yaml_char_t *anchor,
                      const yaml_char_t *tag)
{
    const yaml_mark_t mark = outliner->event.start_mark;
    Span *parent = outliner->open;
    Span *span = ARENA_NEW(outliner->arena, Span, 1);
    *span = (Span){.place = {outliner->source, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1},
                   .kind = kind,
                   .in_flow = parent->style == SPAN_FLOW,
                   .text = "",
                   .parent = parent,
                   .previous = parent->last};
    span->content = span->start = offset_of(outliner, mark);
    span->end = offset_of(outliner, outliner->event.end_mark);
    for (int properties = (anchor != NULL) + (tag != NULL); properties > 0; properties--) {
        span->content = skip_property(outliner->source->text, span->content);
    }
    *(parent->last ? &parent->last->next : &parent->first) = span;
    parent->last = span;
    parent->count++;
    if (anchor) {
        size_t length = strlen((const char *)anchor);
        const char *name = arena_string(outliner->arena, (const char *)anchor, length);
        Span **latest = arena_duplicate(outliner->arena, &span, 1, sizeof(Span *));
        Span **earlier = names_add(&outliner->anchors, outliner->arena, name, length, latest);
        if (earlier) {
            *earlier = span;
        }
    }
    return span;
}

/* libyaml puts an empty value wherever it noticed that there was none. Here it is just after its
 * key's colon, or just after the key if that has none. */
static void place_blank(const char *text, Span *span)
{
    if (span->parent->kind == NODE_MAP && span->parent->count % 2 == 0) {
        size_t at = span->previous->end;
        size_t colon = at + strspn(text + at, " \t");
        span->start = span->content = span->end = text[colon] == ':' ? colon + 1 : at;
    }
}

static void add_scalar(Outliner *outliner)
{
    static const SpanStyle styles[] = {[YAML_SINGLE_QUOTED_SCALAR_STYLE] = SPAN_SINGLE_QUOTED,
                                       [YAML_DOUBLE_QUOTED_SCALAR_STYLE] = SPAN_DOUBLE_QUOTED,
                                       [YAML_LITERAL_SCALAR_STYLE] = SPAN_BLOCK_SCALAR,
                                       [YAML_FOLDED_SCALAR_STYLE] = SPAN_BLOCK_SCALAR};
    const yaml_event_t *event = &outliner->event;
    const char *text = outliner->source->text;
    const char *tag = (const char *)event->data.scalar.tag;
    Span *span = add_span(outliner, NODE_SCALAR, event->data.scalar.anchor, event->data.scalar.tag);
    span->style = styles[event->data.scalar.style];
    span->length = event->data.scalar.length;
    span->text =
        arena_string(outliner->arena, (const char *)event->data.scalar.value, span->length);
    span->is_typed = tag && (strstr(tag, ":binary") || strstr(tag, ":null"));
    while (span->style == SPAN_BLOCK_SCALAR && strchr(BLANKS, text[span->end - 1])) {
        span->end--;
    }
    if (span->start == span->end) {
        place_blank(text, span);
    } else if (span->content >= span->end) {
        span->content = span->start; /* It is only a tag, which must give way to any value. */
    }
}

static void add_alias(Outliner *outliner)
{
    const char *name = (const char *)outliner->event.data.alias.anchor;
    Span **latest = names_find(&outliner->anchors, name, strlen(name));
    Span *span = add_span(outliner, NODE_SCALAR, NULL, NULL);
    if (latest) {
        (*latest)->is_shared = true;
        span->alias_of = *latest;
    }
}

static void open_collection(Outliner *outliner, Span *span, bool is_flow)
{
    span->style = is_flow ? SPAN_FLOW : SPAN_PLAIN;
    outliner->open = span;
}

static void close_collection(Outliner *outliner)
{
    Span *span = outliner->open;
    char opening = outliner->source->text[span->content];
    bool has_brackets = span->style == SPAN_FLOW && (opening == '{' || opening == '[');
    span->end = has_brackets ? offset_of(outliner, outliner->event.end_mark) : span->last->end;
    outliner->open = span->parent;
}

static void take_event(Outliner *outliner)
{
    const yaml_event_t *event = &outliner->event;
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        add_scalar(outliner);
        break;
    case YAML_ALIAS_EVENT:
        add_alias(outliner);
        break;
    case YAML_MAPPING_START_EVENT:
        open_collection(outliner,
                        add_span(outliner, NODE_MAP, event->data.mapping_start.anchor,
                                 event->data.mapping_start.tag),
                        event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
        break;
    case YAML_SEQUENCE_START_EVENT:
        open_collection(outliner,
                        add_span(outliner, NODE_LIST, event->data.sequence_start.anchor,
                                 event->data.sequence_start.tag),
                        event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
        break;
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        close_collection(outliner);
        break;
    default:
        break;
    }
}

typedef enum Reading {
    READ_WHOLE,
    READ_NO_YAML,
    READ_OUT_OF_MEMORY,
} Reading;

static Reading read_events(Outliner *outliner, jmp_buf *escape)
{
    if (setjmp(*escape)) {
        return READ_OUT_OF_MEMORY;
    }
    while (outliner->event.type != YAML_STREAM_END_EVENT) {
        yaml_event_delete(&outliner->event);
        if (!yaml_parser_parse(&outliner->libyaml, &outliner->event)) {
            return outliner->libyaml.problem ? READ_NO_YAML : READ_OUT_OF_MEMORY;
        }
        take_event(outliner);
    }
    return READ_WHOLE;
}

const Span *outline_parse(Arena *arena, const Source *source)
{
    Span *documents = ARENA_NEW(arena, Span, 1);
    documents->kind = NODE_LIST;
    Outliner outliner = {.arena = arena, .source = source, .open = documents};
    arena_require(arena, yaml_parser_initialize(&outliner.libyaml));
    yaml_parser_set_encoding(&outliner.libyaml, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&outliner.libyaml, (const unsigned char *)source->text,
                                 source->length);
    jmp_buf *outer = arena->escape;
    jmp_buf escape;
    arena->escape = &escape;
    Reading reading = read_events(&outliner, &escape);
    arena->escape = outer;
    yaml_event_delete(&outliner.event);
    yaml_parser_delete(&outliner.libyaml);
    arena_require(arena, reading != READ_OUT_OF_MEMORY);
    return reading == READ_WHOLE ? documents : NULL;
}

const Span *outline_value_at(const Span *documents, SourceLoc key)
{
    uint32_t index = 0;
    for (const Span *member = documents->first; member; member = member->next, index++) {
        bool is_key = documents->kind == NODE_MAP && index % 2 == 0;
        if (is_key && member->place.line == key.line && member->place.column == key.column) {
            return member->next;
        }
        const Span *found = outline_value_at(member, key);
        if (found) {
            return found;
        }
    }
    return NULL;
}

const Span *outline_get(const Span *map, const char *key, size_t length)
{
    ASSERT(map->kind == NODE_MAP);
    for (const Span *written = map->first; written; written = written->next->next) {
        const Span *name = written->alias_of ? written->alias_of : written;
        if (bytes_compare(name->text, name->length, key, length) == 0) {
            return written->next;
        }
    }
    return NULL;
}

static bool gives(const Span *merged, const char *key, size_t length)
{
    merged = merged->alias_of ? merged->alias_of : merged;
    if (merged->kind == NODE_MAP) {
        return outline_get(merged, key, length) || outline_merge_giving(merged, key, length);
    }
    for (const Span *item = merged->first; item; item = item->next) {
        if (gives(item, key, length)) {
            return true;
        }
    }
    return false;
}

const Span *outline_merge_giving(const Span *map, const char *key, size_t length)
{
    ASSERT(map->kind == NODE_MAP);
    for (const Span *name = map->first; name; name = name->next->next) {
        if (name->style == SPAN_PLAIN && strcmp(name->text, "<<") == 0 &&
            gives(name->next, key, length)) {
            return name;
        }
    }
    return NULL;
}

const Span *outline_item(const Span *list, uint32_t index)
{
    const Span *item = list->first;
    for (; item && index > 0; index--) {
        item = item->next;
    }
    return item;
}
