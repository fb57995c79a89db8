// A name for a match that comes from what it holds, and so is the same in every run that finds it.
#pragma once

#include <vigil/core/event_time.hpp>
#include <vigil/core/key_table.hpp>
#include <vigil/record/checksum.hpp>
#include <vigil/record/journal/codec.hpp>
#include <vigil/record/journal/schema.hpp>
#include <vigil/record/matches.hpp>

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::durable {

struct match_id {
    timestamp time{};
    std::uint64_t digest = 0;

    // 32 hexadecimal digits.
    [[nodiscard]] std::string text() const;

    auto operator<=>(const match_id&) const = default;
};

namespace detail {

// Says which attempt a match came from, though not when or how it ended, which changed thresholds may move.
struct origin {
    std::uint64_t place = 0;    // its instance, its key and when it opened
    std::uint64_t opener = 0;   // the values of its first event
    std::uint64_t members = 0;  // of that event's type

    BOOST_DESCRIBE_CLASS(origin, (), (place, opener, members), (), ())
};

// Members at their defaults do not count, nor does their order, so an event keeps its digest when its type gains one.
template <class Event>
std::uint64_t digest_of(const Event& event, std::string& scratch) {
    static const Event blank{};
    std::uint64_t sum = 0;
    const auto add = [&]<auto Pointer>(vigil::detail::named_member<Pointer> member) {
        record::detail::byte_appender out{scratch};
        scratch.clear();
        record::detail::encode(out, vigil::detail::value_at(&(event.*Pointer)));
        const std::size_t size = scratch.size();
        record::detail::encode(out, vigil::detail::value_at(&(blank.*Pointer)));
        if (scratch.compare(0, size, scratch, size) == 0) return;
        scratch.resize(size);
        sum += record::detail::checksum(scratch.append(member.name));
    };
    std::apply([&](auto... member) { (add(member), ...); }, vigil::detail::members_of<Event>());
    return sum;
}

template <class Event>
std::uint64_t digest_of_members() {
    static const std::uint64_t digest =
        record::detail::checksum(record::detail::encode_schema(std::vector{record::detail::shape_of<Event>()}));
    return digest;
}

// It keeps its buffers from one match to the next.
class match_writer {
public:
    origin origin_of(const record::writable_match auto& match) {
        origin found;
        timestamp opened = match.time();
        // An agent shows its data where a rule shows events.
        if constexpr (!requires { match.data(); }) opened = note_opener(match, found).value_or(opened);
        json_.clear();
        record::detail::write_value(json_, opened.time_since_epoch());
        record::detail::write_value(json_, match.key());
        add_details(match);
        found.place = record::detail::checksum(json_.json());
        return found;
    }

    // It lasts until the next call.
    const std::string& json_of(const record::writable_match auto& match, match_id id) {
        json_.clear();
        json_.open('{');
        record::detail::write_member(json_, "id", id.text());
        add_details(match);
        if constexpr (requires { match.count(); }) record::detail::write_member(json_, "count", match.count());
        record::detail::write_members(json_, match);
        json_.close('}');
        return json_.json();
    }

private:
    // Returns when it came, if the match binds any event.
    std::optional<timestamp> note_opener(const auto& match, origin& found) {
        std::optional<timestamp> opened;
        match.for_each_step([&]<class Event>(std::string_view, std::span<const Event> events, bool) {
            if (events.empty()) return;
            timestamp time = match.time();
            if constexpr (vigil::detail::stamped<Event>) time = vigil::detail::time_of(events.front());
            if (opened && *opened <= time) return;
            opened = time;
            found.opener = digest_of(events.front(), scratch_);
            found.members = digest_of_members<Event>();
        });
        return opened;
    }

    void add_details(const auto& match) {
        if constexpr (requires { match.instance(); }) {
            if (!match.instance().empty()) record::detail::write_member(json_, "instance", match.instance());
        }
        if constexpr (requires { to_string(match.cause()); })
            record::detail::write_member(json_, "cause", to_string(match.cause()));
    }

    record::detail::json_text json_;
    std::string scratch_;
};

}  // namespace detail

// Gives matches their ids. Those that are alike in every way are told apart by counting, so ask once for each.
class match_ids {
public:
    [[nodiscard]] match_id next(const record::writable_match auto& match) {
        return next(match.rule_name(), match.time(), writer_.origin_of(match));
    }
    [[nodiscard]] match_id next(std::string_view rule, timestamp time, const detail::origin& from);

    // No match with an earlier time will come.
    void forget_before(timestamp now);

    // The counts, to be kept with a snapshot.
    [[nodiscard]] std::string bytes() const;
    void assign(std::string_view bytes);

private:
    struct tally {
        timestamp time{};
        std::uint64_t count = 0;
    };

    detail::match_writer writer_;
    std::string scratch_;
    vigil::detail::key_table<std::uint64_t, tally> tallies_;
    std::vector<std::uint64_t> tallied_;  // the keys, in the order in which they came
};

// One line, with no end: what record::jsonl_match_writer writes, and the id, and any instance, cause or count.
[[nodiscard]] std::string match_json(const record::writable_match auto& match, match_id id) {
    return detail::match_writer{}.json_of(match, id);
}

}  // namespace vigil::durable

template <>
struct fmt::formatter<vigil::durable::match_id> : fmt::formatter<std::string_view> {
    auto format(const vigil::durable::match_id& id, auto& context) const {
        return fmt::formatter<std::string_view>::format(id.text(), context);
    }
};
