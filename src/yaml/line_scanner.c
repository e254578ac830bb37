/* A line is some indentation and then `key:`, `key: value`, `- value`, `- key:` or `- key: value`,
 * where a value is a word, quoted text or a flow collection. No token is handed out until its whole
 * line has been scanned and the next is known not to continue it, so none can be wrong. */
#include "yaml/line_scanner.h"

#include "base/utf8.h"
#include "yaml/characters.h"
#include "yaml/parser.h"

#include <string.h>

LineScanner line_scanner_start(Memory *memory, const char *text, size_t length)
{
    ASSERT(text[length] == '\0');
    return (LineScanner){.at = text, .end = text + length, .unescaped = {.memory = memory}};
}

void line_scanner_free(LineScanner *scanner)
{
    mem_free(scanner->tokens.items);
    buffer_free(&scanner->unescaped);
    *scanner = (LineScanner){0};
}

/* At the scanner's place. NULL when memory ran out. */
static inline YamlToken *add_token(LineScanner *scanner, YamlTokenKind kind)
{
    YamlToken token = {scanner->at, 0, (uint32_t)(scanner->at - scanner->column_zero), kind};
    if (!ARRAY_PUSH(scanner->unescaped.memory, scanner->tokens, token)) {
        return NULL;
    }
    return &scanner->tokens.items[scanner->tokens.count - 1];
}

static inline bool skip_pair(LineScanner *scanner, char first, char second)
{
    bool found = scanner->at[0] == first && scanner->at[1] == second;
    scanner->at += found ? 2 : 0;
    return found;
}

static inline size_t word_length(const char *at)
{
    size_t length = 0;
    while (yaml_is_word_byte(at[length])) {
        length++;
    }
    return length;
}

static bool scan_word(LineScanner *scanner)
{
    size_t length = word_length(scanner->at);
    YamlToken *token = add_token(scanner, YAML_TOKEN_WORD);
    if (!token || length == 0 || length > MAX_SIMPLE_KEY_BYTES ||
        (length == 1 && *scanner->at == '-')) {
        return false;
    }
    token->length = (uint32_t)length;
    scanner->at += length;
    return true;
}

static bool scan_quoted(LineScanner *scanner, size_t longest)
{
    YamlToken *token = add_token(scanner, YAML_TOKEN_QUOTED);
    if (!token) {
        return false;
    }
    const char *at = token->text = scanner->at + 1;
    while (*at != '"') {
        if (at[0] == '\\' && at[1] != '\0' && strchr("nt\"\\", at[1])) {
            token->kind = YAML_TOKEN_ESCAPED;
            at += 2;
            continue;
        }
        size_t size =
            (unsigned char)*at < 0x80 ? 1 : utf8_character_length(at, (size_t)(scanner->end - at));
        if (size == 0 || !yaml_needs_no_escape(yaml_code_point(at, size))) {
            return false;
        }
        scanner->column_zero += size - 1;
        at += size;
    }
    token->length = (uint32_t)(at - token->text);
    scanner->at = at + 1;
    return (size_t)(at - token->text) <= longest;
}

static bool scan_flow_key(LineScanner *scanner)
{
    bool scanned = *scanner->at == '"' ? scan_quoted(scanner, (size_t)2 * MAX_SIMPLE_KEY_BYTES)
                                       : scan_word(scanner);
    return scanned && skip_pair(scanner, ':', ' ');
}

static bool scan_value(LineScanner *scanner, uint32_t depth);

static bool scan_flow(LineScanner *scanner, uint32_t depth)
{
    bool is_map = *scanner->at == '{';
    char closer = is_map ? '}' : ']';
    if (depth >= MAX_YAML_DEPTH ||
        !add_token(scanner, is_map ? YAML_TOKEN_FLOW_MAP : YAML_TOKEN_FLOW_LIST)) {
        return false;
    }
    scanner->at++;
    for (bool more = *scanner->at != closer; more; more = skip_pair(scanner, ',', ' ')) {
        if (is_map && !scan_flow_key(scanner)) {
            return false;
        }
        if (!scan_value(scanner, depth + 1)) {
            return false;
        }
    }
    if (*scanner->at != closer ||
        !add_token(scanner, is_map ? YAML_TOKEN_MAP_END : YAML_TOKEN_LIST_END)) {
        return false;
    }
    scanner->at++;
    return true;
}

