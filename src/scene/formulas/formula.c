#include "scene/formulas/formula.h"

#include "base/lua_text.h"
#include "scene/formulas/constants.h"
#include "scene/formulas/convert.h"
#include "scene/formulas/scope.h"
#include "scene/formulas/unknown_name.h"

enum {
    FEW_NAMES = 8,
    /* Each takes milliseconds, and a formula may have thousands of heirs and instances. So the last
     * is an error wherever it happens, and no formula is run after it. */
    MOST_OVERRUNS = 32,
};

const char *const FORMULA_WORDS[] = {"inherited", "", "copy", "count", "column", "row"};

bool formula_stands_for(const Reader *reader, const Type *type, const Node *node)
{
    if (!formula_starts(node) || reader->from_save) {
        return false;
    }
    TypeKind kind = type->kind;
    bool may_be_text =
        kind == KIND_STRING || kind == KIND_ENUM || kind == KIND_ASSET || kind == KIND_ENTITY;
    return !may_be_text || node->place.source->format >= 2;
}

const Source *formula_bind_local(Reader *reader, const Source *source, FormulaLocal local)
{
    Source *bound = arena_duplicate(reader->arena, source, 1, sizeof *source);
    bound->local = arena_duplicate(reader->arena, &local, 1, sizeof local);
    return bound;
}

static const FormulaLocal *find_local(const Node *node, const ExpressionName *name)
{
    const FormulaLocal *local = node->place.source->local;
    return local && strcmp(local->name, name->text) == 0 ? local : NULL;
}

void formula_warn_if_meant(Reader *reader, const Node *node)
{
    const Definition *definition = reader->definition;
    for (const char *at = node->text, *end; *at; at = end) {
        end = lua_text_skip_token(at);
        size_t length = (size_t)(end - at);
        if (names_find(&definition->constant_names, at, length) ||
            names_find(&definition->param_names, at, length)) {
            diag_warning(reader->diagnostics, node->place,
                         "this is text, though it names '%.*s'; for a formula in such a field, "
                         "write 'format: 2' at the top of the file",
                         (int)length, at);
            return;
        }
    }
}

bool formula_is_cut(const Node *node)
{
    if (!formula_starts(node) || !node->plain || !node->in_flow ||
        !memchr(node->text, '(', node->count)) {
        return false;
    }
    int open = 0;
    for (const char *at = node->text; *at; at = lua_text_skip_token(at)) {
        open += (*at == '(') - (*at == ')');
    }
    return open > 0;
}

/* Quotes, escapes and folding only add to the text, so its bytes are sought in order. */
SourceLoc formula_place_at(const Node *node, size_t offset)
{
    LineCursor cursor = {0};
    size_t length;
    const char *at = source_line(&cursor, node->place, &length);
    for (uint32_t column = 1; at && *at && column < node->place.column; at++) {
        column += ((unsigned char)at[1] & 0xc0) != 0x80;
    }
    const char *found = NULL;
    for (size_t i = 0; at && i <= offset + 1 && i < node->count; i++) {
        if ((unsigned char)node->text[i] > ' ') {
            found = strchr(at, node->text[i]);
            at = found ? found + 1 : NULL;
        }
    }
    const Source *source = node->place.source;
    return found ? source_place_at(source, (size_t)(found - source->text)) : node->place;
}

/* The place costs a walk through the file, so it is found only for an error that will show. */
static SourceLoc place_to_blame(const Reader *reader, const Node *node, size_t offset)
{
    return reader_wants_errors(reader) ? formula_place_at(node, offset) : node->place;
}

static void report_message(Reader *reader, SourceLoc place, const char *text)
{
    Buffer *message = reader_message(reader);
    if (reader->site.path) {
        buffer_add(message, "in the formula for ");
        field_path_write(reader->site.path, message);
    } else {
        buffer_add(message, "in this formula");
    }
    buffer_format(message, ": %s", text);
    reader_report(reader, place);
}

static void report_syntax(Reader *reader, const Node *node, const ExpressionFault *fault)
{
    SourceLoc place = place_to_blame(reader, node, fault->offset);
    if (formula_is_cut(node)) {
        reader_error(reader, place,
                     "this formula lacks a ')', or a comma has ended it, as one does inside { } or "
                     "[ ]; put a formula that holds a comma in quotes");
    } else if (node->before_hashes) {
        reader_error(reader, place,
                     "YAML takes what follows a # for a comment; put the formula in quotes");
    } else {
        report_message(reader, place, fault->message);
    }
}

static FormulaName look_up(const Definition *definition, const ExpressionName *name)
{
    FormulaName found = {
        .may_be_param = names_find(&definition->param_names, name->text, name->length) != NULL,
        .constant = names_find(&definition->constant_names, name->text, name->length)};
    if (found.constant) {
        found.meaning = MEANS_CONSTANT;
    } else if (name->built_in != 0) {
        found.meaning = name->draws ? MEANS_DRAW : MEANS_BUILT_IN;
    }
    for (size_t i = 0; found.meaning == MEANS_NOTHING && i < COUNT_OF(FORMULA_WORDS); i++) {
        if (strcmp(name->text, FORMULA_WORDS[i]) == 0) {
            found.meaning = (Meaning)(MEANS_INHERITED + i);
        }
    }
    return found;
}

