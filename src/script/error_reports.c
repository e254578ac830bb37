/* Turns a Lua error into a diagnostic, with its place, its situation and advice. */
#include "script/error_reports.h"

#include "base/bytes.h"
#include "base/suggest.h"
#include "instance/entity_paths.h"
#include "script/chunks.h"
#include "script/console/stops.h"
#include "script/errors.h"
#include "script/sandbox.h"
#include "script/systems.h"
#include "script/vm.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FRAMES_SHOWN = 8
};

static bool is_name_character(char c)
{
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* The offset of the word in the line's code, from `from` on, or SIZE_MAX. */
static size_t find_word(const char *line, size_t length, size_t from, const char *word, size_t size)
{
    for (size_t at = from;
         size > 0 && at + size <= length && (line[at] != '-' || line[at + 1] != '-'); at++) {
        if (line[at] == word[0] && memcmp(line + at, word, size) == 0 &&
            (at == 0 || !is_name_character(line[at - 1]) || !is_name_character(word[0])) &&
            (!is_name_character(line[at + size]) || !is_name_character(word[size - 1]))) {
            return at;
        }
    }
    return SIZE_MAX;
}

SourceLoc error_report_find_word(const Source *source, uint32_t from_line, const char *word)
{
    LineCursor cursor = {0};
    size_t length;
    const char *line;
    for (SourceLoc place = {source, from_line, 0}; (line = source_line(&cursor, place, &length));
         place.line++) {
        size_t at = find_word(line, length, 0, word, strlen(word));
        if (at != SIZE_MAX) {
            return source_place_at(source, (size_t)(line - source->text) + at);
        }
    }
    return (SourceLoc){source, from_line, 0};
}

/* Copies the first name that the message quotes. */
static const char *quoted_word(const char *message, char *word, size_t size)
{
    const char *start = "";
    const char *later = strstr(message, " '");
    if (message[0] == '\'') {
        start = message + 1;
    } else if (later) {
        start = later + 2;
    }
    snprintf(word, size, "%.*s", (int)strcspn(start, "'"), start);
    return word;
}

/* Lua gives no columns. If the name that the message quotes stands once in the line, it is there.
 */
static SourceLoc with_column(SourceLoc place, const char *word)
{
    LineCursor cursor = {0};
    size_t length;
    const char *line = source_line(&cursor, place, &length);
    if (!line) {
        return place;
    }
    size_t at = find_word(line, length, 0, word, strlen(word));
    if (at == SIZE_MAX || find_word(line, length, at + 1, word, strlen(word)) != SIZE_MAX) {
        return place;
    }
    return source_place_at(place.source, (size_t)(line - place.source->text) + at);
}

/* Takes a leading "chunk:line: " off the message. */
static bool split_place(const Vm *vm, const char **message, SourceLoc *place)
{
    for (const char *colon = *message;
         (colon = strchr(colon, ':')) && colon - *message < LUA_IDSIZE; colon++) {
        const Chunk *chunk = chunk_named(vm, *message, (size_t)(colon - *message));
        bool is_console = (vm->is_console || vm->stop) &&
                          bytes_spell(*message, (size_t)(colon - *message), CONSOLE_CHUNK);
        char *end;
        unsigned long line = strtoul(colon + 1, &end, 10);
        if ((chunk || is_console) && end > colon + 1 && strncmp(end, ": ", 2) == 0) {
            *place = (SourceLoc){chunk ? chunk->source : NULL, (uint32_t)line, 0};
            *message = end + 2;
            return true;
        }
    }
    return false;
}

static SourceLoc place_of_frame(const Vm *vm, const lua_Debug *frame)
{
    const Chunk *chunk = chunk_named(vm, frame->short_src, strlen(frame->short_src));
    return (SourceLoc){chunk ? chunk->source : NULL, (uint32_t)frame->currentline, 0};
}

void error_report_note_stop(Vm *vm)
{
    lua_Debug frame;
    int level = 0;
    if (error_find_lua_frame(vm->lua, &level, &frame)) {
        vm->stopped_at = place_of_frame(vm, &frame);
    }
}

static void add_callers(const Vm *vm, SourceLoc shown, Buffer *out)
{
    lua_Debug frame;
    int count = 0;
    for (int level = 0; count <= MOST_FRAMES_SHOWN && error_find_lua_frame(vm->lua, &level, &frame);
         level++) {
        if (vm->stop && strcmp(frame.short_src, CONSOLE_CHUNK) == 0) {
            break; /* The stopped script lies beneath the statement, and didn't call it. */
        }
        SourceLoc place = place_of_frame(vm, &frame);
        if (!place.source || (place.source == shown.source && place.line == shown.line)) {
            continue;
        }
        shown = place;
        if (++count > MOST_FRAMES_SHOWN) {
            buffer_add(out, "\n  ...");
        } else {
            buffer_format(out, "\n  called from %s:%u", place.source->path, place.line);
        }
    }
}

static void add_situation(const Vm *vm, Buffer *out)
{
    if (!vm->system || !vm->instance || vm->stop) {
        return;
    }
    buffer_format(out, "\n  in system '%s'", vm->system->spec.name);
    if (vm->subject != 0) {
        buffer_add(out, ", entity ");
        entity_path_describe(vm->instance, vm->subject, out);
    }
    buffer_format(out, ", tick %" PRId64, vm->instance->ecs.clock.tick);
}

static void add_info(Diagnostics *diagnostics, SourceLoc place, const char *format, ...)
    PRINTF_LIKE(3, 4);

static void add_info(Diagnostics *diagnostics, SourceLoc place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diag_add(diagnostics, SEVERITY_INFO, place, format, arguments);
    va_end(arguments);
}

void error_report_describe_frame(const Vm *vm, const lua_Debug *frame, const char *heading,
                                 const char *ending, Buffer *out)
{
    SourceLoc place = place_of_frame(vm, frame);
    Buffer details = {.memory = out->memory};
    add_situation(vm, &details);
    add_callers(vm, place, &details);
    Diagnostics rendering = {.memory = out->memory};
    add_info(&rendering, place, "%s%s%s", heading, buffer_string(&details), ending);
    if (rendering.list.count > 0) {
        buffer_add(out, rendering.list.items[0].rendered);
    } else {
        out->failed = true;
    }
    diag_clear(&rendering);
    buffer_free(&details);
}

/* What to do about Lua's own messages, which know nothing of entities. The first match is told. */
static const char *const ADVICE[][2] = {
    {"concatenate a nil value (field 'name')",
     "a spawned or destroyed entity has no name, but tostring(e) describes any"},
    {"concatenate a userdata value", "pass an entity or a component through tostring first"},
    {"index a nil value (field 'parent')", "test that the entity has a parent first"},
    {"call a nil value (field 'pow')", "in Lua 5.4, write x ^ y"},
    {"call a nil value (field 'atan2')", "in Lua 5.4, write math.atan(y, x)"},
    {"call a nil value (field 'getn')", "in Lua 5.4, write #list"},
    {"bitwise operation on a table value", "to combine aspects, write aspect{...} & aspect{...}"},
    {"'pairs' (table expected, got function)", "an iterator such as world:each needs no pairs"},
    {"stack overflow", "does a function call itself without end?"},
    {"'}' expected", "look for a missing comma or brace"},
    {"near '<\\194>'", "if that is a no-break space, type an ordinary one"},
    {"near '<\\226>'", "if that is a curly quote or a dash, type the plain one"},
    {"near '!'", "Lua writes ~= for 'not equal', and 'not' for negation"},
    {"syntax error near '+'", "Lua has no += or ++, so write x = x + 1"},
    {"syntax error near '-'", "Lua has no -=, so write x = x - 1"},
};

/* The component or resource that Lua's message is about, if it names one. */
static const Schema *schema_in(const Vm *vm, const char *message, const char *word)
{
    if (!vm->definition || !strstr(message, " value (field '")) {
        return NULL;
    }
    const Catalog *catalog = &vm->definition->catalog;
    const Schema *component = catalog_find(catalog, SCHEMA_COMPONENT, word, strlen(word));
    return component ? component : catalog_find(catalog, SCHEMA_RESOURCE, word, strlen(word));
}

static void add_advice(const Vm *vm, const char *message, const char *word, Buffer *out)
{
    const Schema *schema = schema_in(vm, message, word);
    if (schema && schema->kind == SCHEMA_COMPONENT && strstr(message, "index a nil value")) {
        buffer_format(out, "; that entity has no %s, so put it in the aspect or test for it first",
                      word);
        return;
    }
    if (schema && schema->record.count > 0 && strstr(message, "a userdata value")) {
        buffer_format(out, "; that is the whole %s, so name a field, as in %s.%s",
                      SCHEMA_KIND_NAMES[schema->kind], word, schema->record.fields[0].name);
        return;
    }
    /* Lua names the variable or field if there is one, so this is about a call's result. */
    if (strcmp(message, "attempt to index a nil value") == 0) {
        buffer_add(out, "; did a call such as world:find or world:first find nothing?");
    }
    for (size_t i = 0; i < COUNT_OF(ADVICE); i++) {
        if (strstr(message, ADVICE[i][0])) {
            buffer_format(out, "; %s", ADVICE[i][1]);
            return;
        }
    }
    /* Only the console lets an unset global be read, so only there does a typo get this far. */
    if (strstr(message, "a nil value (global '") && lua_checkstack(vm->lua, 3)) {
        Suggestion suggestion = suggestion_for(word);
        sandbox_offer_globals(vm->lua, &suggestion);
        buffer_add(out, suggestion_hint(&suggestion));
    }
}

static void report(Vm *vm, const char *message, bool has_stack)
{
    SourceLoc place = {0};
    lua_Debug frame;
    int level = 0;
    char word[LUA_IDSIZE];
    bool placed = split_place(vm, &message, &place);
    quoted_word(message, word, sizeof word);
    if (placed) {
        place = with_column(place, word);
    } else if (has_stack && error_find_lua_frame(vm->lua, &level, &frame)) {
        place = with_column(place_of_frame(vm, &frame), word);
    } else if (vm->stopped_at.source || vm->stop) {
        place = vm->stopped_at;
    } else if (vm->system && !has_stack) {
        place = (SourceLoc){vm->system->spec.place.source, 0, 0};
    } else if (vm->system) {
        /* A mistake in a system's table has no line, but the name that it is about does. */
        place = vm->system->spec.place;
        if (!vm->instance) {
            place = error_report_find_word(place.source, place.line, word);
        }
    }
    Memory *memory = vm->config->memory;
    size_t limit = memory->limit;
    memory->limit = 0;
    Buffer text = {.memory = memory};
    buffer_add(&text, message);
    add_advice(vm, message, word, &text);
    add_situation(vm, &text);
    if (has_stack) {
        add_callers(vm, place, &text);
    }
    diag_error(vm->config->diagnostics, place, "%s", text.failed ? message : buffer_string(&text));
    buffer_free(&text);
    memory->limit = limit;
    vm->error_reported = true;
}

/* Lua's message handler: it runs where the error was raised, while the stack is still there. */
int error_report_handler(lua_State *lua)
{
    Vm *vm = vm_of(lua);
    lua_getfield(lua, LUA_REGISTRYINDEX, RENDERED_ERROR);
    /* A name may be unknown only because the file that declares it has a mistake of its own. */
    if (vm->error_reported || (vm->met_unknown_name && vm->definition->incomplete)) {
        vm->error_reported = true;
        return 1;
    }
    const Diagnostics *diagnostics = vm->config->diagnostics;
    uint32_t reported = diagnostics->list.count;
    if (lua_type(lua, 1) == LUA_TSTRING && lua_rawequal(lua, 1, -1)) {
        diag_repeat(vm->config->diagnostics, lua_tostring(lua, 1));
        vm->error_reported = true;
    } else if (lua_isstring(lua, 1)) {
        report(vm, lua_tostring(lua, 1), true);
    } else if (luaL_callmeta(lua, 1, "__tostring") && lua_isstring(lua, -1)) {
        report(vm, lua_tostring(lua, -1), true);
    } else {
        report(vm, lua_pushfstring(lua, "error was called with a %s value", luaL_typename(lua, 1)),
               true);
    }
    if (diagnostics->list.count > reported) {
        stops_at_error(vm, diagnostics->list.items[reported].rendered);
    }
    return 1;
}

void error_report_unhandled(Vm *vm, int status)
{
    char text[128];
    report(vm,
           status == LUA_ERRMEM ? error_out_of_memory_text(vm, text, sizeof text)
                                : "an error occurred while an error was being reported",
           false);
}
