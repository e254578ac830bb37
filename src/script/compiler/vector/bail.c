/* Adds lanes to the graph's bail mask, and notes each reason once for its line. */
#include "script/compiler/vector/bail.h"

#include "script/compiler/vector/translation.h"

#include <string.h>

void bail_where(Translation *t, const Flow *flow, NodeId mask, const char *reason)
{
    Kernel *kernel = t->kernel;
    NodeId lanes = graph_and(&t->graph, flow->mask, mask);
    t->graph.bail = graph_or(&t->graph, t->graph.bail, lanes);
    for (uint32_t i = 0; i < kernel->notes.count && reason; i++) {
        const BailNote *note = &kernel->notes.items[i];
        bool told = note->place.source == t->place.source && note->place.line == t->place.line &&
                    strcmp(note->reason, reason) == 0;
        if (told) {
            return;
        }
    }
    if (reason && lanes != NODE_ID_EMPTY) {
        ARENA_PUSH(&kernel->arena, kernel->notes,
                   (BailNote){t->place, arena_string(&kernel->arena, reason, strlen(reason))});
    }
}

Symbol *bail_all(Translation *t, const Flow *flow, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *reason = translation_format(t, format, arguments);
    va_end(arguments);
    bail_where(t, flow, NODE_ID_ALL, reason);
    return NULL;
}

Symbol *bail_on(Translation *t, const Flow *flow, const Symbol *symbol, const char *use)
{
    static const char *const kinds[] = {[SYMBOL_NIL] = "nil",
                                        [SYMBOL_BOOLEAN] = "a boolean",
                                        [SYMBOL_INTEGER] = "a number",
                                        [SYMBOL_FLOAT] = "a number",
                                        [SYMBOL_MIXED] = "a number",
                                        [SYMBOL_STRING] = "a string",
                                        [SYMBOL_ENUM] = "a string",
                                        [SYMBOL_SELF] = "the entity",
                                        [SYMBOL_OWN_COMPONENT] = "a component",
                                        [SYMBOL_METHOD] = "a function",
                                        [SYMBOL_OBJECT] = "a table, a function or a handle",
                                        [SYMBOL_CHOICE] = "a value that differs by entity"};
    if (symbol->kind == SYMBOL_OPAQUE) {
        return bail_all(t, flow, "%s", symbol->text);
    }
    if (symbol->kind == SYMBOL_NIL && symbol->schema) {
        return bail_all(t, flow, "uses %s, if the entity lacks it", symbol->schema->name);
    }
    if (symbol->kind == SYMBOL_NIL && symbol->uniform != NOT_FOUND) {
        return bail_all(t, flow, "%s '%s', while that is nil", use, symbol->name);
    }
    if (symbol->name) {
        return bail_all(t, flow, "%s '%s', which is %s", use, symbol->name, kinds[symbol->kind]);
    }
    return bail_all(t, flow, "%s %s", use, kinds[symbol->kind]);
}
