// The errors of one call to the engine, kept until that call has done all its work.
#pragma once

#include <exception>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>
#include <vigil/core/error.hpp>

namespace vigil::detail {

class fault_log {
public:
    bool needs_raising() const { return count_ != 0 || handler_threw_; }
    void set_handler(std::function<void(const error&)> handler) { handler_ = std::move(handler); }

    [[gnu::cold, gnu::noinline]] void add(error_kind kind, std::string_view rule, const std::string& problem,
                                          std::exception_ptr thrown = {}) {
        add({kind, rule, problem, std::move(thrown)});
    }

    // One that stands for several is taken apart, so that others() is never nested.
    [[gnu::cold]] void add(error&& problem) {
        ++count_;
        if (problem.others_.empty()) return keep(std::move(problem));
        count_ += problem.more_;
        keep(problem.first());
        for (error& each : problem.others_) keep(std::move(each));
    }

    [[gnu::cold, gnu::noinline]] void add_current_exception(error_kind kind, std::string_view rule,
                                                            std::string_view where) {
        const char* const culprit = kind == error_kind::callback_threw ? "a callback" : "a condition or field";
        add(kind, rule, fmt::format("{}{} threw: {}", where, culprit, current_exception_text()),
            std::current_exception());
    }

    // For an exception that is not an `error`, as a handler may throw. The first is raised ahead of the errors.
    void hold_current_exception() {
        if (!handler_threw_) handler_threw_ = std::current_exception();
    }

    void discard() {
        count_ = 0;
        errors_.clear();
    }

    // Gives the errors so far to the host's handler, if it has one. What the handler throws waits for raise_any().
    [[gnu::noinline]] void hand_over() {
        if (!handler_ || count_ == 0) return;
        count_ = 0;
        for (const error& problem : std::exchange(errors_, {}))
            attempt_to([&] { handler_(problem); }, [&] { hold_current_exception(); });
    }

    [[gnu::noinline]] void raise_any() {
        if (handler_threw_) std::rethrow_exception(std::exchange(handler_threw_, {}));
        if (count_ == 0) return;
        std::vector<error> errors = std::exchange(errors_, {});
        const std::size_t count = std::exchange(count_, 0);
        if (errors.size() == 1) raise(errors.front());
        raise(error{errors.front(), {errors.begin() + 1, errors.end()}, count});
    }

private:
    static constexpr std::size_t most_in_one_exception = 100;

    void keep(error&& problem) {
        if (handler_ || errors_.size() < most_in_one_exception) errors_.push_back(std::move(problem));
    }

    std::size_t count_ = 0;
    std::vector<error> errors_;
    std::function<void(const error&)> handler_;
    std::exception_ptr handler_threw_;
};

}  // namespace vigil::detail
