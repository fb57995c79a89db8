// The half of a durable engine that knows no types: it recovers, commits, and takes snapshots.
#pragma once

#include <vigil/durable/folder.hpp>
#include <vigil/durable/subject.hpp>
#include <vigil/record/journal/blocks.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace vigil::durable::detail {

// The journal's types are the events, the same again for loads, and one for end_instances.
constexpr record::detail::entry_code code_of_push(std::size_t type) {
    return static_cast<record::detail::entry_code>(type + 1);
}
constexpr record::detail::entry_code code_of_load(std::size_t type, std::size_t types) {
    return code_of_push(types + type);
}
constexpr record::detail::entry_code code_of_end(std::size_t types) { return code_of_push(2 * types); }

class keeper {
public:
    keeper(folder& home, subject& engine);
    keeper(const keeper&) = delete;
    keeper& operator=(const keeper&) = delete;
    ~keeper();

    void recover();

    // What a callback or a handler asks for is not journalled, since a replay calls it again.
    [[nodiscard]] bool is_called_back() const { return is_in_call_ || front_->busy(); }
    void refuse_in_callback(std::string_view method) const;

    // One call of the host's: `job` journals inputs and gives them to the engine. Nothing is committed in between.
    VIGIL_INLINE void take(const resume_at* source, const auto& job) {
        enter();
        const std::uint64_t events_before = taken_.events;
        try {
            job(*journal_);
        } catch (...) {
            break_off(source != nullptr && taken_.events != events_before);
        }
        leave(source);
    }

    // The engine's errors wait until the call has done all its work.
    VIGIL_INLINE void give(const auto& input) {
        try {
            input();
        } catch (...) {
            hold_exception();
        }
    }
    void count_event() { ++taken_.events; }

    void commit();
    void take_snapshot();
    void await_snapshot();
    void close();

    [[nodiscard]] const source_position& acknowledged() const;
    [[nodiscard]] const recovery_report& recovery() const;
    [[nodiscard]] timestamp now() const { return front_->now; }

private:
    class state;

    VIGIL_INLINE void enter() {
        if (front_->now != left_at_ || !is_open_) [[unlikely]]
            enter_with_care();
        is_in_call_ = true;
    }
    void enter_with_care();
    void leave(const resume_at* source);
    [[noreturn]] void break_off(bool strands_source);
    [[noreturn]] void stop();
    void commit_then(const auto& job);
    void schedule_commit();
    void finish_call();
    void hold_exception();
    void on_request(std::string_view method, const auto& job);

    core::engine_core* front_;
    std::optional<record::detail::block_writer> journal_;
    source_position taken_;
    timestamp left_at_{};  // if the engine's time is another, the host has pushed past the journal
    bool is_in_call_ = false;
    bool is_open_ = false;
    std::unique_ptr<state> state_;
};

}  // namespace vigil::durable::detail
