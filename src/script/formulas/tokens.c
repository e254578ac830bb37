#include "script/formulas/tokens.h"

#include "base/lua_text.h"

#include <string.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_in_word(char c)
{
    return is_digit(c) || c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z');
}

/* Like Lua, it takes all that touches a numeral, and leaves the judging to the conversion. */
static size_t number_length(const char *at)
{
    char exponent = at[0] == '0' && (at[1] | ' ') == 'x' ? 'p' : 'e';
    size_t length = 1;
    while (is_in_word(at[length]) || at[length] == '.' ||
           ((at[length] == '+' || at[length] == '-') && (at[length - 1] | ' ') == exponent)) {
        length++;
    }
    return length;
}

static size_t symbol_length(const char *at)
{
    if (at[0] == '.' && at[1] == '.') {
        return at[2] == '.' ? 3 : 2;
    }
    if ((at[1] == '=' && strchr("=~<>", at[0])) || (at[1] == at[0] && strchr("/<>:", at[0]))) {
        return 2;
    }
    bool may_be_string = at[0] == '"' || at[0] == '\'' || at[0] == '[';
    size_t length = may_be_string ? (size_t)(lua_text_skip_token(at) - at) : 1;
    while (((unsigned char)at[length] & 0xc0) == 0x80) {
        length++;
    }
    return length;
}

Token token_at(const char *at)
{
    while (*at == ' ' || (*at >= '\t' && *at <= '\r') || (at[0] == '-' && at[1] == '-')) {
        at = *at == '-' ? lua_text_skip_token(at) : at + 1;
    }
    if (*at == '\0') {
        return (Token){TOKEN_END, at, 0};
    }
    if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
        return (Token){TOKEN_NUMBER, at, number_length(at)};
    }
    size_t length = 0;
    while (is_in_word(at[length])) {
        length++;
    }
    if (length == 0) {
        return (Token){TOKEN_OTHER, at, symbol_length(at)};
    }
    return (Token){lua_text_is_keyword(at, length) ? TOKEN_KEYWORD : TOKEN_NAME, at, length};
}
