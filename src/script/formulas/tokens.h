/* Splits a formula as Lua's lexer would. */
#ifndef SCRIPT_FORMULAS_TOKENS_H
#define SCRIPT_FORMULAS_TOKENS_H

#include <stdbool.h>
#include <string.h>

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_KEYWORD,
    TOKEN_NUMBER,
    TOKEN_OTHER,
} TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *text;
    size_t length;
} Token;

/* The first one from `at` on, past any spaces and comments. */
Token token_at(const char *at);

static inline Token token_after(Token token)
{
    return token_at(token.text + token.length);
}

static inline bool token_is(Token token, const char *text)
{
    return token.text[0] == text[0] && token.length == strlen(text) &&
           memcmp(token.text, text, token.length) == 0;
}

#endif
