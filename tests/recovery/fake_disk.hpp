// A file system in memory that keeps apart what programs see and what would survive a power cut.
#pragma once

#include <vigil/durable/file_system.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace recovery {

class fake_disk final : public vigil::durable::file_system {
public:
    explicit fake_disk(std::uint64_t seed = 0) : random_(seed) {}

    // Syncs of files whose names end so, or of any folder if it is "/", do nothing: as if the code lacked them.
    std::string ignored_syncs;

    // That step fails, perhaps half done. If it `kills`, so does every later one.
    void fail_at_step(std::uint64_t step, bool kills) { steps_left_ = step, kills_ = kills; }
    bool has_failed() const { return has_failed_; }
    void restart() { steps_left_ = 0, has_failed_ = false; }

    // Any of the unsynced changes to the folder survive, and any sectors of the unsynced writes.
    void cut_power() {
        for (const name_change& each : std::exchange(unsynced_names_, {})) {
            if (roll(2) == 0) apply(each, durable_names_);
        }
        names_ = durable_names_;
        for (auto& [name, held] : names_) tear(*held, !name.ends_with(".jsonl"));
    }

    // For a test that does damage.
    void overwrite(const std::string& name, const std::string& bytes) {
        durable_names_[name] = names_[name] = std::make_shared<contents>(contents{bytes, bytes, {}});
    }
    std::string bytes_of(const std::string& name) const { return names_.contains(name) ? names_.at(name)->seen : ""; }
    std::vector<std::string> ending_with(std::string_view suffix) const {
        std::vector<std::string> found;
        for (const auto& [name, held] : names_) {
            if (name.ends_with(suffix)) found.push_back(name);
        }
        return found;
    }

    std::unique_ptr<file> open(const path& name) override {
        step();
        if (!names_.contains(name)) change({{}, name, std::make_shared<contents>()});
        return std::make_unique<open_file>(*this, names_.at(name), is_ignored(name));
    }

    std::string read(const path& name, std::uint64_t offset, std::uint64_t most) override {
        step();
        const std::string& bytes = names_.at(name)->seen;
        return bytes.substr(std::min(offset, bytes.size()), most);
    }

    std::optional<std::uint64_t> size(const path& name) override {
        return names_.contains(name) ? std::optional{names_.at(name)->seen.size()} : std::nullopt;
    }

    void rename(const path& from, const path& to) override {
        step();
        change({from, to, names_.at(from)});
    }

    void remove(const path& name) override {
        step();
        if (names_.contains(name)) change({name, {}, nullptr});
    }

    void make_folder(const path&) override {}

    std::vector<std::string> list(const path& folder) override {
        std::vector<std::string> found;
        for (const auto& [name, held] : names_) found.push_back(name.substr(folder.native().size() + 1));
        return found;
    }

    void sync_folder(const path&) override {
        step();
        if (is_ignored("/")) return;
        durable_names_ = names_;
        unsynced_names_.clear();
    }

    std::unique_ptr<claim> lock(const path&, std::chrono::milliseconds) override { return std::make_unique<claim>(); }

private:
    static constexpr std::size_t sector = 128;  // small, since these files are

    struct contents {
        std::string seen;
        std::string durable;
        std::vector<std::pair<std::size_t, std::size_t>> unsynced;  // offsets and sizes
    };

    struct name_change {
        std::string from;
        std::string to;
        std::shared_ptr<contents> held;
    };

    using directory = std::map<std::string, std::shared_ptr<contents>>;

    class open_file final : public file {
    public:
        open_file(fake_disk& disk, std::shared_ptr<contents> held, bool ignores_syncs)
            : disk_(disk), held_(std::move(held)), ignores_syncs_(ignores_syncs) {}

        void write(std::uint64_t offset, std::string_view bytes) override {
            if (disk_.steps_left_ == 1) bytes = bytes.substr(0, disk_.roll(bytes.size() + 1));
            if (!disk_.is_dead()) {
                held_->seen.resize(std::max(held_->seen.size(), offset + bytes.size()));
                held_->seen.replace(offset, bytes.size(), bytes);
                held_->unsynced.emplace_back(offset, bytes.size());
            }
            disk_.step(std::errc::no_space_on_device);
        }

        // As on Linux, a sync that fails leaves the bytes in memory, and no later one writes them.
        void sync() override {
            if (disk_.steps_left_ == 1 && !disk_.kills_) held_->unsynced.clear();
            disk_.step();
            if (ignores_syncs_) return;
            held_->durable.resize(held_->seen.size());
            for (const auto& [offset, size] : std::exchange(held_->unsynced, {}))
                held_->durable.replace(offset, size, held_->seen, offset, size);
        }

    private:
        fake_disk& disk_;
        std::shared_ptr<contents> held_;
        bool ignores_syncs_;
    };

    std::size_t roll(std::size_t sides) { return random_() % sides; }
    bool is_dead() const { return has_failed_ && kills_; }
    bool is_ignored(const std::string& name) const { return !ignored_syncs.empty() && name.ends_with(ignored_syncs); }

    void step(std::errc cause = std::errc::io_error) {
        const bool is_chosen = steps_left_ == 1;
        if (steps_left_ != 0) --steps_left_;
        if (!is_chosen && !is_dead()) return;
        has_failed_ = true;
        throw std::system_error{std::make_error_code(cause), "the fake disk"};
    }

    static void apply(const name_change& made, directory& names) {
        names.erase(made.from);
        if (made.held) names[made.to] = made.held;
    }

    void change(name_change made) {
        apply(made, names_);
        unsynced_names_.push_back(std::move(made));
    }

    // What is lost reads as zeros or as old bytes. The file output refuses the latter, which it cannot tell from data.
    void tear(contents& held, bool shows_old_bytes) {
        const std::size_t grown = held.seen.size() - held.durable.size();
        const std::size_t size = held.durable.size() + (roll(2) == 0 ? grown : roll(grown + 1));
        held.durable.resize(size, shows_old_bytes && roll(2) == 0 ? 's' : '\0');
        const std::size_t losses_in_four = roll(5);
        for (const auto& [offset, written] : std::exchange(held.unsynced, {})) {
            const std::size_t end = std::min(offset + written, size);
            for (std::size_t at = offset; at < end; at += sector) {
                const std::size_t length = std::min(sector, end - at);
                if (roll(4) >= losses_in_four) held.durable.replace(at, length, held.seen, at, length);
            }
        }
        held.seen = held.durable;
    }

    std::mt19937_64 random_;
    directory names_;
    directory durable_names_;
    std::vector<name_change> unsynced_names_;
    std::uint64_t steps_left_ = 0;
    bool kills_ = false;
    bool has_failed_ = false;
};

}  // namespace recovery