const Formula *formula_find(const Definition *definition, const Node *node)
{
    return names_find(&definition->formulas, node->text, node->count);
}

const Formula *formula_compile(Reader *reader, const Node *node)
{
    ASSERT(formula_starts(node));
    Definition *definition = reader->definition;
    const Formula *known = formula_find(definition, node);
    if (known) {
        return known;
    }
    /* Each formula is met while its scene loads, so this is the definition's arena. */
    Arena *arena = reader->arena;
    ASSERT(arena == &definition->arena);
    if (!definition->evaluator) {
        definition->evaluator = reader->create_evaluator(arena->memory);
        arena_require(arena, definition->evaluator != NULL);
    }
    Expression expression;
    ExpressionFault fault = {.message = "it holds a NUL character",
                             .offset = strlen(node->text) - 1};
    if (strlen(node->text) != node->count ||
        !definition->evaluator->compile(definition->evaluator, node->text + 1, arena, &expression,
                                        &fault)) {
        report_syntax(reader, node, &fault);
        return NULL;
    }
    Formula *formula =
        arena_alloc(arena, 1, sizeof *formula + expression.name_count * sizeof(FormulaName));
    formula->expression = expression;
    for (uint32_t i = 0; i < expression.name_count; i++) {
        formula->names[i] = look_up(definition, &expression.names[i]);
    }
    names_add(&definition->formulas, arena, node->text, node->count, formula);
    return formula;
}

static bool fail_name(Reader *reader, const Node *node, const ExpressionName *name, Meaning meaning)
{
    /* A file that couldn't be read may well declare the name. */
    Muting muting = reader->muting;
    if (meaning == MEANS_NOTHING && reader->definition->incomplete) {
        reader->muting = MUTE_ALL;
    } else if (muting == MUTE_ALL_BUT_NAMES) {
        reader->muting = MUTE_NOTHING;
    }
    Buffer *message = reader_message(reader);
    if (meaning == MEANS_NOTHING) {
        unknown_name_explain(reader, name, message);
    } else if (meaning == MEANS_INHERITED) {
        buffer_add(message, "nothing is inherited here");
    } else {
        buffer_format(message, "'%s' differs between instances, and %s is the same for all",
                      name->text, reader->site.what ? reader->site.what : "this value");
    }
    reader_report(reader, place_to_blame(reader, node, name->offset));
    reader->muting = muting;
    return false;
}

static bool give(ExpressionInput *out, Datum value)
{
    *out = (ExpressionInput){.value = value, .is_given = true};
    return true;
}

static bool read_from_instance(const Site *site, Meaning meaning, ExpressionInput *out)
{
    FormulaScope *scope = site->scope;
    if (meaning == MEANS_DRAW || meaning == MEANS_COPY) {
        scope_note_chance(scope);
    }
    const uint32_t numbers[] = {scope->copy, scope->count, scope->column, scope->row};
    return meaning == MEANS_DRAW || give(out, datum_of_integer(numbers[meaning - MEANS_COPY]));
}

bool formula_read_input(Reader *reader, const Node *node, const Formula *formula, uint32_t index,
                        ExpressionInput *out)
{
    const FormulaName *name = &formula->names[index];
    const ExpressionName *spelling = &formula->expression.names[index];
    const Site *site = &reader->site;
    const FormulaLocal *local = find_local(node, spelling);
    if (local) {
        return give(out, local->value);
    }
    *out = (ExpressionInput){0};
    if (name->may_be_param && site->scope) {
        ParamStatus status =
            scope_read_param(reader, node, spelling, name->constant != NULL, &out->value);
        if (status != PARAM_ABSENT) {
            out->is_given = true;
            return status == PARAM_READY;
        }
    }
    if (name->meaning == MEANS_CONSTANT) {
        *out = (ExpressionInput){name->constant->value, true, true};
        return name->constant->state == CONSTANT_READY;
    }
    if (name->meaning == MEANS_INHERITED && site->inherited_datum) {
        return give(out, *site->inherited_datum);
    }
    if (name->meaning == MEANS_INHERITED && site->field_type) {
        return give(out, convert_to_datum(reader->arena, site->field_type, site->inherited));
    }
    if (name->meaning >= MEANS_DRAW && site->scope) {
        return read_from_instance(site, name->meaning, out);
    }
    if (name->meaning == MEANS_BUILT_IN ||
        (name->meaning == MEANS_NOTHING && spelling->is_declared)) {
        return true;
    }
    return fail_name(reader, node, spelling, name->meaning);
}

