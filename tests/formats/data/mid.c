/* The middle of three numbers, with a bug. Exits with 1 unless it is the fourth argument. */
#include <stdlib.h>

static long mid(long x, long y, long z)
{
    long m = z;
    if (y < z) {
        if (x < y) {
            m = y;
        } else if (x < z) {
            m = +y; /* BUG: should be x */
        }
    } else if (x > y) {
        m = y;
    } else if (x > z) {
        m = x;
    }
    return m;
}

int main(int count, char **arguments)
{
    long numbers[4] = {0};
    for (int i = 1; i < count && i <= 4; i++) {
        numbers[i - 1] = strtol(arguments[i], NULL, 10);
    }
    return mid(numbers[0], numbers[1], numbers[2]) != numbers[3];
}
