#include "yaml/splice.h"

#include "base/utf8.h"
#include "yaml/characters.h"
#include "yaml/writer.h"

#include <string.h>

static const char *text_of(const Span *span)
{
    return span->place.source->text;
}

static void copy_up_to(const Span *span, size_t offset, Buffer *out)
{
    buffer_append(out, text_of(span), offset);
}

static void copy_from(const Span *span, size_t offset, Buffer *out)
{
    buffer_append(out, text_of(span) + offset, span->place.source->length - offset);
}

/* As the file's first line ends. */
static void add_line_break(const Span *span, uint32_t indent, Buffer *out)
{
    const char *first = text_of(span) + strcspn(text_of(span), "\r\n");
    if (first[0] == '\r') {
        buffer_add(out, first[1] == '\n' ? "\r\n" : "\r");
    } else {
        buffer_add(out, "\n");
    }
    buffer_format(out, "%*s", (int)indent, "");
}

/* In characters, from zero. */
static uint32_t column_at(const Span *span, size_t offset)
{
    return source_place_at(span->place.source, offset).column - 1;
}

/* The one space of `{a: , b}` goes before the value, and that of `a: # note` stays with the note.
 */
static void fill_blank(const Span *span, const char *value, Buffer *out)
{
    const char *after = text_of(span) + span->end;
    bool lacks_colon = span->parent->kind == NODE_MAP && after[-1] != ':';
    bool reuses_space = after[0] == ' ' && strchr(",}\r\n", after[1]);
    copy_up_to(span, span->end, out);
    buffer_format(out, "%s %s", lacks_colon ? ":" : "", value);
    copy_from(span, span->end + reuses_space, out);
}

void splice_replace(const Span *span, const char *value, Buffer *out)
{
    if (span->start == span->end) {
        fill_blank(span, value, out);
        return;
    }
    bool drops_tag = span->is_typed || value[0] == '!' || strcmp(value, "null") == 0;
    size_t start = drops_tag ? span->start : span->content;
    copy_up_to(span, start, out);
    /* A block list may stand as far left as its key, and nothing else may. */
    if (span->kind == NODE_LIST && span->style == SPAN_PLAIN && span->parent->kind == NODE_MAP &&
        column_at(span, start) < span->previous->place.column) {
        buffer_add(out, "  ");
    }
    buffer_add(out, value);
    copy_from(span, span->end, out);
}

static bool fits_single_quotes(const char *text, size_t length)
{
    for (size_t at = 0, size; at < length; at += size) {
        size = utf8_character_length(text + at, length - at);
        uint32_t code = size > 0 ? yaml_code_point(text + at, size) : 0;
        if (!yaml_needs_no_escape(code) && code != '"' && code != '\\') {
            return false;
        }
    }
    return true;
}

void splice_requote(const Span *span, const char *text, size_t length, Buffer *out)
{
    Buffer value = {.memory = out->memory};
    if (span->style == SPAN_SINGLE_QUOTED && fits_single_quotes(text, length)) {
        buffer_add(&value, "'");
        for (size_t i = 0; i < length; i++) {
            buffer_append(&value, text + i, 1);
            buffer_add(&value, text[i] == '\'' ? "'" : "");
        }
        buffer_add(&value, "'");
    } else {
        yaml_quote(&value, text, length);
    }
    splice_replace(span, buffer_string(&value), out);
    out->failed |= value.failed;
    buffer_free(&value);
}

static void add_member(const char *key, const char *value, Buffer *out)
{
    buffer_format(out, "%s%s%s", key ? key : "", key ? ": " : "", value);
}

static void add_in_flow(const Span *collection, const char *key, const char *value, Buffer *out)
{
    const char *text = text_of(collection);
    const Span *last = collection->last;
    size_t at = last ? last->end : collection->content + 1;
    /* The pair in `[a: 1]` is a map with no braces, and a second pair would be another. */
    bool lacks_braces = key && text[collection->content] != '{';
    copy_up_to(collection, collection->content, out);
    buffer_add(out, lacks_braces ? "{" : "");
    buffer_append(out, text + collection->content, at - collection->content);
    if (last) {
        buffer_add(out, last->start == last->end && text[at - 1] == ':' ? " , " : ", ");
    }
    add_member(key, value, out);
    buffer_add(out, lacks_braces ? "}" : "");
    copy_from(collection, at, out);
}

static bool ends_in_block_scalar(const Span *span)
{
    return span->style == SPAN_BLOCK_SCALAR || (span->last && ends_in_block_scalar(span->last));
}

void splice_add(const Span *collection, const char *key, const char *value, Buffer *out)
{
    ASSERT(collection->kind == (key ? NODE_MAP : NODE_LIST));
    if (collection->style == SPAN_FLOW) {
        add_in_flow(collection, key, value, out);
        return;
    }
    uint32_t indent = column_at(collection, key ? collection->first->start : collection->content);
    /* The line breaks after a block scalar may be part of it, so nothing goes among those. */
    if (key && ends_in_block_scalar(collection)) {
        size_t at = collection->last->previous->start;
        copy_up_to(collection, at, out);
        add_member(key, value, out);
        add_line_break(collection, indent, out);
        copy_from(collection, at, out);
        return;
    }
    size_t at = collection->end + strcspn(text_of(collection) + collection->end, "\r\n");
    copy_up_to(collection, at, out);
    add_line_break(collection, indent, out);
    buffer_add(out, key ? "" : "- ");
    add_member(key, value, out);
    copy_from(collection, at, out);
}
