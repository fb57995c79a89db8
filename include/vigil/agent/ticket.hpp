// How a service answers later: it keeps a ticket, and makes the reply, which is an event, from that.
#pragma once

#include <boost/describe/class.hpp>
#include <cstdint>
#include <string>
#include <utility>
#include <vigil/agent/next.hpp>
#include <vigil/core/time.hpp>

namespace vigil {

template <class Id, class Value>
struct reply {
    timestamp time;
    Id agent;
    std::uint32_t kind;
    std::int64_t request;
    Value value;

    BOOST_DESCRIBE_CLASS(reply, (), (time, agent, kind, request, value), (), ())
};

// Plain data, and the same on every run over the same events.
template <class Id, class Value>
struct ticket {
    Id agent;
    std::uint32_t kind;    // a checksum of its name, since several kinds may use one service
    std::int64_t request;  // never the same for two requests of a kind

    [[nodiscard]] reply<Id, Value> answer(Value value, timestamp time) const {
        return {time, agent, kind, request, std::move(value)};
    }

    BOOST_DESCRIBE_CLASS(ticket, (), (agent, kind, request), (), ())
};

// What a journal calls a reply. `Format` is record::format_for.
template <template <class> class Format, class Id, class Value>
std::string recorded_name(Format<reply<Id, Value>>) {
    if constexpr (requires { recorded_name(Format<Value>{}); }) {
        return "reply:" + std::string{recorded_name(Format<Value>{})};
    } else {
        constexpr std::string_view name = detail::agents::short_name<Value>();
        static_assert(detail::for_type < Value, !std::is_arithmetic_v<Value> && !name.ends_with('>') >,
                      "a reply is recorded under the name of its value's type, which compilers must agree on: wrap the "
                      "value in a struct.");
        return "reply:" + std::string{name};
    }
}

}  // namespace vigil
