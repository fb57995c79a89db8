// Callers fill one batch while the thread writes the other. A batch that could not be written is kept and tried again,
// so entries are lost only if the first then fills up too, and then the file says so.
#include <vigil/history/archive.hpp>

#include <condition_variable>
#include <cstdio>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "query.hpp"
#include "retrace.hpp"
#include "writer.hpp"

namespace vigil::history::detail {

class archive::state {
public:
    state(const std::filesystem::path& file, std::vector<kept_type> listed, const options& chosen)
        : interval_(std::min<std::chrono::milliseconds>(chosen.interval, std::chrono::hours{24})),
          capacity_(chosen.buffer_bytes),
          for_writing_(file, chosen.patience),
          types_(prepare_tables(for_writing_, std::move(listed), chosen)),
          for_reading_(file, chosen.patience) {
        for (batch* each : {&filling_, &writing_}) each->bytes.reserve(capacity_ + capacity_ / 8);
        thread_ = std::thread{[this] { work(); }};
    }
    state(const state&) = delete;
    state& operator=(const state&) = delete;

    ~state() {
        {
            const std::lock_guard lock{mutex_};
            stopping_ = true;
            ask_for_round();
        }
        thread_.join();
        if (failure_) std::fprintf(stderr, "vigil: %s; the entries that were waiting are lost\n", failure_->c_str());
    }

    const std::vector<event_table>& types() const { return types_; }

    trouble add(timestamp time, std::uint64_t type, const recovery_point& from, const auto& put_contents) {
        std::unique_lock lock{mutex_};
        if (from.id != 0 && !retraces_.contains(from.id)) [[unlikely]]
            look_back(from, lock);
        if (is_full()) [[unlikely]] {
            ask_for_round();
            round_over_.wait(lock, [&] { return !is_full() || failure_; });
            if (is_full()) return lose(time, *failure_ + "; its buffer is full, so an entry was lost");
        }
        const std::size_t before = filling_.bytes.size();
        filling_.begin_entry(time, type);
        put_contents(filling_);
        if (from.id != 0 && retraces_[from.id].claim(time, filling_.bytes_from(before))) {
            filling_.bytes.resize(before);
            return {};
        }
        if (filling_.bytes.size() - before > largest_entry) [[unlikely]] {
            filling_.bytes.resize(before);
            return lose(time, for_writing_.about("an entry of more than 16 MiB was not kept"));
        }
        if (before < capacity_ / 4 && filling_.bytes.size() >= capacity_ / 4) ask_for_round();
        if (!std::exchange(failure_is_news_, false)) [[likely]]
            return {};
        return *failure_ + "; entries wait in memory, and it will be tried again";
    }

    void add_rule(const std::string& name, const std::vector<pubsub::step_info>& steps) {
        const std::lock_guard lock{mutex_};
        if (rules_.emplace(name, &steps).second) filling_.rules.emplace_back(name, steps);
    }

    void flush() {
        std::unique_lock lock{mutex_};
        if (filling_.empty() && !has_unwritten_) return;
        const std::uint64_t round = ask_for_round();
        round_over_.wait(lock, [&] { return rounds_done_ >= round; });
        failure_is_news_ = false;
        if (failure_) throw error{error_kind::storage, {}, *failure_};
    }

    void read(const auto& use) {
        flush();
        const std::lock_guard lock{reading_};
        use(for_reading_);
    }

private:
    bool is_full() const { return filling_.bytes.size() >= capacity_; }

    // An entry at the snapshot's own instant may be from before it, so only later ones are expected. Where the file
    // cannot be read, entries are kept again, which loses nothing.
    void look_back(const recovery_point& from, std::unique_lock<std::mutex>& lock) {
        retrace found;
        lock.unlock();
        try {
            const scope later{.from = vigil::detail::later_by(from.time, std::chrono::nanoseconds{1})};
            read([&](database& file) {
                run_query(file, types_, everything().wanted, later,
                          [&](const found_entry& each) { found.expect(each); });
            });
        } catch (const error& problem) {
            std::fprintf(stderr, "vigil: %s; entries that a recovery replays may be kept twice\n", problem.what());
        }
        lock.lock();
        retraces_.try_emplace(from.id, std::move(found));  // another shard may have come first, and added to the file
    }

    std::uint64_t ask_for_round() {
        work_waits_.notify_one();
        return ++rounds_asked_;
    }

