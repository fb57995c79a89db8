// The end of an agent as callbacks see it. It reads like a match, so what prints or collects those takes it too.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include <vigil/rule/format.hpp>

namespace vigil {

// Why an agent ended without a result.
enum class agent_cause : std::uint8_t {
    gave_up,    // a step returned fail(error)
    timed_out,  // a wait did, in a state with no otherwise step
    forbidden,  // the pattern that it waited for failed so, in such a state
    deadline,
    error,  // it could not go on; the error handler is told why
};

constexpr std::string_view to_string(agent_cause why) {
    constexpr std::string_view names[] = {"gave up", "timed out", "forbidden", "deadline", "error"};
    return names[static_cast<std::size_t>(why)];
}

// Why a reply or a waypoint's event was not taken.
enum class stray : std::uint8_t {
    no_agent,     // it has ended, or was never started
    not_awaited,  // it is late, doubled or early, or was meant for an earlier agent with this id
};

namespace detail::agents {

constexpr agent_cause as_agent_cause(cause why) {
    return why == cause::timed_out   ? agent_cause::timed_out
           : why == cause::forbidden ? agent_cause::forbidden
                                     : agent_cause::error;
}

template <class Id, class Data>
class ending {
public:
    ending(std::string_view its_kind, timestamp when, const Id& its_id, const Data& its_data,
           std::string_view its_state)
        : kind_(its_kind), time_(when), id_(its_id), data_(its_data), state_(its_state) {}

    std::string_view rule_name() const { return kind_; }
    timestamp time() const { return time_; }
    const Id& key() const { return id_; }
    const Data& data() const { return data_; }
    std::string_view state() const { return state_; }

protected:
    template <class T>
    static void show(auto& visit, std::string_view name, const T* value) {
        visit(name, std::span<const T>{value, value != nullptr ? 1U : 0U}, false);
    }

private:
    std::string_view kind_;
    timestamp time_;
    const Id& id_;
    const Data& data_;
    std::string_view state_;
};

template <class Id, class Data, class Result>
class finished : public ending<Id, Data> {
public:
    finished(const ending<Id, Data>& end, const Result& given) : ending<Id, Data>(end), result_(given) {}

    const Result& result() const { return result_; }

    void for_each_step(auto&& visit) const {
        this->show(visit, "data", &this->data());
        if constexpr (!std::is_same_v<Result, std::monostate>) this->show(visit, "result", &result_);
    }

private:
    const Result& result_;
};

template <class Id, class Data, class Error>
class failed : public ending<Id, Data> {
public:
    failed(const ending<Id, Data>& end, agent_cause why, const Error* given)
        : ending<Id, Data>(end), why_(why), error_(given) {}

    agent_cause cause() const { return why_; }

    // Null unless it gave up.
    const Error* error() const { return error_; }

    void for_each_step(auto&& visit) const {
        const std::string_view last_state = this->state();
        this->show(visit, "data", &this->data());
        this->show(visit, "state", &last_state);
        this->show(visit, "error", error_);
    }

private:
    agent_cause why_;
    const Error* error_;
};

}  // namespace detail::agents
}  // namespace vigil

template <class Id, class Data, class Result>
struct fmt::formatter<vigil::detail::agents::finished<Id, Data, Result>> : vigil::detail::match_formatter {};

template <class Id, class Data, class Error>
struct fmt::formatter<vigil::detail::agents::failed<Id, Data, Error>> : vigil::detail::match_formatter {};

template <>
struct fmt::formatter<vigil::agent_cause> : fmt::formatter<std::string_view> {
    auto format(vigil::agent_cause why, fmt::format_context& context) const {
        return fmt::formatter<std::string_view>::format(to_string(why), context);
    }
};
