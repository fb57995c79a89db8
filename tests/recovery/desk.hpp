// A host with a few rules, a script of inputs for it, and what an engine that never stops makes of them.
#pragma once

#include <doctest/doctest.h>
#include <unistd.h>

#include <boost/describe.hpp>
#include <filesystem>
#include <functional>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>
#include <vigil/durable.hpp>

#include "fake_disk.hpp"

namespace recovery {

using namespace vigil;
using namespace std::chrono_literals;

struct Order {
    timestamp time;
    int id = 0;
    int qty = 0;
};
struct Ack {
    timestamp time;
    int id = 0;
};
struct Limit {
    int most = 0;
};
struct Breach {
    timestamp time;
    int id = 0;
};
BOOST_DESCRIBE_STRUCT(Order, (), (time, id, qty))
BOOST_DESCRIBE_STRUCT(Ack, (), (time, id))
BOOST_DESCRIBE_STRUCT(Limit, (), (most))
BOOST_DESCRIBE_STRUCT(Breach, (), (time, id))

inline constexpr auto order = event<Order, "order">;
inline constexpr auto ack = event<Ack, "ack">;
inline constexpr auto breach = event<Breach, "breach">;
inline constexpr auto id = field<&Order::id, &Ack::id, &Breach::id>;
inline constexpr auto qty = field<&Order::qty>;
inline constexpr auto limits = view(event<Limit, "limit">).latest();

using safe_engine = durable::engine<Order, Ack, Limit>;
using any_detector = durable::any_engine<Order, Ack, Limit, Breach>;

// The one callback of every rule here, so that each has a single type.
struct listener {
    std::vector<durable::outlet> outlets;
    durable::folder* home = nullptr;
    durable::match_ids ids;  // where there is no folder

    std::vector<std::string> heard;  // outside a replay
    std::vector<std::string> heard_again;
    int total = 0;

    auto callback() {
        return [this](const auto& m) {
            for (const durable::outlet& each : outlets) each(m);
            const std::string line = durable::match_json(m, home != nullptr ? home->id_of(m) : ids.next(m));
            (home != nullptr && home->replaying() ? heard_again : heard).push_back(line);
            if (++total % 7 == 0) throw std::runtime_error{"every seventh"};
        };
    }
};

inline auto unacked(listener& ear, std::chrono::seconds patience = 5s, const std::string& name = "unacked") {
    return rule(name, sequence(order, not_within(patience, ack))).per(id).then(ear.callback());
}

inline auto large(listener& ear, int margin = 0) {
    return rule("large", order.where(order[qty] > limits[field<&Limit::most>] + margin))
        .global()
        .emit([](const auto& m) { return Breach{m.time(), m[order].id}; })
        .then(ear.callback());
}

inline auto repeated(listener& ear, const std::string& name = "repeated") {
    return rule(name, count_in_window(2, 1h, breach)).per(id).skip_past_match().then(ear.callback());
}

inline any_detector all_rules(listener& ear) { return any_detector{unacked(ear), large(ear), repeated(ear)}; }

using message = std::variant<Order, Ack>;

struct input {
    enum class kind { push, stamped, range, load, advance, end_instances, by_hand } what;
    std::vector<message> events;
    timestamp time;
    int most;
};

// Some inputs are late, and some are exactly alike.
inline std::vector<input> script_of(std::uint64_t seed, std::size_t size) {
    std::mt19937_64 random{seed};
    const auto roll = [&](unsigned sides) { return static_cast<int>(random() % sides); };
    timestamp now{1000s};
    const auto next_event = [&]() -> message {
        now += roll(2) * 1s;
        const timestamp time = roll(20) == 0 ? now - 3s : now;
        return roll(3) != 0 ? message{Order{time, roll(4), roll(3)}} : Ack{time, roll(4)};
    };

    using enum input::kind;
    std::vector<input> script{{load, {}, now, 1}};
    while (script.size() < size) {
        const int choice = roll(40);
        input& next = script.emplace_back(input{choice < 7 ? static_cast<input::kind>(choice) : push, {}, {}, roll(3)});
        for (int count = next.what == range ? 3 : 1; count > 0; --count) next.events.push_back(next_event());
        next.time = now += next.what == by_hand || next.what == advance ? 2s : 0s;
    }
    return script;
}

// `source` is nothing for a plain engine. The errors of late events and of callbacks are expected.
void give(const input& next, auto& target, auto& detector, const auto&... source) {
    try {
        switch (next.what) {
            case input::kind::push:
                return target.push(next.events.front(), source...);
            case input::kind::stamped:
                return target.push(next.events.front(), next.time, source...);
            case input::kind::range:
                return target.push(next.events, source...);
            case input::kind::load:
                return target.load(Limit{next.most}, source...);
            case input::kind::advance:
                return target.advance_to(next.time, source...);
            case input::kind::end_instances:
                return target.end_instances(source...);
            case input::kind::by_hand:
                detail::quietly([&] { detector.push(next.events.front(), next.time); });
                return (target.skip_to(source), ...);
        }
    } catch (const error& thrown) {
        if (thrown.kind() == error_kind::storage) throw;
    }
}

struct unbroken_run {
    std::vector<std::string> matches;
    std::vector<std::size_t> matches_before{0};  // each input, and the end

