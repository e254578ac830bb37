#include "base/lua_text.h"

#include "base/bytes.h"
#include "base/compiler.h"

#include <string.h>

#define SPACES " \t\r\n"

/* Returns NULL if no long bracket, such as [==[, opens here. */
static const char *skip_long_brackets(const char *at)
{
    size_t level = at[0] == '[' ? strspn(at + 1, "=") : 0;
    if (at[0] != '[' || at[level + 1] != '[') {
        return NULL;
    }
    for (at += level + 2; *at; at++) {
        if (at[0] == ']' && strspn(at + 1, "=") == level && at[level + 1] == ']') {
            return at + level + 2;
        }
    }
    return at;
}

const char *lua_text_skip_token(const char *at)
{
    bool is_comment = at[0] == '-' && at[1] == '-';
    const char *end = skip_long_brackets(is_comment ? at + 2 : at);
    if (end) {
        return end;
    }
    if (is_comment) {
        return at + strcspn(at, "\r\n");
    }
    if (*at == '"' || *at == '\'') {
        for (end = at + 1; *end && *end != *at; end++) {
            if (end[0] == '\\' && end[1]) {
                end++;
            }
        }
        return end + (*end != '\0');
    }
    size_t word = strspn(at, LUA_NAME_CHARACTERS);
    return at + (word > 0 ? word : 1);
}

bool lua_text_is_keyword(const char *word, size_t length)
{
    static const char *const keywords[] = {"and",   "break", "do",       "else", "elseif", "end",
                                           "false", "for",   "function", "goto", "if",     "in",
                                           "local", "nil",   "not",      "or",   "repeat", "return",
                                           "then",  "true",  "until",    "while"};
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (word[0] == keywords[i][0] && bytes_spell(word, length, keywords[i])) {
            return true;
        }
    }
    return false;
}

const char *lua_text_first_string(const char *at, size_t *length)
{
    at += strspn(at, SPACES);
    bool has_brackets = *at == '(';
    if (has_brackets) {
        at += 1 + strspn(at + 1, SPACES);
    }
    *length = *at == '"' || *at == '\'' ? strcspn(at + 1, "\"'\\\n") : 0;
    if (*length == 0 || at[*length + 1] != *at) {
        return NULL;
    }
    const char *after = at + *length + 2;
    after += strspn(after, SPACES);
    if (has_brackets && *after != ')' && *after != ',') {
        return NULL;
    }
    return at + 1;
}
