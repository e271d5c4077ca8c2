/* check EXPRESSION EXPECTED: fails unless the calculator gives the expected text. */
#include "../src/calc.h"

#include <stdio.h>
#include <string.h>

int main(int count, char **arguments)
{
    if (count != 3) {
        return 2;
    }
    char result[RESULT_SIZE];
    calculate(arguments[1], result);
    printf("%s gave %s, expected %s\n", arguments[1], result, arguments[2]);
    return strcmp(result, arguments[2]) != 0;
}
