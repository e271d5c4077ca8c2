#include "calc.h"

#include <stdio.h>
#include <stdlib.h>

/* Halves round away from zero. */
static void format_decimal(Fraction value, int places, char result[RESULT_SIZE])
{
    long long scale = 1;
    for (int i = 0; i < places; i++) {
        scale *= 10;
    }
    long long units = llabs(value.numerator) * scale / value.denominator;
    long long remainder = llabs(value.numerator) * scale % value.denominator;
#ifdef FAULT_ROUNDING
    if (2 * remainder > value.denominator) { /* fault: rounding */
#else
    if (2 * remainder >= value.denominator) {
#endif
        units++;
    }
    const char *sign = value.numerator < 0 && units != 0 ? "-" : "";
    if (places == 0) {
        (void)snprintf(result, RESULT_SIZE, "%s%lld", sign, units);
    } else {
        (void)snprintf(result, RESULT_SIZE, "%s%lld.%0*lld", sign, units / scale, places,
                       units % scale);
    }
}

void format_value(Fraction value, int places, char result[RESULT_SIZE])
{
    if (value.error) {
        (void)snprintf(result, RESULT_SIZE, "%s", value.error);
    } else if (places >= 0) {
        format_decimal(value, places, result);
    } else if (value.denominator == 1) {
        (void)snprintf(result, RESULT_SIZE, "%lld", value.numerator);
    } else {
        (void)snprintf(result, RESULT_SIZE, "%lld/%lld", value.numerator, value.denominator);
    }
}
