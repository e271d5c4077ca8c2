// Code that ends up in both a program and a shared library.
#pragma once

#include <stdexcept>
#include <vector>

namespace shapes
{

template <typename Value> Value larger(Value left, Value right)
{
    if (left < right) {
        return right;
    }
    return left;
}

inline int twice(int value)
{
    return value > 3 && value < 100 ? 2 * value : value + value;
}

template <typename Value> class Stack
{
    std::vector<Value> values;

  public:
    void push(const Value &value)
    {
        values.push_back(value);
    }
    Value pop()
    {
        if (values.empty()) {
            throw std::out_of_range("empty");
        }
        Value top = values.back();
        values.pop_back();
        return top;
    }
};

} // namespace shapes
