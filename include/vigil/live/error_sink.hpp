// Errors wait here until the work in hand is done, so that one bad event costs no other.
#pragma once

#include <vigil/core/inline.hpp>
#include <vigil/live/metrics.hpp>

#include <exception>
#include <functional>
#include <utility>

namespace vigil::live::detail {

class error_sink {
public:
    explicit error_sink(counter& total) : total_(&total) {}

    void set_handler(std::function<void(const std::exception&)> handler) { handler_ = std::move(handler); }

    // Returns whether `action` ended without throwing.
    VIGIL_INLINE bool guard(const auto& action) {
        try {
            action();
            return true;
        } catch (...) {
            add(std::current_exception());
            return false;
        }
    }

    [[gnu::cold]] void add(std::exception_ptr problem);

    // The first error since the last call that no handler took.
    void raise_any() {
        if (unhandled_) [[unlikely]]
            std::rethrow_exception(std::exchange(unhandled_, {}));
    }

private:
    counter* total_;
    std::function<void(const std::exception&)> handler_;
    std::exception_ptr unhandled_;
};

}  // namespace vigil::live::detail
