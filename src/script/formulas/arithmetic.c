#include "script/formulas/arithmetic.h"

#include "base/decimal.h"
#include "script/compiler/native/numbers.h"
#include "script/formulas/built_ins.h"
#include "script/formulas/tokens.h"

#include <math.h>

enum {
    MOST_STEPS = 48, /* So neither the stack nor the parser's recursion can go deeper. */
    MOST_DIGITS = 15,
    UNARY_PRIORITY = 12,
};

typedef enum StepKind {
    STEP_NUMBER,
    STEP_INPUT,
    STEP_OPERATOR,
    STEP_NEGATE,
    STEP_RANDOM_FLOAT, /* From here on, calls. */
    STEP_RANDOM_INT,
    STEP_MIN,
    STEP_MAX,
    STEP_FLOOR,
    STEP_ROUND,
} StepKind;

/* In postfix order. */
typedef struct Step {
    uint8_t kind;
    uint8_t tag;    /* Of a number. */
    uint16_t index; /* An input's, a call's name's, or an operator as lua_arith takes it. */
    int64_t bits;
} Step;

struct ArithmeticCode {
    uint32_t count;
    Step steps[];
};

typedef struct Parser {
    const Expression *expression;
    Token token;
    uint32_t count;
    uint32_t depth;
    Step steps[MOST_STEPS];
} Parser;

/* With Lua's own priorities. */
typedef struct Operator {
    const char *text;
    uint8_t operation, left, right;
} Operator;

static const Operator OPERATORS[] = {
    {"+", LUA_OPADD, 10, 10}, {"-", LUA_OPSUB, 10, 10}, {"*", LUA_OPMUL, 11, 11},
    {"/", LUA_OPDIV, 11, 11}, {"%", LUA_OPMOD, 11, 11}, {"//", LUA_OPIDIV, 11, 11},
    {"^", LUA_OPPOW, 14, 13},
};

/* By StepKind, from the first call on. */
static const char *const CALLS[] = {"random_float", "random_int", "min", "max", "floor", "round"};

static bool emit(Parser *parser, Step step)
{
    if (parser->count == MOST_STEPS) {
        return false;
    }
    parser->steps[parser->count++] = step;
    return true;
}

static bool accept(Parser *parser, const char *text)
{
    bool is_there = parser->token.kind == TOKEN_OTHER && token_is(parser->token, text);
    if (is_there) {
        parser->token = token_after(parser->token);
    }
    return is_there;
}

/* Digits with at most one point. With few enough, one division rounds as strtod does. */
static bool parse_number(Parser *parser, Token token)
{
    uint64_t digits = 0;
    const char *point = NULL;
    for (const char *at = token.text; at < token.text + token.length; at++) {
        if (*at == '.' && !point) {
            point = at;
        } else if (*at >= '0' && *at <= '9' && token.length <= MOST_DIGITS) {
            digits = digits * 10 + (uint64_t)(*at - '0');
        } else {
            return false;
        }
    }
    LuaValue number = {.integer = (int64_t)digits};
    if (point &&
        !decimal_to_real(digits, (size_t)(token.text + token.length - point - 1), &number.real)) {
        return false;
    }
    return emit(parser, (Step){STEP_NUMBER, point ? TAG_FLOAT : TAG_INTEGER, 0, number.integer});
}

static bool parse(Parser *parser, int limit);

static bool parse_call(Parser *parser, Token name, uint16_t index)
{
    StepKind kind = STEP_RANDOM_FLOAT;
    while (kind <= STEP_ROUND && !token_is(name, CALLS[kind - STEP_RANDOM_FLOAT])) {
        kind++;
    }
    if (kind > STEP_ROUND || !parse(parser, 0) ||
        (kind < STEP_FLOOR && !(accept(parser, ",") && parse(parser, 0)))) {
        return false;
    }
    return accept(parser, ")") && emit(parser, (Step){.kind = (uint8_t)kind, .index = index});
}

static bool parse_name(Parser *parser, Token token)
{
    const Expression *expression = parser->expression;
    for (uint32_t i = 0; i < expression->name_count; i++) {
        if (token_is(token, expression->names[i].text)) {
            return accept(parser, "(")
                       ? parse_call(parser, token, (uint16_t)i)
                       : emit(parser, (Step){.kind = STEP_INPUT, .index = (uint16_t)i});
        }
    }
    return false;
}

static bool parse_operand(Parser *parser)
{
    if (accept(parser, "-")) {
        return parse(parser, UNARY_PRIORITY) && emit(parser, (Step){.kind = STEP_NEGATE});
    }
    if (accept(parser, "(")) {
        return parse(parser, 0) && accept(parser, ")");
    }
    Token token = parser->token;
    parser->token = token_after(token);
    if (token.kind == TOKEN_NUMBER) {
        return parse_number(parser, token);
    }
    return token.kind == TOKEN_NAME && parse_name(parser, token);
}

static const Operator *operator_at(Token token)
{
    for (size_t i = 0; token.kind == TOKEN_OTHER && i < COUNT_OF(OPERATORS); i++) {
        if (token_is(token, OPERATORS[i].text)) {
            return &OPERATORS[i];
        }
    }
    return NULL;
}

