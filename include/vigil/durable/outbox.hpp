// Matches on their way to the outputs. Each is journalled with the inputs that caused it, and only then handed on.
//
// So the journal knows what has been put out. A replay is checked against that by origin, and not by position, which
// keeps a match from being doubled or lost when changed thresholds move it.
#pragma once

#include <vigil/durable/output.hpp>

#include <boost/describe/class.hpp>

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::durable::detail {

enum class phase : std::uint8_t { unopened, warming, replaying, running, closed };

struct stream {
    std::string name;
    std::unique_ptr<output> target;  // null for one that only earlier runs had
    checkpoint given;
    match_ids ids;
    std::vector<match_record> batch;
};

// A match that an output has had, and that the rules have not found again since the snapshot.
struct receipt {
    std::string output;
    std::string rule;
    origin from;
    timestamp time{};
    std::optional<std::string> new_rule{};  // if a rule of that name has been renamed since

    BOOST_DESCRIBE_CLASS(receipt, (), (output, rule, from, time, new_rule), (), ())
};

class outbox {
public:
    using new_names = std::map<std::string, std::string>;

    detail::phase phase = phase::unopened;

    stream& add(const std::string& name, std::unique_ptr<output> target);

    void put(stream& to, const auto& match) {
        if (!is_listening()) return;
        const std::scoped_lock alone{mutex_};
        const origin from = writer_.origin_of(match);
        const match_id id = to.ids.next(match.rule_name(), match.time(), from);
        if (!redeem(to, match.rule_name(), from)) append(to, match.rule_name(), from, id, writer_.json_of(match, id));
    }

    match_id id_of(const auto& match) {
        const std::scoped_lock alone{mutex_};
        return own_ids_.next(match);
    }

    // The matches that have not been journalled, and then the word that they have been.
    [[nodiscard]] std::string_view fresh() const { return fresh_; }
    void deliver_fresh(timestamp now);

    // Syncs the outputs, and returns all that must go with a snapshot.
    [[nodiscard]] std::string checkpoint_at(timestamp now);

    // Recovery: the checkpoint, each commit's matches, and once the replay is over, resume().
    void restore(std::string_view saved, const new_names& renamed);
    void recall(std::string_view matches, const new_names& renamed);
    // Returns the names of outputs that have matches waiting, but were not added.
    std::vector<std::string> resume();

private:
    bool is_listening() const;
    bool redeem(const stream& to, std::string_view rule, const origin& from);
    void append(const stream& to, std::string_view rule, const origin& from, match_id id, std::string_view json);
    void keep(receipt given, const new_names& renamed);
    void sort_into_batches(std::string_view matches);
    void forget_ids_before(timestamp now);
    stream& named(std::string_view name);

    std::map<std::string, stream, std::less<>> streams_;
    std::multimap<std::uint64_t, receipt> receipts_;  // by place
    std::string fresh_;
    std::string waiting_;  // journalled, but not known to be in their outputs
    match_writer writer_;
    match_ids own_ids_;
    std::mutex mutex_;  // the callbacks of self-contained parts run at once on several shards
};

}  // namespace vigil::durable::detail