    explicit unbroken_run(const std::vector<input>& script) {
        listener ear;
        any_detector detector = all_rules(ear);
        for (const input& each : script) {
            give(each, detector, detector);
            matches_before.push_back(ear.heard.size());
        }
        matches = std::move(ear.heard);
    }

    std::string lines_before(std::size_t position) const {
        std::string lines;
        for (std::size_t each = 0; each < matches_before.at(position); ++each) lines.append(matches[each]) += '\n';
        return lines;
    }
};

// An output of the host's own, which is durable at once.
class list_output final : public durable::output {
public:
    explicit list_output(std::vector<std::string>& list) : list_(list) {}

    std::uint64_t resume(const durable::checkpoint&) override { return list_.size(); }
    void write(std::span<const durable::match_record> matches) override {
        for (const durable::match_record& each : matches) {
            if (each.number != list_.size() + 1) throw std::logic_error{"a match is out of turn"};
            list_.emplace_back(each.json);
        }
    }

private:
    std::vector<std::string>& list_;
};

// One life of a process. With options in which only the host commits, destroying it is a crash.
struct host {
    durable::folder home;
    listener ear;
    any_detector detector;
    std::optional<safe_engine> safe;

    host(const std::filesystem::path& path, const durable::folder_options& options) : home(path, options) {
        ear.home = &home;
        ear.outlets.push_back(home.add_output("file", durable::jsonl_file(path / "alerts.jsonl", *options.files)));
    }

    safe_engine& start(any_detector rules) {
        detector = std::move(rules);
        return safe.emplace(home, detector, durable::named("total", ear.total));
    }
    safe_engine& start() { return start(all_rules(ear)); }

    // From wherever the source must resume.
    void run(const std::vector<input>& script, std::size_t end) {
        for (std::size_t next = safe->acknowledged().number; next < end; ++next)
            give(script[next], *safe, detector, durable::resume_at{next + 1});
        safe->commit();
    }
};

inline doctest::String error_of(const std::function<void()>& job) {
    try {
        job();
    } catch (const std::exception& thrown) {
        return thrown.what();
    }
    return "no error";
}

inline doctest::Contains has(const char* words) { return doctest::Contains{words}; }

// Hosts on a fake disk, one after another.
struct site {
    fake_disk disk;
    std::vector<std::string> notices;
    durable::folder_options options{
        .commit_every = std::nullopt,
        .restore = {.notify = [this](const std::string& notice) { notices.push_back(notice); }},
        .files = &disk};
    std::optional<host> process;

    host& reboot() {
        process.reset();
        disk.restart();
        disk.cut_power();
        return process.emplace("/state", options);
    }

    // Otherwise a power cut may bring back files that were removed.
    void settle() { disk.sync_folder("/state"); }

    std::string alerts() const { return disk.bytes_of("/state/alerts.jsonl"); }
};

struct real_site {
    std::filesystem::path root = std::filesystem::temp_directory_path() / fmt::format("vigil-recovery-{}", ::getpid());
    std::filesystem::path path = root / "deep" / "state";

    real_site() = default;
    real_site(const real_site&) = delete;
    ~real_site() { std::filesystem::remove_all(root); }

    static std::string text_of(const std::filesystem::path& file) {
        return durable::file_system::real().read(file, 0, durable::file_system::all);
    }
};

}  // namespace recovery