static bool scan_value(LineScanner *scanner, uint32_t depth)
{
    if (*scanner->at == '{' || *scanner->at == '[') {
        return scan_flow(scanner, depth);
    }
    return *scanner->at == '"' ? scan_quoted(scanner, UINT32_MAX) : scan_word(scanner);
}

static bool open_block(LineScanner *scanner, uint32_t indent, bool is_map)
{
    if (scanner->depth == COUNT_OF(scanner->blocks)) {
        return false;
    }
    scanner->blocks[scanner->depth++] = (ScannedBlock){indent, is_map};
    return add_token(scanner, is_map ? YAML_TOKEN_BLOCK_MAP : YAML_TOKEN_BLOCK_LIST) != NULL;
}

static bool close_block(LineScanner *scanner)
{
    bool is_map = scanner->blocks[--scanner->depth].is_map;
    return add_token(scanner, is_map ? YAML_TOKEN_MAP_END : YAML_TOKEN_LIST_END) != NULL;
}

/* Opens or closes blocks, so that the innermost is the one that this line belongs to. */
static bool enter_block(LineScanner *scanner, uint32_t indent, bool is_map)
{
    if (scanner->depth == 0) {
        return indent == 0 && is_map && open_block(scanner, indent, is_map);
    }
    const ScannedBlock *block = &scanner->blocks[scanner->depth - 1];
    if (scanner->awaits_block) {
        return indent == block->indent + (is_map ? 2 : 0) && open_block(scanner, indent, is_map);
    }
    for (; block->indent > indent || (block->indent == indent && is_map && !block->is_map);
         block--) {
        if (!close_block(scanner)) {
            return false;
        }
    }
    return block->indent == indent && block->is_map == is_map;
}

/* A word goes on in any line that is indented further, even after blank ones. */
static bool next_line_is_apart(const LineScanner *scanner)
{
    size_t indent = strspn(scanner->at, " ");
    return scanner->at == scanner->end || (indent <= scanner->blocks[scanner->depth - 1].indent &&
                                           yaml_is_word_byte(scanner->at[indent]));
}

static bool scan_line(LineScanner *scanner)
{
    uint32_t indent = (uint32_t)strspn(scanner->at, " ");
    scanner->at += indent;
    bool is_item = scanner->at[0] == '-' && scanner->at[1] == ' ';
    if (!enter_block(scanner, indent, !is_item)) {
        return false;
    }
    scanner->at += is_item ? 2 : 0;
    bool has_key = scanner->at[word_length(scanner->at)] == ':';
    if ((!has_key && !is_item) || (has_key && is_item && !open_block(scanner, indent + 2, true))) {
        return false;
    }
    if (has_key && !scan_word(scanner)) {
        return false;
    }
    scanner->awaits_block = has_key && skip_pair(scanner, ':', '\n');
    if (scanner->awaits_block) {
        return true;
    }
    if ((has_key && !skip_pair(scanner, ':', ' ')) || !scan_value(scanner, 0) ||
        *scanner->at != '\n') {
        return false;
    }
    scanner->at++;
    return next_line_is_apart(scanner);
}

static bool scan_end(LineScanner *scanner)
{
    while (scanner->depth > 0) {
        if (!close_block(scanner)) {
            return false;
        }
    }
    return !scanner->awaits_block && add_token(scanner, YAML_TOKEN_TEXT_END);
}

static bool unescape(LineScanner *scanner, YamlToken *token)
{
    Buffer *out = &scanner->unescaped;
    buffer_clear(out);
    if (!buffer_reserve(out, token->length)) {
        return false;
    }
    for (uint32_t i = 0; i < token->length; i++) {
        char byte = token->text[i];
        if (byte == '\\') {
            byte = token->text[++i];
            if (byte == 'n' || byte == 't') {
                byte = byte == 'n' ? '\n' : '\t';
            }
        }
        out->bytes[out->length++] = byte;
    }
    token->text = out->bytes;
    token->length = (uint32_t)out->length;
    return true;
}

const YamlToken *line_scanner_next(LineScanner *scanner)
{
    if (scanner->taken == scanner->tokens.count) {
        scanner->taken = scanner->tokens.count = 0;
        scanner->column_zero = scanner->at;
        scanner->line++;
        if (!(scanner->at == scanner->end ? scan_end(scanner) : scan_line(scanner))) {
            return NULL;
        }
    }
    YamlToken *token = &scanner->tokens.items[scanner->taken++];
    if (token->kind == YAML_TOKEN_ESCAPED && !unescape(scanner, token)) {
        return NULL;
    }
    return token;
}
