// An event or a match as a value of one type, which owns its events. Notices and the history's entries are made of it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>
#include <vigil/condition/reads.hpp>
#include <vigil/core/print.hpp>
#include <vigil/subscription/any_event.hpp>
#include <vigil/subscription/filter.hpp>
#include <vigil/subscription/match_facts.hpp>

namespace vigil {
namespace detail::pubsub {

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse_type(std::string_view type) {
    refuse(fmt::format("this is not an event of type {}: ask get_if first", type));
}

struct describing_formatter : fmt::formatter<std::string_view> {
    auto format(const auto& described, fmt::format_context& context) const {
        return fmt::formatter<std::string_view>::format(described.describe(), context);
    }
};

template <class... Events>
struct occurrence_data {
    static_assert((for_type<Events, reflected<Events>> && ...),
                  "filters and the history need the names of an event's members: use BOOST_DESCRIBE_STRUCT or "
                  "BOOST_HANA_ADAPT_STRUCT.");

    using any_event = pubsub::any_event<Events...>;

    struct bound_event {
        std::size_t step;
        any_event event;
    };

    struct match_body {
        match_facts facts{};
        std::vector<std::string> steps{};
        std::vector<bound_event> events{};  // by step, and then oldest first
    };

    timestamp time{};
    any_event event{};
    boxed<match_body> match{};

    void persist(auto& archive, const auto& listed) {
        bool is_match = match != nullptr;
        archive(time, is_match);
        if (!is_match) return event.persist(archive, listed);
        if (archive.restoring()) match = boxed{match_body{}};
        archive(match->facts.rule, match->facts.key, match->facts.instance, match->steps);
        const std::size_t count = archive.count(match->events.size());
        for (std::size_t i = 0; i < count; ++i) {
            bound_event& each = archive.restoring() ? match->events.emplace_back() : match->events[i];
            archive(each.step);
            archive.require(each.step < match->steps.size(), "a step of the match");
            each.event.persist(archive, listed);
        }
    }
};

}  // namespace detail::pubsub

template <class... Events>
class occurrence {
public:
    using data = detail::pubsub::occurrence_data<Events...>;

    occurrence() = default;

    // The engine's time when it happened.
    timestamp time() const { return data_.time; }

    bool is_event() const { return data_.event.has_value(); }
    bool is_match() const { return data_.match != nullptr; }

    // The event, if it is a T or of a type derived from T.
    template <class T>
    const T* get_if() const {
        return data_.event.template get_if<T>();
    }

    // Throws `error` if it is anything else.
    template <class T>
    const T& get() const {
        const T* const event = get_if<T>();
        if (event == nullptr) [[unlikely]]
            detail::pubsub::refuse_type(detail::type_name<T>());
        return *event;
    }

    // These three are empty unless it is a match. The key is printed as fmt would print it in a match.
    std::string_view rule_name() const { return is_match() ? data_.match->facts.rule : std::string_view{}; }
    std::string_view key() const { return is_match() ? data_.match->facts.key : std::string_view{}; }
    std::string_view instance() const { return is_match() ? data_.match->facts.instance : std::string_view{}; }

    // The latest event that the match bound to this step, or null.
    template <detail::named Step>
    const typename Step::name::event* operator[](const Step&) const {
        const typename Step::name::event* latest = nullptr;
        for_each_bound([&](std::string_view step, const auto& event) {
            if (step == Step::name::text.view()) latest = event.template get_if<typename Step::name::event>();
        });
        return latest;
    }

    // Calls visit(step, event) for each event of a match, or visit("", event) for a lone one.
    void for_each_event(auto&& visit) const {
        const auto unpack = [&](std::string_view step, const typename data::any_event& any) {
            any.visit([&](const auto& event) { visit(step, event); });
        };
        unpack({}, data_.event);
        for_each_bound(unpack);
    }

    std::string describe() const {
        std::string out{rule_name()};
        if (!is_match())
            for_each_event([&]<class Event>(auto, const Event&) { out = detail::pubsub::schema_of<Event>().names[0]; });
        (out += " at ") += detail::iso_time(time());
        if (!instance().empty()) (out += " in ") += instance();
        if (!key().empty()) (out += " for ") += key();
        const char* separator = ": ";
        for_each_event([&](std::string_view step, const auto& event) {
            ((out += std::exchange(separator, " ")) += step) += step.empty() ? "" : "=";
            detail::print_value(out, event);
        });
        return out;
    }

protected:
    template <class Event>
    VIGIL_INLINE occurrence(timestamp time, Event&& event) : data_{time, {std::in_place, std::forward<Event>(event)}} {}

    data& contents() { return data_; }

private:
    void for_each_bound(const auto& visit) const {
        if (!is_match()) return;
        for (const auto& each : data_.match->events) visit(data_.match->steps[each.step], each.event);
    }

    data data_;
};

}  // namespace vigil
