#include "script/formulas/syntax_hints.h"

#include "base/compiler.h"

/* For what other languages write. NULL if the token is none of those. */
static const char *advice_for(Token token)
{
    static const char *const advice[][2] = {
        {"!", "Lua writes ~= and 'not'"},
        {"&", "Lua writes 'and' for &&"},
        {"|", "Lua writes 'or' for ||"},
        {"?", "to choose a value, write 'test and a or b'"},
        {"if", "to choose a value, write 'test and a or b'"},
        {"return", "it is one expression, with no 'return'"},
        {"“", "curly quotes aren't quotes to Lua; use straight ones"},
        {"‘", "curly quotes aren't quotes to Lua; use straight ones"},
        {"\u00a0", "this is a no-break space, which isn't a space to Lua"},
        {"×", "Lua writes * for ×"},
        {"÷", "Lua writes / for ÷"},
        {"−", "this is a typeset minus; type a hyphen"},
        {"–", "this is a dash; for a minus, type a hyphen"},
    };
    for (size_t i = 0; i < COUNT_OF(advice); i++) {
        if (token_is(token, advice[i][0])) {
            return advice[i][1];
        }
    }
    bool is_ascii = (unsigned char)token.text[0] < 0x80;
    return is_ascii ? NULL : "outside quotes, Lua takes only ASCII characters";
}

const char *syntax_hint_for(Token token, const char *message)
{
    bool is_at_end = token_after(token).kind == TOKEN_END && !token_is(token, ")") &&
                     strstr(message, "near ')'");
    if (token.kind == TOKEN_END) {
        message = "nothing follows the =";
    } else if (strstr(message, "near <eof>") && strstr(message, "')' expected")) {
        message = "a ')' is missing at its end";
    } else if (token_is(token, "*") && token.text[-1] == '*') {
        message = "Lua writes ^ for a power";
    } else if (is_at_end) {
        message = "it ends too soon";
    } else if (token_is(token, ",") && token.text[-1] >= '0' && token.text[-1] <= '9' &&
               token_after(token).kind == TOKEN_NUMBER) {
        message = "a number has no comma in it; write a fraction as 1.5";
    } else if (strncmp(message, "')' expected near", strlen("')' expected near")) == 0) {
        message =
            token_is(token, "=") ? "to compare, write ==" : "an operator is missing before this";
    }
    return advice_for(token) ? advice_for(token) : message;
}