/* An operand, and then the operators that bind tighter than `limit`. */
static bool parse(Parser *parser, int limit)
{
    if (++parser->depth > MOST_STEPS || !parse_operand(parser)) {
        return false;
    }
    for (const Operator *found; (found = operator_at(parser->token)) && found->left > limit;) {
        parser->token = token_after(parser->token);
        if (!parse(parser, found->right) ||
            !emit(parser, (Step){.kind = STEP_OPERATOR, .index = found->operation})) {
            return false;
        }
    }
    parser->depth--;
    return true;
}

const ArithmeticCode *arithmetic_compile(const Expression *expression, Arena *arena)
{
    Parser parser;
    parser.expression = expression;
    parser.token = token_at(expression->text);
    parser.count = parser.depth = 0;
    if (!parse(&parser, 0) || parser.token.kind != TOKEN_END) {
        return NULL;
    }
    ArithmeticCode *code = arena_alloc(arena, 1, sizeof *code + parser.count * sizeof(Step));
    code->count = parser.count;
    memcpy(code->steps, parser.steps, parser.count * sizeof(Step));
    return code;
}

static bool make_whole(LuaValue *number, double (*rounding)(double))
{
    if (number->tag == TAG_INTEGER) {
        return true;
    }
    LuaValue rounded = {.real = rounding(number->real), .tag = TAG_FLOAT};
    number->tag = TAG_INTEGER;
    return numbers_as_integer(&rounded, &number->integer);
}

/* An integer and a float compare exactly only while the float can hold that integer. */
static bool is_exact_as_float(const LuaValue *number)
{
    return number->tag == TAG_FLOAT ||
           (number->integer > -(1LL << 53) && number->integer < 1LL << 53);
}

/* The result takes the place of `a`. */
static bool call_with_two(StepKind kind, LuaValue *a, const LuaValue *b, Draws *draws)
{
    double first = numbers_as_float(a);
    double second = numbers_as_float(b);
    if (kind == STEP_RANDOM_FLOAT) {
        *a = (LuaValue){.real = built_ins_draw_float(draws, first, second), .tag = TAG_FLOAT};
        return true;
    }
    if (kind == STEP_RANDOM_INT) {
        if (a->tag != TAG_INTEGER || b->tag != TAG_INTEGER || a->integer > b->integer) {
            return false;
        }
        a->integer = built_ins_draw_integer(draws, a->integer, b->integer);
        return true;
    }
    bool is_exact = is_exact_as_float(a) && is_exact_as_float(b);
    if (kind == STEP_MIN ? second < first : first < second) {
        *a = *b;
    }
    return is_exact;
}

static bool push_input(const ExpressionInput *input, LuaValue *out)
{
    DatumKind kind = input->value.kind;
    out->integer = input->value.integer;
    out->tag = kind == DATUM_INTEGER ? TAG_INTEGER : TAG_FLOAT;
    return kind == DATUM_INTEGER || kind == DATUM_REAL;
}

/* The result takes the place of `a`. */
static bool operate(int operation, LuaValue *a, const LuaValue *b)
{
    if (operation != LUA_OPADD && operation != LUA_OPMUL) {
        return numbers_compute(operation, a, b, a);
    }
    if (a->tag == TAG_INTEGER && b->tag == TAG_INTEGER) {
        a->bits = operation == LUA_OPADD ? a->bits + b->bits : a->bits * b->bits;
        return true;
    }
    double left = numbers_as_float(a);
    double right = numbers_as_float(b);
    a->real = operation == LUA_OPADD ? left + right : left * right;
    a->tag = TAG_FLOAT;
    return true;
}

static bool is_finite(const LuaValue *number)
{
    return number->tag != TAG_FLOAT || isfinite(number->real);
}

/* Returns the new top of the stack, or NULL to decline. */
static LuaValue *run_step(const Step *step, const ExpressionInput *inputs, Draws *draws,
                          LuaValue *top)
{
    StepKind kind = step->kind;
    if (kind == STEP_NUMBER) {
        top[1].integer = step->bits;
        top[1].tag = step->tag;
        return top + 1;
    }
    bool is_done;
    if (kind == STEP_INPUT) {
        is_done = push_input(&inputs[step->index], ++top);
    } else if (kind == STEP_OPERATOR) {
        top--;
        is_done = operate(step->index, top, top + 1);
    } else if (kind == STEP_NEGATE) {
        is_done = numbers_compute(LUA_OPUNM, top, top, top);
    } else if (inputs[step->index].is_given) {
        is_done = false; /* A constant or a parameter hides the built-in. */
    } else if (kind >= STEP_FLOOR) {
        is_done = make_whole(top, kind == STEP_FLOOR ? floor : round);
    } else {
        top--;
        is_done = call_with_two(kind, top, top + 1, draws);
    }
    return is_done && is_finite(top) ? top : NULL;
}

bool arithmetic_run(const ArithmeticCode *code, const ExpressionInput *inputs, Draws draws,
                    Datum *out)
{
    LuaValue stack[MOST_STEPS + 1];
    LuaValue *top = stack;
    *top = (LuaValue){0};
    for (const Step *step = code->steps; step < code->steps + code->count; step++) {
        top = run_step(step, inputs, &draws, top);
        if (!top) {
            return false;
        }
    }
    *out = (Datum){top->tag == TAG_INTEGER ? DATUM_INTEGER : DATUM_REAL, .integer = top->integer};
    return true;
}
