// One machine for most tests of agents. What it does is chosen at run time, since each kind is slow to compile.
#pragma once

#include <boost/describe.hpp>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>
#include <vigil/agents.hpp>

#include "engine/described.hpp"

namespace desk {

using namespace vigil;
using namespace std::chrono_literals;

enum class Plan : std::uint8_t { call, approve, approve_briefly, loop, poll, give_up, throw_on_enter, throw_on_resume };

struct Job {
    timestamp time{};
    int id = 0;
    Plan plan = Plan::call;
    int patience = 100;  // seconds
};
struct Approval {
    timestamp time{};
    int id = 0;
    int v = 0;
};
struct Answer {
    int v = 0;
};
BOOST_DESCRIBE_STRUCT(Job, (), (time, id, plan, patience))
BOOST_DESCRIBE_STRUCT(Approval, (), (time, id, v))
BOOST_DESCRIBE_STRUCT(Answer, (), (v))

struct Quick {
    int v;
};
struct Slow {
    int v;
};
struct Undo {};

using Ticket = ticket<int, Answer>;
using Reply = reply<int, Answer>;

struct Deciding {};
struct Calling {};
struct Approving {
    std::chrono::seconds patience;
};
struct Undoing {};

struct Machine {
    using next = states<Deciding, Calling, Approving, Undoing>::ending_in<std::string>;

    std::chrono::seconds call_time = 10s;

    static next enter(Job& job, Deciding) {
        switch (job.plan) {
            case Plan::approve:
            case Plan::throw_on_resume:
                return go_to(Approving{std::chrono::seconds::max()});
            case Plan::approve_briefly:
                return go_to(Approving{5s});
            case Plan::poll:
                return go_to(Approving{0s});
            case Plan::loop:
                return go_to(Deciding{});
            case Plan::give_up:
                return fail("no");
            case Plan::throw_on_enter:
                throw std::runtime_error{"bad step"};
            case Plan::call:
                break;
        }
        return go_to(Calling{});
    }

    auto enter(Job& job, Calling) const { return call(Quick{job.id}, Slow{1}, Slow{2}).within(call_time); }
    static next resume(Job&, Calling, std::optional<int> quick, std::optional<Answer> one, std::optional<Answer> two) {
        return finish(fmt::format("{}/{}/{}", quick.value_or(-1), one ? one->v : -1, two ? two->v : -1));
    }
    static next on_deadline(Job&, Calling) { return go_to(Undoing{}); }

    static auto enter(Job&, Approving state, timestamp now) {
        return wait_at<Approval>().within(state.patience).until(now + 1000s);
    }
    static next resume(Job& job, Approving, const Approval& approval) {
        if (job.plan == Plan::throw_on_resume) throw std::runtime_error{"bad step"};
        if (approval.v < 0) return go_to(Calling{});
        return finish(std::to_string(approval.v));
    }
    static next otherwise(Job& job, Approving state) {
        if (job.plan == Plan::poll) return go_to(state);
        return fail("unapproved");
    }

    static auto enter(Job&, Undoing) { return call(Undo{}, Slow{9}); }
    static next resume(Job&, Undoing, std::optional<std::monostate> sent, std::optional<Answer> answer) {
        return fail(sent && answer ? "undone" : "not undone");
    }
    static next on_deadline(Job&, Undoing) { return go_to(Undoing{}); }
};

inline constexpr auto job_id = field<&Job::id, &Approval::id>;

// The world of the machine: it notes each end and stray, and keeps the tickets.
struct World {
    support::journal log;
    std::vector<Ticket> tickets;
    std::function<void(const Ticket&)> on_ticket = [](const Ticket&) {};
    std::function<void(int)> on_end = [](int) {};
    std::function<int(int)> quick = [](int v) { return v; };
    std::function<void(int)> on_answer = [](int) {};

    auto kind(std::string name = "desk", std::chrono::seconds call_time = 10s) {
        return agent<Job>(std::move(name), Machine{call_time})
            .per(job_id)
            .deadline([](const Job& job) { return std::chrono::seconds{job.patience}; })
            .grace(20s)
            .service([this](Quick request) { return quick(request.v); })
            .service([this](Undo) { log.note("undo"); })
            .service([this](Slow, const Ticket& given) { on_ticket(tickets.emplace_back(given)); })
            .after_call([this](const Answer& answer) { on_answer(answer.v); })
            .then([this](const auto& end) { note_end(end.key(), end.result(), end.time()); })
            .otherwise([this](const auto& end, agent_cause why) {
                note_end(end.key(), end.error() ? *end.error() : fmt::format("{} in {}", why, end.state()), end.time());
            });
    }

    void note_end(int id, const std::string& how, timestamp time) {
        log.note(fmt::format("{}:{}@{}", id, how, support::seconds_of(time)));
        on_end(id);
    }
};

using Engine = any_engine<Job, Approval, Reply, support::A>;

// An engine with the kind in it, which notes the kind of each error.
struct Desk : World {
    Engine detector{kind()};
    decltype(std::declval<World>().kind())::handle agents = detector[kind()];
    std::vector<error> errors;

    Desk() {
        detector.on_error([this](const error& problem) { errors.push_back(problem); });
    }

    void answer(std::size_t ticket, int v, int seconds) {
        detector.push(tickets.at(ticket).answer({v}, support::at(seconds)));
    }

    bool had_only(error_kind wanted, std::string_view words) {
        const std::vector<error> all = std::exchange(errors, {});
        return all.size() == 1 && all[0].kind() == wanted && support::mentions(all[0], words);
    }
};

}  // namespace desk
