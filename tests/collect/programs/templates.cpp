// Templates, lambdas, exceptions and one-line loops, for comparing line counts with gcov's.
#include "templates.hpp"

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

int count_shared(int limit);

int main(int count, char **arguments)
{
    const int limit = count > 1 ? std::atoi(arguments[1]) : 0;
    shapes::Stack<int> numbers;
    shapes::Stack<std::string> words;
    // clang-format off
    for (int i = 0; i < limit; i++) for (int j = 0; j < i; j++) if (j % 2) numbers.push(j);
    // clang-format on
    std::vector<int> values = {3, limit, 1};
    std::sort(values.begin(), values.end(), [](int left, int right) { return left > right; });
    words.push(shapes::larger<std::string>("a", count > 1 ? arguments[1] : "b"));
    int total = shapes::larger(limit, 2) + shapes::twice(limit) + count_shared(limit);
    try {
        for (int i = 0; i < 3; i++) {
            total += numbers.pop();
        }
    } catch (const std::out_of_range &) {
        total = -total;
    }
    return words.pop().empty() || total == 12345;
}
