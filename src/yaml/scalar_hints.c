/* Finds the likely mistake behind a scalar that YAML accepts and a scene can't use. */
#include "yaml/syntax_errors.h"

#include "base/string.h"

#include <string.h>

static bool has_curly_quote(const char *text)
{
    static const char *const quotes[] = {"\u201c", "\u201d", "\u2018", "\u2019", "\u201e"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++) {
        if (strstr(text, quotes[i])) {
            return true;
        }
    }
    return false;
}

static const char *hint_for_characters(const char *text)
{
    if (has_curly_quote(text)) {
        return "; curly quotes aren't quotes to YAML, so use straight ones or none";
    }
    if (strstr(text, NO_BREAK_SPACE) || strstr(text, "\u202f")) {
        return "; it holds a no-break space, which isn't a space to YAML";
    }
    if (strstr(text, "\u200b") || strstr(text, "\ufeff")) {
        return "; it holds an invisible character, so type it again";
    }
    if (strstr(text, "\uff1a") || strstr(text, "\uff0c") || strstr(text, "\u3000")) {
        return "; it holds a full-width colon, comma or space, so type the ordinary one";
    }
    /* In UTF-8 the full-width forms of ASCII, U+FF01 to U+FF5E, start with one of these. */
    if (strstr(text, "\xef\xbc") || strstr(text, "\xef\xbd")) {
        return "; it holds full-width characters, so type the ordinary ones";
    }
    if (syntax_starts_foreign_comment(text) || strstr(text, " //") || strstr(text, " -- ")) {
        return "; a comment in YAML starts with #";
    }
    return "";
}

/* A line ended as it would be in JSON or C. */
static const char *hint_for_ending(const Node *node)
{
    const char *last = node->text + node->count - (node->count > 0);
    if (*last == ',') {
        return "; delete the comma, which belongs only inside { } or [ ]";
    }
    return *last == ';' ? "; delete the ';'" : "";
}

bool syntax_in_curly_quotes(const Node *node)
{
    return node->plain &&
           (strncmp(node->text, "\u201c", 3) == 0 || strncmp(node->text, "\u2018", 3) == 0);
}

const char *syntax_hint_for_name(const Node *node)
{
    if (node->kind != NODE_SCALAR) {
        return "";
    }
    if (node->text[0] == '=') {
        return "; a formula can't stand here";
    }
    const char *hint = hint_for_characters(node->text);
    if (*hint || !node->plain) {
        return hint;
    }
    if (node->text[0] == '-') {
        return "; a space must follow the '-' of a list item";
    }
    if (strchr(node->text, ':')) {
        return "; a space must follow the ':'";
    }
    if (strchr(node->text, '=')) {
        return "; write 'name: value', with ':' in place of '='";
    }
    if (*hint_for_ending(node)) {
        return hint_for_ending(node);
    }
    if (strstr(node->text, ", ")) {
        return "; a list needs brackets, as in [a, b]";
    }
    return node->in_flow && strchr(node->text, ' ') ? "; is a comma missing?" : "";
}

const char *syntax_hint_for_number(const Node *node)
{
    const char *text = node->text;
    const char *hint = hint_for_characters(text);
    if (*hint) {
        return hint;
    }
    if (*hint_for_ending(node)) {
        return hint_for_ending(node);
    }
    if (strchr(text, '#')) {
        return "; a comment needs a space before its #";
    }
    if (strpbrk(text, "0123456789") && !node->place.source->is_data &&
        (strpbrk(text, "*/^(") || strstr(text, " + ") || strstr(text, " - "))) {
        return "; for arithmetic, start it with =, as in =2 * 8";
    }
    if (strstr(text, "\u2212") || strstr(text, "\u2013")) {
        return "; that dash isn't the minus sign '-'";
    }
    if (text[strspn(text, "0123456789+-.,_' ")] != '\0') {
        return text[0] >= '0' && text[0] <= '9' ? "; write the number alone, with no unit" : "";
    }
    if (strchr(text, ',')) {
        return "; write a decimal point, not a comma, and nothing between thousands";
    }
    if (node->in_flow && strchr(text, ' ')) {
        return "; is a comma missing?";
    }
    return strpbrk(text, "_' ") ? "; write nothing between thousands" : "";
}

const char *syntax_hint_for_key(const Node *key, const Node *value)
{
    const char *hint = hint_for_characters(key->text);
    if (*hint || !key->plain) {
        return hint;
    }
    if (strchr(key->text, ':')) {
        return "; a space must follow the ':'";
    }
    if (strstr(key->text, " {")) {
        return "; a ':' is missing before the '{'";
    }
    if (!node_is_blank(value)) {
        return "";
    }
    if (strchr(key->text, '=')) {
        return "; write 'name: value', with ':' in place of '='";
    }
    if (key->in_flow && key->text[0] >= '0' && key->text[0] <= '9') {
        return key->text[strspn(key->text, "0123456789")] == '\0'
                   ? "; inside { } a comma starts the next field, so write a decimal point, not a "
                     "comma"
                   : "";
    }
    const char *space = strchr(key->text, ' ');
    if (key->in_flow && space && space[1] >= '0' && space[1] <= '9') {
        return "; a ':' is missing after the name";
    }
    return "";
}