static bool holds_text(Datum datum, Datum text)
{
    if (datum.kind < DATUM_LIST) {
        return datum_equal(datum, text);
    }
    for (uint32_t i = 0; i < datum.count; i++) {
        if (holds_text(datum.kind == DATUM_MAP ? *datum_value(datum, i) : datum.items[i], text)) {
            return true;
        }
    }
    return false;
}

static bool input_holds_path(Reader *reader, const Formula *formula, uint32_t index, Datum path)
{
    const Site *site = &reader->site;
    const ExpressionName *spelling = &formula->expression.names[index];
    const FormulaLocal *local = find_local(site->formula, spelling);
    if (local) {
        return names_find(local->files, path.text, path.count) && holds_text(local->value, path);
    }
    if (formula->names[index].meaning == MEANS_INHERITED && site->field_type) {
        Datum inherited = convert_to_datum(reader->arena, site->field_type, site->inherited);
        return convert_holds_name(site->field_type, inherited, KIND_ASSET, path);
    }
    return scope_param_holds(site, spelling, KIND_ASSET, path);
}

const char *formula_start_of_path(Reader *reader, Datum path)
{
    const Node *node = reader->site.formula;
    if (!node) {
        return NULL;
    }
    const Formula *formula = formula_find(reader->definition, node);
    for (uint32_t i = 0; i < formula->expression.name_count; i++) {
        if (input_holds_path(reader, formula, i, path)) {
            return NULL;
        }
    }
    return node->place.source->path;
}

/* Adds to what the reader has found its value to need. True if it can't be run yet. */
static bool defer(Reader *reader, const Node *node, const Formula *formula)
{
    const Site *site = &reader->site;
    uint8_t needs = 0;
    for (uint32_t i = 0; i < formula->expression.name_count; i++) {
        const FormulaName *name = &formula->names[i];
        const FormulaLocal *local = find_local(node, &formula->expression.names[i]);
        if (local) {
            reader->constants_read = datum_hash(reader->constants_read, local->value);
            continue;
        }
        bool may_be_param = name->may_be_param && site->reach.first < site->reach.end;
        if (name->constant) {
            reader->constants_read = hash_word(reader->constants_read, name->constant->hash);
        }
        if (may_be_param || name->meaning >= MEANS_DRAW) {
            needs |= NEEDS_INSTANCE;
        } else if (name->meaning == MEANS_NOTHING && !formula->expression.names[i].is_declared) {
            fail_name(reader, node, &formula->expression.names[i], MEANS_NOTHING);
            needs |= NEEDS_INSTANCE;
        }
        if (name->meaning == MEANS_INHERITED) {
            needs |= NEEDS_INHERITED;
        }
    }
    reader->needs |= needs | NEEDS_FORMULAS;
    return needs != 0;
}

static void report_fault(Reader *reader, const Node *node, const ExpressionFault *fault)
{
    const FormulaScope *scope = reader->site.scope;
    Muting muting = reader->muting;
    /* No instance need ever draw the very middle. */
    if (fault->is_arithmetic && scope && scope->middling && scope_has_met_chance(scope)) {
        reader->muting = MUTE_ALL;
    }
    if (fault->is_overrun && ++reader->overruns == MOST_OVERRUNS) {
        reader->muting = MUTE_NOTHING;
    }
    report_message(reader, place_to_blame(reader, node, fault->offset), fault->message);
    reader->muting = muting;
}

bool formula_evaluate(Reader *reader, const Node *node, Datum *out)
{
    const Formula *formula = formula_compile(reader, node);
    if (!formula || (reader->site.defers && defer(reader, node, formula))) {
        return false;
    }
    return formula_run(reader, node, formula, out);
}

bool formula_run(Reader *reader, const Node *node, const Formula *formula, Datum *out)
{
    const Expression *expression = &formula->expression;
    ExpressionInput few[FEW_NAMES];
    ExpressionInput *inputs = few;
    if (expression->name_count > FEW_NAMES) {
        inputs = ARENA_NEW(reader->arena, ExpressionInput, expression->name_count);
    }
    bool has_inputs = true;
    for (uint32_t i = 0; i < expression->name_count; i++) {
        has_inputs &= formula_read_input(reader, node, formula, i, &inputs[i]);
    }
    if (!has_inputs || reader->overruns == MOST_OVERRUNS) {
        reader->mistakes++; /* It may have been told of earlier, at another formula. */
        return false;
    }
    const FormulaScope *scope = reader->site.scope;
    Draws draws = {0};
    if (scope) {
        draws = (Draws){hash_word(scope->luck, reader->site.key), 0, scope->middling};
    }
    Evaluator *evaluator = reader->definition->evaluator;
    ExpressionFault fault = {0};
    if (!evaluator->run(evaluator, expression, inputs, draws, reader->arena, out, &fault)) {
        report_fault(reader, node, &fault);
        return false;
    }
    reader->why_nil = fault.message;
    return true;
}
