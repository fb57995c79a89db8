// The views that the instances of one rule share, as a list of a snapshot. Instances refer to them by a label.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>
#include <vigil/view/shared_view.hpp>

namespace vigil::detail {

class view_register {
public:
    struct saved_view {
        std::span<char> bytes;
        std::vector<shelved_view*> copies{};  // several, if its holders no longer define it alike

        std::span<shelved_view* const> newest_copies() const {
            return std::span{copies}.last(std::min(copies.size(), most_views_compared));
        }
    };

    // Names the instance that is about to be saved. A label is made from the first holder's, so no other shard has it.
    void turn_to(const std::string& instance, seniority rank) {
        instance_ = &instance;
        rank_ = rank;
        labelled_before_ = to_save_.size();
    }

    const std::string& label_for(const shelved_view& view, const auto& save_contents) {
        const auto [found, is_new] = numbers_.try_emplace(&view, to_save_.size());
        if (is_new)
            to_save_.push_back(
                {fmt::format("{}/{}", *instance_, to_save_.size() - labelled_before_), rank_, save_contents});
        return to_save_[found->second].label;
    }

    saved_view& find(auto& archive, std::string_view label) {
        const auto found = saved_.find(label);
        archive.require(found != saved_.end(), "the label of a shared view");
        return found->second;
    }

    // The list follows that of the instances, which is restored once the views' places are known.
    void persist(auto& archive, const auto& persist_instances) {
        std::span<char> instances;
        if (archive.restoring()) {
            instances = archive.skip_lists(1);
        } else {
            persist_instances();
        }
        const auto save = [&] {
            for (const unsaved_view& each : to_save_) {
                archive.row(each.rank, [&] {
                    archive.text(each.label);
                    each.save_contents();
                });
            }
        };
        archive.list(false, save, [&] {
            const std::string_view label = archive.text({});
            saved_.emplace(label, saved_view{archive.pass_over([&] { archive.skip_rest(); })});
        });
        if (archive.restoring()) archive.come_back_to(instances, persist_instances);
    }

private:
    struct unsaved_view {
        std::string label;
        seniority rank;
        std::function<void()> save_contents;
    };

    const std::string* instance_ = nullptr;
    seniority rank_;
    std::size_t labelled_before_ = 0;
    std::unordered_map<const shelved_view*, std::size_t> numbers_;
    std::vector<unsaved_view> to_save_;
    std::unordered_map<std::string_view, saved_view> saved_;
};

}  // namespace vigil::detail
