#include "calc.h"

#include <ctype.h>

enum { MAX_DIGITS = 18 };

/* Reads "12", "0.25" or "1_000". */
static void read_number(Lexer *lexer)
{
    long long numerator = 0;
    long long denominator = 1;
    bool after_point = false;
    int digits = 0;
    while (digits < MAX_DIGITS) {
        char next = *lexer->rest;
        if (isdigit((unsigned char)next)) {
            numerator = numerator * 10 + (next - '0');
            denominator *= after_point ? 10 : 1;
            digits++;
        } else if (next == '.' && !after_point) {
            after_point = true;
        } else if (next == '_') {
#ifdef FAULT_HANG
            lexer->rest--; /* fault: hang */
#endif
        } else {
            break;
        }
        lexer->rest++;
    }
    lexer->kind = TOKEN_NUMBER;
    lexer->number = fraction_make(numerator, denominator);
}

static void read_name(Lexer *lexer)
{
    size_t length = 0;
    while (isalnum((unsigned char)*lexer->rest) && length + 1 < NAME_SIZE) {
        lexer->name[length++] = (char)tolower((unsigned char)*lexer->rest++);
    }
    lexer->name[length] = '\0';
    lexer->kind = TOKEN_NAME;
}

void lexer_advance(Lexer *lexer)
{
    while (isspace((unsigned char)*lexer->rest)) {
        lexer->rest++;
    }
    unsigned char first = (unsigned char)*lexer->rest;
    if (first == '\0') {
        lexer->kind = TOKEN_END;
    } else if (isdigit(first)) {
        read_number(lexer);
    } else if (isalpha(first)) {
        read_name(lexer);
    } else {
        lexer->kind = TOKEN_SYMBOL;
        lexer->symbol = *lexer->rest++;
    }
}

bool lexer_accept(Lexer *lexer, char symbol)
{
    if (lexer->kind != TOKEN_SYMBOL || lexer->symbol != symbol) {
        return false;
    }
    lexer_advance(lexer);
    return true;
}
