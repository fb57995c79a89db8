// A report stands for one or more of a key's matches. These settings say when it is made.
#pragma once

#include <cstdint>
#include <vigil/condition/match.hpp>
#include <vigil/rule/actions.hpp>

namespace vigil::detail {

template <class Span>
struct cooldown_action : action_base {
    Span cooldown;

    std::string describe() const { return fmt::format(".cooldown({})", cooldown.describe()); }
};

struct report_count : action_base {
    std::uint64_t matches;

    std::string describe() const { return fmt::format(".report_every({})", matches); }
};

template <class Span>
struct report_delay : action_base {
    Span delay;

    std::string describe() const { return fmt::format(".report_every({})", delay.describe()); }
};

struct report_quota : action_base {
    std::uint64_t reports;

    std::string describe() const { return fmt::format(".report_at_most({})", reports); }
};

struct final_report : action_base {
    static std::string describe() { return ".report_at_end()"; }
};

// It binds no event itself. Its time() is when it is made, and it reads the views as they are then.
template <class Host, class Match>
class report : public bare_match<Host> {
public:
    report(const Host& host, std::uint64_t count, Match first, Match last, bool is_final)
        : bare_match<Host>({}, host), count_(count), first_(first), last_(last), final_(is_final) {}

    std::uint64_t count() const { return count_; }
    const Match& first() const { return first_; }
    const Match& last() const { return last_; }

    // Whether it is made because the instance is ending.
    bool is_final() const { return final_; }

private:
    std::uint64_t count_;
    Match first_;
    Match last_;
    bool final_;
};

template <class Function>
struct report_action : action_base {
    static constexpr bool hears_reports = true;

    callback<Function> function;

    template <class Report>
    void on_report(const Report& made, engine_core& core) {
        static_assert(takes<Function, Report>,
                      "report needs a callable that takes the report: write [](const auto& r) { ... }.");
        function.call(core, made);
    }
};

}  // namespace vigil::detail
