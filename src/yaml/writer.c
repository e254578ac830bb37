#include "yaml/writer.h"

#include "base/base64.h"
#include "base/utf8.h"
#include "yaml/characters.h"

#include <string.h>

enum {
    FLUSH_BYTES = 64 * 1024
};

static void flush(YamlWriter *writer)
{
    Buffer *out = &writer->out;
    if (writer->text) {
        buffer_append(writer->text, buffer_string(out), out->length);
        out->failed |= writer->text->failed;
    } else if (!out->failed &&
               fwrite(buffer_string(out), 1, out->length, writer->file) != out->length) {
        out->failed = true;
    }
    out->length = 0;
}

/* As buffer_append, less the NUL, and inline: most pieces are a byte or two. */
static inline void put(YamlWriter *writer, const char *bytes, size_t length)
{
    Buffer *out = &writer->out;
    if (out->capacity - out->length > length || buffer_reserve(out, length)) {
        memcpy(out->bytes + out->length, bytes, length);
        out->length += length;
    }
}

#define PUT(writer, literal) put((writer), (literal), sizeof(literal) - 1)

static WriterLevel *innermost(YamlWriter *writer)
{
    ASSERT(writer->depth > 0);
    return &writer->levels[writer->depth - 1];
}

static bool expects_key(const WriterLevel *level)
{
    return level->is_map && level->count % 2 == 0;
}

/* Writes what parts a node from the one before it. */
static void separate(YamlWriter *writer, bool is_block)
{
    WriterLevel *level = innermost(writer);
    if (writer->out.length >= FLUSH_BYTES) {
        flush(writer);
    }
    if (level->is_map && !expects_key(level)) {
        if (is_block) {
            PUT(writer, ":");
        } else {
            PUT(writer, ": ");
        }
    } else if (level->is_flow) {
        if (level->count > 0) {
            PUT(writer, ", ");
        }
    } else {
        if (level->count > 0 || level->follows_key) {
            PUT(writer, "\n");
            for (uint32_t i = 0; i < level->indent; i++) {
                PUT(writer, " ");
            }
        }
        if (!level->is_map) {
            PUT(writer, "- ");
        }
    }
    level->count++;
}

void yaml_write_begin(YamlWriter *writer, NodeKind kind, bool is_flow)
{
    ASSERT(kind != NODE_SCALAR && writer->depth < COUNT_OF(writer->levels));
    WriterLevel level = {.is_map = kind == NODE_MAP, .is_flow = is_flow};
    if (writer->depth > 0) {
        const WriterLevel *outer = innermost(writer);
        level.is_flow |= outer->is_flow;
        level.follows_key = outer->is_map;
        level.indent = outer->indent + (outer->is_map && !level.is_map ? 0 : 2);
        separate(writer, !level.is_flow);
    }
    if (level.is_flow) {
        put(writer, level.is_map ? "{" : "[", 1);
    }
    writer->levels[writer->depth++] = level;
}

void yaml_write_end(YamlWriter *writer)
{
    const WriterLevel *level = innermost(writer);
    if (level->is_flow) {
        put(writer, level->is_map ? "}" : "]", 1);
    } else if (level->count == 0) {
        if (level->follows_key) {
            PUT(writer, " ");
        }
        put(writer, level->is_map ? "{}" : "[]", 2);
    }
    writer->depth--;
}

void yaml_write_word(YamlWriter *writer, const char *word, size_t length)
{
    size_t plain = 0;
    while (plain < length && yaml_is_word_byte(word[plain])) {
        plain++;
    }
    if (plain < length || length == 0 || length > MAX_SIMPLE_KEY_BYTES ||
        (length == 1 && word[0] == '-')) {
        yaml_write_text(writer, word, length);
        return;
    }
    separate(writer, false);
    put(writer, word, length);
}

static void put_escape(YamlWriter *writer, uint32_t code)
{
    if (code == '\n') {
        PUT(writer, "\\n");
    } else if (code == '\t') {
        PUT(writer, "\\t");
    } else if (code == '"' || code == '\\') {
        put(writer, (char[]){'\\', (char)code}, 2);
    } else {
        buffer_format(&writer->out, code <= 0xff ? "\\x%02X" : "\\u%04X", code);
    }
}

static void put_escaped(YamlWriter *writer, const char *bytes, size_t length)
{
    size_t written = 0;
    for (size_t at = 0, size; at < length; at += size) {
        size = (unsigned char)bytes[at] < 0x80 ? 1 : utf8_character_length(bytes + at, length - at);
        uint32_t code = yaml_code_point(bytes + at, size);
        if (!yaml_needs_no_escape(code)) {
            put(writer, bytes + written, at - written);
            put_escape(writer, code);
            written = at + size;
        }
    }
    put(writer, bytes + written, length - written);
}

static void put_quoted(YamlWriter *writer, const char *bytes, size_t length)
{
    if (utf8_valid_length(bytes, length) == length) {
        PUT(writer, "\"");
        put_escaped(writer, bytes, length);
    } else {
        PUT(writer, "!!binary \"");
        base64_encode(&writer->out, bytes, length);
    }
    PUT(writer, "\"");
}

void yaml_quote(Buffer *out, const char *bytes, size_t length)
{
    YamlWriter writer = {.out = *out};
    put_quoted(&writer, bytes, length);
    *out = writer.out;
    if (out->bytes) {
        out->bytes[out->length] = '\0';
    }
}

void yaml_write_text(YamlWriter *writer, const char *bytes, size_t length)
{
    bool is_long_key = length > MAX_SIMPLE_KEY_BYTES && expects_key(innermost(writer));
    ASSERT(!is_long_key || innermost(writer)->is_flow);
    separate(writer, false);
    if (is_long_key) {
        PUT(writer, "? ");
    }
    put_quoted(writer, bytes, length);
    if (is_long_key) {
        PUT(writer, " ");
    }
}

bool yaml_write_finish(YamlWriter *writer)
{
    PUT(writer, "\n");
    flush(writer);
    bool written = !writer->out.failed;
    buffer_free(&writer->out);
    return written;
}
