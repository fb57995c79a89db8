#include <vigil/durable/keeper.hpp>

#include <ctime>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "bookkeeping.hpp"
#include "keeper_state.hpp"

namespace vigil::durable {
namespace detail {
namespace {

// It is read at every call. It ticks every few milliseconds, and costs a quarter of what steady_clock does.
std::chrono::nanoseconds coarse_time() {
    timespec now{};
#ifdef CLOCK_MONOTONIC_COARSE
    ::clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
#else
    ::clock_gettime(CLOCK_MONOTONIC, &now);
#endif
    return std::chrono::seconds{now.tv_sec} + std::chrono::nanoseconds{now.tv_nsec};
}

// The current exception, as an error of kind `storage`.
error as_storage_error(const std::filesystem::path& folder) {
    try {
        throw;
    } catch (const error& thrown) {
        if (thrown.kind() == error_kind::storage) return thrown;
    } catch (...) {  // NOLINT(bugprone-empty-catch): it is described below
    }
    return {error_kind::storage,
            {},
            fmt::format("the folder {}: {}", folder.string(), core::current_exception_text()),
            std::current_exception()};
}

}  // namespace

keeper::keeper(folder& home, subject& engine)
    : front_(engine.cores.front()), state_(std::make_unique<state>(*this, home, engine)) {
    if (state_->matches.phase != phase::unopened)
        throw std::logic_error{"vigil::durable: a folder serves one durable engine; make it anew for another"};
    refuse_in_callback("making a durable engine");
}

keeper::~keeper() {
    try {
        if (is_open_ && state_->options.commit_every) close();
    } catch (...) {
        core::quietly([&] { state_->notify("as a durable engine closed: " + core::current_exception_text()); });
    }
    is_in_call_ = true;
    core::quietly([&] { state_->detector.flush(); });  // what shards still hold must not run once the outputs are shut
    is_in_call_ = false;
    state_->matches.phase = phase::closed;
    journal_.reset();
}

void keeper::recover() {
    is_in_call_ = true;
    try {
        state_->detector.flush();
        state_->recover();
    } catch (...) {
        is_in_call_ = false;
        try {
            throw;
        } catch (const snapshot_error&) {
            throw;
        } catch (const std::invalid_argument&) {
            throw;
        } catch (...) {
            throw as_storage_error(state_->path);
        }
    }
    is_open_ = true;
    schedule_commit();
    finish_call();
}

void keeper::refuse_in_callback(std::string_view method) const {
    if (is_called_back())
        throw error{error_kind::refused, front_->acting_rule(),
                    fmt::format("{} cannot be done from a callback", method)};
}

void keeper::enter_with_care() {
    if (state_->stopped_by) throw error{*state_->stopped_by};
    if (!is_open_) throw std::logic_error{"vigil::durable: this engine has been closed"};
    state_->pushed_by_hand = true;
}

void keeper::leave(const resume_at* source) {
    if (source != nullptr) {
        taken_.number = source->number;
        if (!source->text.empty() || !taken_.text.empty()) taken_.text = source->text;
    }
    if (coarse_time() >= state_->commit_due) [[unlikely]]
        commit_then([&] { state_->snapshot_if_due(); });
    finish_call();
}

void keeper::commit_then(const auto& job) {
    give([&] { state_->detector.flush(); });
    try {
        const bool committed = state_->commit();
        job();
        if (committed) schedule_commit();
    } catch (...) {
        stop();
    }
}

// From the end of a commit, so that a slow disk makes larger groups.
void keeper::schedule_commit() {
    if (const auto interval = state_->options.commit_every)
        state_->commit_due = core::later_by(timestamp{coarse_time()}, *interval).time_since_epoch();
}

void keeper::finish_call() {
    left_at_ = front_->now;
    is_in_call_ = false;
    if (state_->faults.needs_raising()) [[unlikely]]
        state_->faults.raise_any();
}

void keeper::hold_exception() {
    try {
        throw;
    } catch (const error& thrown) {
        state_->faults.add(error{thrown});
    } catch (...) {
        state_->faults.hold_current_exception();
    }
}

// An input that cannot be journalled, or a range that throws, harms nothing unless it leaves the source's place
// unknown.
void keeper::break_off(bool strands_source) {
    if (state_->write_failed || strands_source) stop();
    left_at_ = front_->now;
    is_in_call_ = false;
    throw;
}

// A sync that has failed may have lost bytes, and would not say so again. Only a recovery finds out what is there.
void keeper::stop() {
    is_open_ = is_in_call_ = false;
    throw error{state_->stopped_by.emplace(as_storage_error(state_->path))};
}

void keeper::on_request(std::string_view method, const auto& job) {
    refuse_in_callback(method);
    enter();
    commit_then(job);
    finish_call();
}

void keeper::commit() {
    on_request("commit", [&] { state_->snapshot_if_due(); });
}

void keeper::take_snapshot() {
    on_request("take_snapshot", [&] { state_->take_snapshot(true); });
}

void keeper::await_snapshot() {
    on_request("await_snapshot", [&] { state_->finish_snapshot(true); });
}

void keeper::close() {
    if (!is_open_ && !state_->stopped_by) return;
    on_request("close", [&] {
        state_->close();
        state_->matches.phase = phase::closed;
        is_open_ = false;
    });
}

const source_position& keeper::acknowledged() const { return state_->acknowledged; }
const recovery_report& keeper::recovery() const { return state_->report; }

}  // namespace detail

folder::folder(const std::filesystem::path& path, folder_options options) : options_(std::move(options)) {
    if (path.empty() || options_.files == nullptr)
        throw std::invalid_argument{"vigil::durable: a folder needs a path and a file system"};
    try {
        path_ = (std::filesystem::absolute(path) / "").parent_path();
        options_.files->make_folder(path_);
        lock_ = options_.files->lock(path_, options_.lock_patience);
    } catch (const std::system_error&) {
        throw detail::as_storage_error(path);
    }
    if (!lock_) detail::refuse_storage(path_, "another durable engine has this folder open");
}

}  // namespace vigil::durable