    std::string lose(timestamp time, std::string problem) {
        gap& lost = filling_.lost;
        lost = {lost.lost == 0 ? time : std::min(lost.first, time), lost.lost == 0 ? time : std::max(lost.last, time),
                lost.lost + 1};
        return problem;
    }

    void work() {
        std::unique_lock lock{mutex_};
        for (bool last = false; !last;) {
            work_waits_.wait_for(lock, interval_, [&] { return rounds_asked_ != rounds_done_; });
            const std::uint64_t round = rounds_asked_;
            last = stopping_;
            if (has_unwritten_) write(lock);
            if (!has_unwritten_ && !filling_.empty()) {
                std::swap(filling_, writing_);
                has_unwritten_ = true;
                round_over_.notify_all();
                write(lock);
            }
            rounds_done_ = round;
            round_over_.notify_all();
        }
    }

    void write(std::unique_lock<std::mutex>& lock) {
        trouble failed;
        lock.unlock();
        try {
            writer_.write(writing_);
            writing_.clear();
        } catch (const std::exception& problem) {
            failed = problem.what();
        }
        lock.lock();
        has_unwritten_ = failed.has_value();
        failure_is_news_ = failed && (failure_is_news_ || !failure_);
        failure_ = std::move(failed);
    }

    std::chrono::milliseconds interval_;
    std::size_t capacity_;
    database for_writing_;
    std::vector<event_table> types_;
    writer writer_{for_writing_, types_};
    batch writing_;

    std::mutex reading_;
    database for_reading_;

    std::mutex mutex_;  // over all that follows
    std::condition_variable work_waits_;
    std::condition_variable round_over_;
    batch filling_;
    std::set<std::pair<std::string, const void*>> rules_;
    std::map<std::uint64_t, retrace> retraces_;  // by recovery
    std::uint64_t rounds_asked_ = 0;
    std::uint64_t rounds_done_ = 0;
    bool has_unwritten_ = false;
    trouble failure_;
    bool failure_is_news_ = false;
    bool stopping_ = false;
    std::thread thread_;
};

archive::archive(const std::filesystem::path& file, std::vector<kept_type> types, const options& chosen) {
    constexpr std::size_t largest_buffer = std::size_t{1} << 32U;
    if (chosen.interval.count() <= 0 || chosen.patience.count() < 0 || chosen.buffer_bytes == 0 ||
        chosen.buffer_bytes > largest_buffer)
        pubsub::refuse(
            "a history needs a positive interval, a patience of 0 or more, and from 1 byte to 4 GiB of buffer");
    state_ = std::make_unique<state>(file, std::move(types), chosen);
}

archive::~archive() = default;

archive::trouble archive::add_event(timestamp time, std::size_t type, const void* event, const recovery_point& from) {
    return state_->add(time, type, from, [&](batch& out) { out.put_event(*state_->types()[type].schema, event); });
}

archive::trouble archive::add_match(timestamp time, const pubsub::match_facts& facts,
                                    std::span<const step_events> steps, const recovery_point& from) {
    std::size_t events = 0;
    for (const step_events& each : steps) events += each.count;
    return state_->add(time, match_mark, from, [&](batch& out) {
        out.begin_match(facts, events);
        for (const step_events& each : steps) {
            const pubsub::schema& type = *state_->types()[each.type].schema;
            for (std::size_t i = 0; i < each.count; ++i) {
                out.begin_step(each.step, each.type);
                out.put_event(type, type.element({each.first}, i));
            }
        }
    });
}

void archive::add_rule(const std::string& name, const std::vector<pubsub::step_info>& steps) {
    state_->add_rule(name, steps);
}

void archive::flush() { state_->flush(); }

void archive::find(const pubsub::selection& wanted, const scope& within,
                   const std::function<void(found_entry&)>& visit) {
    state_->read([&](database& file) { run_query(file, state_->types(), wanted, within, visit); });
}

std::vector<gap> archive::gaps() {
    std::vector<gap> found;
    state_->read([&](database& file) {
        statement rows{file, "SELECT first_time, last_time, lost FROM gaps ORDER BY rowid"};
        rows.for_each_row({}, [&] {
            found.push_back({time_from_sql(rows.number(0)), time_from_sql(rows.number(1)),
                             static_cast<std::uint64_t>(rows.number(2))});
        });
    });
    return found;
}

}  // namespace vigil::history::detail
