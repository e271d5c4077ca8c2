#include "calc.h"

#include <stdlib.h>
#include <string.h>

/* Terms stay below this, so that the sum of two products fits a long long. */
static const long long LARGEST_TERM = 2000000000;

static long long common_divisor(long long first, long long second)
{
    while (second != 0) {
        long long remainder = first % second;
        first = second;
        second = remainder;
    }
    return llabs(first);
}

Fraction fraction_error(const char *message)
{
    return (Fraction){0, 1, message};
}

Fraction fraction_make(long long numerator, long long denominator)
{
    if (denominator == 0) {
        return fraction_error("division by zero");
    }
    long long divisor = common_divisor(numerator, denominator);
    if (denominator < 0) {
        divisor = -divisor;
    }
    Fraction result = {numerator / divisor, denominator / divisor, NULL};
    if (llabs(result.numerator) > LARGEST_TERM || result.denominator > LARGEST_TERM) {
        return fraction_error("overflow");
    }
    return result;
}

static Fraction add(Fraction left, Fraction right)
{
    long long numerator = left.numerator * right.denominator + right.numerator * left.denominator;
    return fraction_make(numerator, left.denominator * right.denominator);
}

static Fraction multiply(Fraction left, Fraction right)
{
    return fraction_make(left.numerator * right.numerator, left.denominator * right.denominator);
}

static Fraction power(Fraction base, Fraction exponent)
{
    if (exponent.denominator != 1 || llabs(exponent.numerator) > 64) {
        return fraction_error("bad exponent");
    }
    Fraction result = fraction_make(1, 1);
    for (long long i = llabs(exponent.numerator); i > 0 && !result.error; i--) {
        result = multiply(result, base);
    }
    if (exponent.numerator < 0 && !result.error) {
#ifdef FAULT_POWER
        result = fraction_make(1, result.numerator); /* fault: power */
#else
        result = fraction_make(result.denominator, result.numerator);
#endif
    }
    return result;
}

Fraction fraction_apply(char operation, Fraction left, Fraction right)
{
    if (left.error || right.error) {
        return left.error ? left : right;
    }
    switch (operation) {
    case '+':
        return add(left, right);
    case '-':
        right.numerator = -right.numerator;
        return add(left, right);
    case '*':
        return multiply(left, right);
    case '/':
        right = fraction_make(right.denominator, right.numerator);
        return right.error ? right : multiply(left, right);
    default:
        return power(left, right);
    }
}

Fraction fraction_call(const char *function, Fraction value)
{
    if (value.error) {
        return value;
    }
    long long whole = value.numerator / value.denominator;
    long long remainder = value.numerator % value.denominator;
    if (strcmp(function, "abs") == 0) {
        return fraction_make(llabs(value.numerator), value.denominator);
    }
    if (strcmp(function, "floor") == 0) {
        return fraction_make(whole - (remainder < 0), 1);
    }
    if (strcmp(function, "ceil") == 0) {
        return fraction_make(whole + (remainder > 0), 1);
    }
    return fraction_error("unknown function");
}
