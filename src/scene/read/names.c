#include "scene/read/names.h"

#include "base/lua_text.h"
#include "yaml/syntax_errors.h"

#include <string.h>

static bool is_identifier(const Node *name)
{
    bool ascii = true;
    for (uint32_t i = 0; i < name->count; i++) {
        char c = name->text[i];
        ascii &= (unsigned char)c < 0x80;
        bool letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (unsigned char)c >= 0x80;
        if (!letter && (i == 0 || (c != '_' && (c < '0' || c > '9')))) {
            return false;
        }
    }
    return name->count > 0 && (ascii || !*syntax_hint_for_name(name));
}

bool name_check_identifier(Reader *reader, const Node *name, const char *what)
{
    if (!is_identifier(name)) {
        const char *hint = syntax_hint_for_key(name, node_value_of(name));
        reader_error(reader, name->place, "'%s' can't name a %s%s", name->text, what,
                     *hint ? hint : "; a name is a letter, then letters, digits and _");
        return false;
    }
    return true;
}

void name_check_length(Reader *reader, const Node *name)
{
    if (name->count > MAX_NAME_BYTES) {
        reader_error(reader, name->place, "this name is longer than the limit of %d bytes",
                     MAX_NAME_BYTES);
    }
}

bool name_check_capitalised(Reader *reader, const Node *name, const char *what)
{
    if (!name_check_identifier(reader, name, what)) {
        return false;
    }
    char first = name->text[0];
    if (first >= 'a' && first <= 'z') {
        reader_error(reader, name->place, "the name of a %s starts with a capital: write '%c%s'",
                     what, first - 'a' + 'A', name->text + 1);
    } else if (first < 'A' || first > 'Z') {
        reader_error(reader, name->place, "the name of a %s starts with a capital from A to Z",
                     what);
    }
    return first >= 'A' && first <= 'Z';
}

bool name_check_for_formulas(Reader *reader, const Node *name, const char *what)
{
    if (!name_check_identifier(reader, name, what)) {
        return false;
    }
    if (strspn(name->text, LUA_NAME_CHARACTERS) != name->count) {
        reader_error(reader, name->place,
                     "'%s' can't name a %s: formulas are Lua, whose letters are a to z and A to Z",
                     name->text, what);
        return false;
    }
    if (lua_text_is_keyword(name->text, name->count)) {
        reader_error(reader, name->place, "'%s' can't name a %s: it is a keyword in formulas",
                     name->text, what);
        return false;
    }
    return true;
}

static FormerNames read_former(Reader *reader, const Node *node, const char *key, bool any_text)
{
    if (!node) {
        return (FormerNames){0};
    }
    NodeSpan items = {node, 1}; /* A blank is then reported as a name that is missing. */
    if (!node_is_blank(node)) {
        items = reader_items(reader, node, key);
    }
    FormerNames was = {ARENA_NEW(reader->arena, const char *, items.count), 0};
    for (uint32_t i = 0; i < items.count; i++) {
        const Node *name = &items.items[i];
        if (reader_expect_word(reader, name, key) && !any_text && !is_identifier(name)) {
            reader_error(reader, name->place,
                         "'%s' can't have been a name; write several as %.*s: [latest, first]",
                         name->text, (int)strlen(key) - 2, key + 1);
        } else if (name->kind == NODE_SCALAR) {
            was.names[was.count++] = name->text;
        }
    }
    return was;
}

FormerNames name_read_former(Reader *reader, const Node *node, const char *key)
{
    return read_former(reader, node, key, false);
}

FormerNames name_read_former_texts(Reader *reader, const Node *node, const char *key)
{
    return read_former(reader, node, key, true);
}
