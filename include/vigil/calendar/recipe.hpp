// What periods, schedules and business time have in common: a function of the time, which copies share, and its name.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vigil/core/time.hpp>

namespace vigil::calendar::detail {

// How a value was built. Two that were built alike are equal, which lets rules share a view.
struct wording {
    std::string text;
    std::uint64_t details = 0;  // a hash of what is too long for the text, such as a list of holidays
    std::size_t terms = 0;

    wording(std::string words) : text{std::move(words)} {}
    wording(const char* words) : text{words} {}

    bool operator==(const wording&) const = default;
};

wording operator+(wording first, const wording& second);

// Counts one more term, and throws if that makes too many.
wording as_term(wording name);

template <class Answer>
class recipe {
public:
    recipe(wording name, std::function<Answer(timestamp)> work)
        : shared_{std::make_shared<const parts>(parts{as_term(std::move(name)), std::move(work)})} {}

    // There is no move, and so no empty value.
    recipe(const recipe&) = default;
    recipe& operator=(const recipe&) = default;

    [[nodiscard]] std::string describe() const { return shared_->name.text; }

    // A rule asks this each time that it reads a view, mostly of copies.
    friend bool operator==(const recipe& a, const recipe& b) {
        return a.shared_ == b.shared_ || a.shared_->name == b.shared_->name;
    }
    friend const wording& wording_of(const recipe& value) { return value.shared_->name; }

protected:
    Answer work_out(timestamp time) const { return shared_->work(time); }

private:
    struct parts {
        wording name;
        std::function<Answer(timestamp)> work;
    };

    std::shared_ptr<const parts> shared_;
};

}  // namespace vigil::calendar::detail
