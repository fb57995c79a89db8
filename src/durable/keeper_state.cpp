#include "keeper_state.hpp"

#include <utility>

#include "../record/journal/framing.hpp"
#include "random_id.hpp"

namespace vigil::durable::detail {

class keeper::state::journal_file final : public record::sink::device {
public:
    explicit journal_file(state& owner)
        : owner_(owner), file_(owner.shelf_.files.open(owner.shelf_.segment_path(owner.head_.generation))) {}

    // What a writer still holds as it goes has no seal, so it would not count.
    void write(std::string_view bytes) override {
        if (!owner_.front_.is_in_call_) return;
        owner_.write_failed = true;
        file_->write(owner_.written_, bytes);
        owner_.write_failed = false;
        owner_.written_ += bytes.size();
    }

    void sync() override { file_->sync(); }

private:
    state& owner_;
    std::unique_ptr<file_system::file> file_;
};

keeper::state::state(keeper& front, folder& home, subject& engine)
    : options(home.options_),
      detector(engine),
      matches(home.outbox_),
      path(home.path_),
      front_(front),
      shelf_(*options.files, path),
      lock_descriptor_(home.lock_->descriptor()),
      schema_(record::detail::encode_schema(journal_types(engine))) {}

void keeper::state::notify(const std::string& notice) const {
    if (options.restore.notify) options.restore.notify(notice);
}

bool keeper::state::take_changes_by_hand() {
    bool changed = std::exchange(pushed_by_hand, false);
    for (core::engine_core* each : detector.cores) changed = std::exchange(each->changed_by_hand, false) || changed;
    return changed;
}

bool keeper::state::commit() {
    if (take_changes_by_hand()) {
        commit_by_snapshot();
        return true;
    }
    if (front_.journal_->position() == committed_entries_ && front_.taken_ == acknowledged && matches.fresh().empty())
        return false;
    add_note(*front_.journal_, front_.taken_, matches.fresh());
    seal_and_sync(0);
    has_commits_ = true;
    acknowledge();
    return true;
}

// No replay leads past this snapshot, so a second follows in case it is ever damaged.
void keeper::state::commit_by_snapshot() {
    child_.reset();  // what it writes is about to be out of date
    turn_segment(true);
    write_snapshot();
    acknowledge();
    take_snapshot(true);
}

void keeper::state::acknowledge() {
    committed_entries_ = front_.journal_->position();
    acknowledged = front_.taken_;
    matches.deliver_fresh(front_.now());
}

void keeper::state::seal_and_sync(std::uint64_t next) {
    add_seal(*front_.journal_, {head_.id, synced_, next});
    front_.journal_->sync();
    synced_ = written_;
}

// The new segment is there before the old one names it, so that its absence is always an error.
void keeper::state::turn_segment(bool follows_change) {
    const segment_head next{
        .generation = head_.generation + 1, .id = random_id(), .start = front_.now(), .follows_change = follows_change};
    const std::uint64_t entries = front_.journal_ ? front_.journal_->position() : 0;
    const std::string opening = opening_of_segment(next, entries, front_.taken_, matches.checkpoint_at(front_.now()));
    shelf_.files.replace(shelf_.segment_path(next.generation), opening);
    if (front_.journal_) seal_and_sync(next.id);
    head_ = next;
    has_commits_ = false;
    continue_segment(opening.size(), entries);
}

void keeper::state::continue_segment(std::uint64_t size, std::uint64_t entries) {
    front_.journal_.emplace(record::sink{std::make_unique<journal_file>(*this)}, entries);
    front_.journal_->add_block(record::detail::schema_block, schema_);
    written_ = synced_ = size;
    committed_entries_ = entries;
}

void keeper::state::write_snapshot() const {
    shelf_.files.replace(shelf_.snapshot_path(head_.generation), detector.save(head_.id).bytes());
    shelf_.prune(front_.now(), options.reach);
}

void keeper::state::take_snapshot(bool in_background) {
    finish_snapshot(true);
    turn_segment(false);
    snapshot_size_.reset();
    // Another file system than the real one may live in this process's memory.
    if (in_background && options.forks && &shelf_.files == &file_system::real()) {
        child_.emplace([this] { write_snapshot(); }, lock_descriptor_, options.fork_patience);
    } else {
        write_snapshot();
    }
}

void keeper::state::finish_snapshot(bool waits) {
    if (!child_ || !child_->has_ended(waits)) return;
    const std::optional<std::string> problem = child_->failure();
    child_.reset();
    if (!problem) return;
    notify(fmt::format("{}: a child process did not write its snapshot ({}), so the engine waits while it writes one",
                       path.string(), *problem));
    take_snapshot(false);
}

void keeper::state::snapshot_if_due() {
    finish_snapshot(false);
    if (child_ || written_ < options.snapshot_bytes || !has_commits_) return;
    if (!snapshot_size_) snapshot_size_ = shelf_.files.size(shelf_.snapshot_path(head_.generation)).value_or(0);
    if (written_ >= *snapshot_size_) take_snapshot(true);
}

void keeper::state::close() {
    finish_snapshot(true);
    if (has_commits_) take_snapshot(false);
}

}  // namespace vigil::durable::detail
