// The result of an expectation, in a form that doctest, Catch2 and GoogleTest all print. None of them is included.
#pragma once

#include <ostream>
#include <string>
#include <utility>

namespace vigil::testing {
namespace detail {

template <class Result>
concept googletest_result = requires(Result result) {
    result.failure_message();
    result << std::string{};
};

}  // namespace detail

class [[nodiscard]] verdict {
public:
    verdict(bool passed, std::string message) : passed_{passed}, message_{std::move(message)} {}

    explicit operator bool() const { return passed_; }
    [[nodiscard]] const std::string& message() const { return message_; }

    // doctest and Catch2 stream the value that failed.
    friend std::ostream& operator<<(std::ostream& out, const verdict& self) { return out << self.message_; }

    // EXPECT_TRUE does not, but it keeps the message of whatever converts to its AssertionResult.
    template <detail::googletest_result Result>
    operator Result() const {
        return Result{passed_} << message_;
    }

private:
    bool passed_;
    std::string message_;
};

}  // namespace vigil::testing
