/* Splits a formula as Lua's lexer would. */
#ifndef SCRIPT_FORMULAS_TOKENS_H
#define SCRIPT_FORMULAS_TOKENS_H

#include <stdbool.h>
#include <stddef.h>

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

bool token_is(Token token, const char *text);

#endif
