#include "calc.h"

#include <stdio.h>

int main(int count, char **arguments)
{
    if (count != 2) {
        (void)fprintf(stderr, "usage: calc EXPRESSION\n");
        return 2;
    }
    char result[RESULT_SIZE];
    bool valid = calculate(arguments[1], result);
    puts(result);
    return valid ? 0 : 1;
}
