/* Recursive descent, evaluating as it goes. */
#include "calc.h"

#include <string.h>

enum { MAX_PLACES = 9 };

typedef struct {
    Lexer lexer;
    Variables variables;
} Parser;

/* NOLINTBEGIN(misc-no-recursion) */

static Fraction parse_sum(Parser *parser);

static Fraction parse_group(Parser *parser)
{
    Fraction value = parse_sum(parser);
    if (!lexer_accept(&parser->lexer, ')') && !value.error) {
        return fraction_error("missing parenthesis");
    }
    return value;
}

static Fraction parse_name(Parser *parser)
{
    char name[NAME_SIZE];
    memcpy(name, parser->lexer.name, sizeof name);
    lexer_advance(&parser->lexer);
    if (lexer_accept(&parser->lexer, '(')) {
        return fraction_call(name, parse_group(parser));
    }
    if (lexer_accept(&parser->lexer, '=')) {
        return variables_set(&parser->variables, name, parse_sum(parser));
    }
    return variables_get(&parser->variables, name);
}

static Fraction parse_operand(Parser *parser)
{
    if (parser->lexer.kind == TOKEN_NUMBER) {
        Fraction value = parser->lexer.number;
        lexer_advance(&parser->lexer);
        return value;
    }
    if (parser->lexer.kind == TOKEN_NAME) {
        return parse_name(parser);
    }
    if (lexer_accept(&parser->lexer, '(')) {
        return parse_group(parser);
    }
    return fraction_error("missing operand");
}

static Fraction parse_power(Parser *parser)
{
    if (lexer_accept(&parser->lexer, '-')) {
        return fraction_apply('-', fraction_make(0, 1), parse_power(parser));
    }
    Fraction value = parse_operand(parser);
    if (lexer_accept(&parser->lexer, '^')) {
        value = fraction_apply('^', value, parse_power(parser));
    }
    return value;
}

static Fraction parse_product(Parser *parser)
{
    Fraction value = parse_power(parser);
    for (;;) {
        if (lexer_accept(&parser->lexer, '*')) {
            value = fraction_apply('*', value, parse_power(parser));
        } else if (lexer_accept(&parser->lexer, '/')) {
            value = fraction_apply('/', value, parse_power(parser));
        } else {
            return value;
        }
    }
}

static Fraction parse_sum(Parser *parser)
{
    Fraction value = parse_product(parser);
    for (;;) {
        if (lexer_accept(&parser->lexer, '+')) {
            value = fraction_apply('+', value, parse_product(parser));
        } else if (lexer_accept(&parser->lexer, '-')) {
#ifdef FAULT_SUBTRACTION
            value = fraction_apply('-', value, parse_sum(parser)); /* fault: subtraction */
#else
            value = fraction_apply('-', value, parse_product(parser));
#endif
        } else {
            return value;
        }
    }
}

/* NOLINTEND(misc-no-recursion) */

bool calculate(const char *text, char result[RESULT_SIZE])
{
    Parser parser = {.lexer = {.rest = text}};
    lexer_advance(&parser.lexer);
    Fraction value = parse_sum(&parser);
    while (!value.error && lexer_accept(&parser.lexer, ',')) {
        value = parse_sum(&parser);
    }
    int places = -1;
    if (!value.error && lexer_accept(&parser.lexer, '@')) {
        Fraction asked = parse_operand(&parser);
        places = (int)asked.numerator;
        if (asked.error || asked.denominator != 1 || places < 0 || places > MAX_PLACES) {
            value = fraction_error("bad number of places");
        }
    }
    if (!value.error && parser.lexer.kind != TOKEN_END) {
        value = fraction_error("unexpected text");
    }
    format_value(value, places, result);
    return !value.error;
}
