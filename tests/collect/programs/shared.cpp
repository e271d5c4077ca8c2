// A shared library that instantiates the same templates again, from two threads.
#include "templates.hpp"

#include <thread>

int count_shared(int limit)
{
    double largest = 0;
    std::thread worker([&] {
        for (int i = 0; i < limit; i++) {
            largest = shapes::larger(largest, 1.5 * shapes::twice(i));
        }
    });
    worker.join();
    return static_cast<int>(largest);
}
