/* A calculator of exact fractions: "x = 1/3, x + 0.5" is 5/6. */
#ifndef CALC_H
#define CALC_H

#include <stdbool.h>
#include <stddef.h>

enum { NAME_SIZE = 16, MAX_VARIABLES = 8, RESULT_SIZE = 64 };

/* A fraction in lowest terms with a positive denominator, or an error. */
typedef struct {
    long long numerator;
    long long denominator;
    const char *error;
} Fraction;

Fraction fraction_make(long long numerator, long long denominator);
Fraction fraction_error(const char *message);
/* Applies one of + - * / ^. An error in either operand is passed on. */
Fraction fraction_apply(char operation, Fraction left, Fraction right);
/* Applies abs, floor or ceil. */
Fraction fraction_call(const char *function, Fraction value);

typedef enum { TOKEN_END, TOKEN_NUMBER, TOKEN_NAME, TOKEN_SYMBOL } TokenKind;

typedef struct {
    const char *rest; /* the text after the current token */
    TokenKind kind;
    Fraction number;
    char name[NAME_SIZE];
    char symbol;
} Lexer;

/* Moves to the next token. */
void lexer_advance(Lexer *lexer);
/* Moves past the current token if it is `symbol`. */
bool lexer_accept(Lexer *lexer, char symbol);

typedef struct {
    char name[NAME_SIZE];
    Fraction value;
} Variable;

typedef struct {
    Variable items[MAX_VARIABLES];
    size_t count;
} Variables;

Fraction variables_get(Variables *variables, const char *name);
Fraction variables_set(Variables *variables, const char *name, Fraction value);

/* Writes a fraction, or a decimal when `places` is not negative. */
void format_value(Fraction value, int places, char result[RESULT_SIZE]);

/* Evaluates statements separated by commas. "@ N" at the end asks for N decimal places. */
bool calculate(const char *text, char result[RESULT_SIZE]);

#endif
