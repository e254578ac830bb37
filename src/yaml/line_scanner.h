/* Scans the YAML that yaml/writer.h writes, several times faster than libyaml, and gives the same
 * nodes at the same places. It knows nothing else and reports nothing: at the first line that is
 * laid out in any other way it gives up, and libyaml must take over. */
#ifndef YAML_LINE_SCANNER_H
#define YAML_LINE_SCANNER_H

#include "base/buffer.h"

typedef enum YamlTokenKind {
    YAML_TOKEN_WORD,
    YAML_TOKEN_QUOTED,
    YAML_TOKEN_ESCAPED, /* Quoted, with a backslash in it. */
    YAML_TOKEN_BLOCK_MAP,
    YAML_TOKEN_BLOCK_LIST,
    YAML_TOKEN_FLOW_MAP,
    YAML_TOKEN_FLOW_LIST,
    YAML_TOKEN_MAP_END,
    YAML_TOKEN_LIST_END,
    YAML_TOKEN_TEXT_END,
} YamlTokenKind;

typedef struct YamlToken {
    const char *text; /* A scalar's, with no quotes and no NUL. */
    uint32_t length;
    uint32_t column; /* In characters, from 0. */
    YamlTokenKind kind;
} YamlToken;

typedef struct ScannedBlock {
    uint32_t indent;
    bool is_map;
} ScannedBlock;

typedef struct LineScanner {
    const char *at;
    const char *end;
    const char *column_zero; /* The line's start, moved on for each byte that isn't a character. */
    uint32_t line;           /* Of the last token, from 1. */
    ARRAY(YamlToken) tokens; /* Of that line. */
    uint32_t taken;
    ScannedBlock blocks[8]; /* Those that are open. */
    uint32_t depth;
    bool awaits_block; /* The last line ended at a key. */
    Buffer unescaped;
} LineScanner;

/* A NUL must follow the text. */
LineScanner line_scanner_start(Memory *memory, const char *text, size_t length);
void line_scanner_free(LineScanner *scanner);

/* NULL if it gives up, as it does too when memory runs out. The token lasts until the next call. */
const YamlToken *line_scanner_next(LineScanner *scanner);

#endif
