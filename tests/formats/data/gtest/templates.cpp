#include <gtest/gtest.h>

template <typename Number> Number twice(Number number)
{
    if (number < 0) {
        throw number;
    }
    return number > 100 ? number : 2 * number;
}

TEST(Twice, Small)
{
    EXPECT_EQ(twice(2) + twice(3) + twice(0.5), 11);
}

TEST(Twice, Large)
{
    try {
        EXPECT_EQ(twice(200), 400);
    } catch (int) {
        twice(1);
    }
}

TEST(Twice, Skipped)
{
    GTEST_SKIP();
}

TEST(Twice, DISABLED_Negative)
{
    twice(-1);
}
