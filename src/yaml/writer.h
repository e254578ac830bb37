/* Writes one YAML document, several times faster than libyaml, in the few shapes that
 * yaml/line_scanner.h reads as quickly. A failure is remembered in `out.failed`. */
#ifndef YAML_WRITER_H
#define YAML_WRITER_H

#include "base/buffer.h"
#include "yaml/parser.h"

#include <stdio.h>

typedef struct WriterLevel {
    size_t count; /* Of the nodes in it so far, keys included. */
    uint32_t indent;
    bool is_map;
    bool is_flow;
    bool follows_key;
} WriterLevel;

/* To begin, set `file` or `text`, and `out.memory`, and leave the rest zero. */
typedef struct YamlWriter {
    FILE *file;
    Buffer *text;
    Buffer out;
    uint32_t depth;
    WriterLevel levels[3 * MAX_YAML_DEPTH];
} YamlWriter;

/* A flow collection, and all that is in it, stands on one line. */
void yaml_write_begin(YamlWriter *writer, NodeKind kind, bool is_flow);
void yaml_write_end(YamlWriter *writer);

/* Without quotes, if it can do without. */
void yaml_write_word(YamlWriter *writer, const char *word, size_t length);

/* In double quotes, or as !!binary if it isn't UTF-8. */
void yaml_write_text(YamlWriter *writer, const char *bytes, size_t length);

/* Appends the same to a buffer. */
void yaml_quote(Buffer *out, const char *bytes, size_t length);

/* Frees the writer's memory, and returns whether everything was written. */
bool yaml_write_finish(YamlWriter *writer);

#endif
