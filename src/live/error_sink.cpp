#include <vigil/live/error_sink.hpp>

#include <vigil/core/error.hpp>

namespace vigil::live::detail {
namespace {

void hand_over(const std::exception_ptr& problem, const std::function<void(const std::exception&)>& handler) {
    try {
        std::rethrow_exception(problem);
    } catch (const std::exception& thrown) {
        handler(thrown);
    } catch (...) {
        handler(error{
            error_kind::callback_threw, {}, "a callback threw " + vigil::detail::current_exception_text(), problem});
    }
}

}  // namespace

void error_sink::add(std::exception_ptr problem) {
    total_->add();
    if (handler_) {
        try {
            return hand_over(problem, handler_);
        } catch (...) {
            problem = std::current_exception();
        }
    }
    if (!unhandled_) unhandled_ = std::move(problem);
}

}  // namespace vigil::live::detail
