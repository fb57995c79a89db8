// A restore compares the shapes first, and changes nothing if one differs. What can only be found while the state is
// being read, such as a number too large for its new type, is undone from a copy of the state as it was.
#include <vigil/durable/save.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <set>

#include "snapshot_layout.hpp"

namespace vigil::durable {
namespace detail {
namespace {

bool is_listed(const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

// The saved parts under the names that they now have.
using part_index = std::map<std::string, stored_part, std::less<>>;

// One that has been saved under its new name since is left as it is.
void rename(part_index& parts, const std::string& old_name, const std::string& new_name) {
    const auto found = parts.find(old_name);
    if (found != parts.end() && parts.emplace(new_name, found->second).second) parts.erase(found);
}

part_index index_of(const snapshot_contents& contents, const restore_options& options) {
    part_index parts;
    for (const stored_part& part : contents.parts) parts.emplace(part.name, part);
    for (const auto& [old_name, new_name] : options.renamed) rename(parts, old_name, new_name);
    return parts;
}

class objections {
public:
    void add(const std::string& name, std::string problem) {
        if (is_listed(names_, name)) return;
        names_.push_back(name);
        problems_.push_back(fmt::format("\"{}\" {}", name, problem));
    }

    void raise_any(const snapshot& saved) const {
        if (names_.empty()) return;
        throw snapshot_error{
            refusal::changed,
            fmt::format("{} was not restored: {}. To drop a part's saved state, name it in start_empty.", saved.name(),
                        fmt::join(problems_, "; ")),
            names_};
    }

private:
    std::vector<std::string> names_;
    std::vector<std::string> problems_;
};

class snapshot_reader final : public archive {
public:
    snapshot_reader(const snapshot_contents& saved, const restore_options& options, bool restoring)
        : archive(restoring), stored(index_of(saved, options)), options_(options) {
        for (const auto& type : saved.event_types) types_.push_back({type});
    }

    // A holder may make its parts anew, so those that are to be left alone are restored from this.
    void keep_from(const snapshot_contents& as_it_was) {
        stored_before_ = index_of(as_it_was, {});
        for (const auto& type : as_it_was.event_types) types_before_.push_back({type});
    }

    void finish() {
        for (const auto& action : last_actions_) action();
    }

    objections objected;
    std::map<std::string, std::string> emptied;  // with the reason
    std::vector<std::string> present;
    std::set<std::string> left_alone;
    std::set<std::pair<std::string, std::string>> partly_dropped;  // with what
    part_index stored;

    void part(const std::string& own_name, const std::string& shape, const std::function<void()>& body) override {
        const std::string name = full_name(own_name);
        part_name_ = name;
        if (seen_.insert(name).second) present.push_back(name);
        follow_renamed_holder(name);
        if (concerns(options_.leave_alone, name)) return leave_alone(name, body);
        const auto found = stored.find(name);
        if (found == stored.end() || emptied.contains(name)) return read({}, body);
        try {
            if (found->second.shape != shape)
                throw record::detail::bad_entry{fmt::format("it was {}, and is now {}", found->second.shape, shape)};
            read(found->second.lists, body);
        } catch (const record::detail::bad_entry& misfit) {
            const std::string problem = fmt::format("has changed: {}", misfit.what());
            if (!concerns(options_.start_empty, name)) return objected.add(name, problem);
            emptied.emplace(name, problem);
            has_empty_state_ ? read({}, body) : read_as_it_was(name, body);  // it may be half overwritten
        }
    }

    // A share may find a misfit that those before it passed over, so they go again.
    void shares(std::size_t count, const std::function<void(std::size_t)>& each) override {
        for (std::size_t known = ~std::size_t{0}; std::exchange(known, emptied.size()) != emptied.size();) {
            for (share_ = {0, count}; share_.index < count; ++share_.index) each(share_.index);
        }
        share_ = {};
    }

    void note_dropped(const std::string& what) override { partly_dropped.emplace(part_name_, what); }

    [[noreturn]] void cannot_save(const std::string& why) override { throw record::detail::bad_entry{why}; }

private:
    bool is_within(const std::string& holder, const std::string& name) const {
        return !holder_.empty() && name.starts_with(holder + '/');
    }

    bool concerns(const std::vector<std::string>& names, const std::string& name) const {
        return std::ranges::any_of(names, [&](const auto& each) { return each == name || is_within(each, name); });
    }

    void follow_renamed_holder(const std::string& name) {
        for (const auto& [old_name, new_name] : options_.renamed) {
            if (is_within(new_name, name)) rename(stored, old_name + name.substr(new_name.size()), name);
        }
    }

    void leave_alone(const std::string& name, const std::function<void()>& body) {
        left_alone.insert(name);
        if (!holder_.empty() && !concerns(options_.leave_alone, holder_)) read_as_it_was(name, body);
    }

    void read_as_it_was(const std::string& name, const std::function<void()>& body) {
        const auto found = stored_before_.find(name);
        if (found == stored_before_.end()) return read({}, body);
        types_.swap(types_before_);
        read(found->second.lists, body);
        types_.swap(types_before_);
    }

    void read(std::optional<std::string_view> lists, const std::function<void()>& body) {
        if (!restoring()) return;
        has_lists_ = lists.has_value();
        begin_ = at_ = has_lists_ ? &core::to_save(*lists->data()) : nothing_.data();
        end_ = at_ + lists.value_or("").size();
        body();
        require(at_ == end_, "fewer lists");
    }

    open_list begin_list(bool /*is_same_in_shares*/) override {
        const std::size_t rows = has_lists_ ? fixed<std::uint64_t>() : 0;
        const std::size_t size = has_lists_ ? fixed<std::uint64_t>() : 0;
        require(size <= left(), "more bytes");
        return {
            .outer_rows = std::exchange(rows_, 0), .outer_end = std::exchange(end_, at_ + size), .stated_rows = rows};
    }

    void end_list(const open_list& list) override {
        require(std::exchange(rows_, list.outer_rows) == list.stated_rows, "as many rows as the list states");
        end_ = list.outer_end;
    }

    [[noreturn]] void refuse(std::string_view expected) override {
        throw record::detail::bad_entry{fmt::format("expected {} at byte {} of its saved state", expected, offset())};
    }

    const restore_options& options_;
    std::set<std::string> seen_;
    std::string part_name_;
    std::array<char, 1 + sizeof(std::uint64_t)> nothing_{};
    part_index stored_before_;
    std::vector<event_type> types_before_;
};

restore_report report_of(const snapshot_reader& done, const snapshot& saved, const restore_options& options) {
    restore_report report;
    const auto notify = [&](const std::string& name, std::string_view why) {
        if (options.notify)
            options.notify(fmt::format("the state of \"{}\" in {} is dropped, since it {}", name, saved.name(), why));
    };
    part_index unclaimed = done.stored;
    for (const std::string& name : done.present) {
        const bool was_saved = unclaimed.erase(name) != 0;
        if (name == core::clock_part || done.left_alone.contains(name)) continue;
        const auto emptied = done.emptied.find(name);
        (emptied != done.emptied.end() ? report.emptied : was_saved ? report.kept : report.added).push_back(name);
        if (emptied != done.emptied.end()) notify(name, emptied->second);
    }
    for (const auto& [name, what] : done.partly_dropped) {
        if (options.notify) options.notify(fmt::format("restoring \"{}\" from {} drops {}", name, saved.name(), what));
    }
    for (const auto& [name, part] : unclaimed) {
        report.removed.push_back(name);
        notify(name, "is no longer there");
    }
    return report;
}

}  // namespace

restore_report restore_with(const persister& persist, const snapshot& saved, const restore_options& options) {
    const snapshot_contents contents = contents_of(saved);
    snapshot_reader trial{contents, options, false};
    persist(trial);
    trial.objected.raise_any(saved);

    const snapshot copy = save_with(persist);
    const snapshot_contents as_it_was = contents_of(copy);
    try {
        snapshot_reader reader{contents, options, true};
        reader.keep_from(as_it_was);
        persist(reader);
        reader.objected.raise_any(saved);
        restore_report report = report_of(reader, saved, options);
        reader.finish();
        return report;
    } catch (...) {
        const restore_options all_of_it;
        snapshot_reader undoing{as_it_was, all_of_it, true};
        persist(undoing);
        undoing.finish();
        throw;
    }
}

}  // namespace detail

void print_notice(const std::string& notice) { fmt::print(stderr, "vigil: {}\n", notice); }

}  // namespace vigil::durable
