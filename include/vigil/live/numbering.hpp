// The sequence numbers of one stream: which have come, on any of its lines, and which are missing.
#pragma once

#include <vigil/live/host_clock.hpp>
#include <vigil/live/saving.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace vigil::live::detail {

class numbering {
public:
    enum class standing { newest, fills_gap, copy };

    // Called with the first and last number of each gap that is given up.
    explicit numbering(std::function<void(std::uint64_t, std::uint64_t)> report) : report_(std::move(report)) {}

    // `previous` is the number that came before it on the same line.
    standing take(std::uint64_t number, timestamp time, std::uint64_t previous) {
        if (number != next_ || next_ == 0 || time < restarted_) [[unlikely]]
            return take_out_of_turn(number, time, previous);
        return take_newest(number, time);
    }

    // No missing event that is still awaited can be stamped this or earlier.
    timestamp complete_until() const { return complete_until_; }

    // Starts the wait for the gaps that have opened since the last call.
    void date_gaps(instant now);
    std::optional<instant> oldest_gap() const;
    void give_up_oldest();

    void clear() { *this = numbering{std::move(report_)}; }
    void persist(auto& archive) {
        archive(next_, newest_, restarted_, next_before_restart_, awaited_, given_up_);
        if (archive.restoring()) note_completeness();
    }

private:
    struct hole {
        std::uint64_t first;
        std::uint64_t last;
        timestamp before;  // the stamp of the event before it
        std::optional<instant> opened;

        void persist(auto& archive) {
            instant dated = opened.value_or(not_yet);
            archive(first, last, before);
            persist_instants(archive, dated);
            if (dated != not_yet) opened = dated;
        }
    };

    standing take_newest(std::uint64_t number, timestamp time) {
        next_ = number + 1;
        newest_ = greater_of(newest_, time);
        return standing::newest;
    }

    standing take_out_of_turn(std::uint64_t number, timestamp time, std::uint64_t previous);
    void restart(timestamp time);
    static std::vector<hole>::iterator find(std::vector<hole>& holes, std::uint64_t number);
    static bool fill(std::vector<hole>& holes, std::uint64_t number, timestamp time);
    void settle();
    void note_completeness();

    std::uint64_t next_ = 0;  // until the first event
    timestamp newest_ = long_ago;
    timestamp complete_until_ = far_off;
    std::vector<hole> awaited_;   // in order of number
    std::vector<hole> given_up_;  // remembered, to tell a late event from a copy
    timestamp restarted_ = long_ago;
    std::uint64_t next_before_restart_ = 0;
    std::function<void(std::uint64_t, std::uint64_t)> report_;
};

}  // namespace vigil::live::detail
