// The rules of a scenario's instances, gathered by name. Each is a part of a snapshot, with a row for each instance, so
// that one rule can be added, removed or changed while the others keep their state.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>
#include <vigil/engine/detector.hpp>
#include <vigil/scenario/view_register.hpp>

namespace vigil::detail {

template <class Node>
concept has_fixed_values = requires(const Node& node) { node.fixed_values(); };

// Whether the rule's shape has counts in it, which may come from parameters.
template <class Runner>
inline constexpr bool has_own_shape = false;
template <class Rule>
inline constexpr bool has_own_shape<detector<Rule>> = []<class... Placed>(types<Placed...>*) {
    return (has_fixed_values<typename Placed::node> || ...);
}(static_cast<nodes_of<typename Rule::pattern_type>*>(nullptr));

template <class Archive>
class saved_rules {
public:
    saved_rules(Archive& archive, view_library& library, engine_core& core)
        : archive_(archive), library_(library), core_(core) {
        library_.registered = &views_;
    }
    saved_rules(const saved_rules&) = delete;
    saved_rules& operator=(const saved_rules&) = delete;
    ~saved_rules() { library_.registered = nullptr; }

    // Oldest first.
    void add(const std::string& instance, auto& rules) {
        std::size_t place = 0;
        add_each(instance, rules, place);
    }

    void persist(auto& keeper) {
        for (const auto& each : rules_) {
            archive_.part(each.first.second, each.second.shape, [&] { persist_rule(each.second, keeper); });
        }
    }

private:
    struct holder {
        const std::string* instance;
        void* runner;
    };

    struct rule {
        std::string shape;
        void (*persist)(void* runner, Archive&, engine_core&) = nullptr;
        std::vector<holder> holders;
    };

    template <class Runner>
    void add_each(const std::string& instance, Runner& runner, std::size_t& place) {
        const std::size_t outer = path_.size();
        if constexpr (requires { runner.name(); }) path_ += runner.name();
        if constexpr (std::is_base_of_v<composite<Runner>, Runner>) {
            if (path_.size() != outer) path_ += '/';
            runner.for_each([&](auto& inner) { add_each(instance, inner, place); });
        } else {
            rule& found = rules_[{place++, path_}];
            if (found.holders.empty()) {
                found.shape = has_own_shape<Runner> ? "as each instance states" : runner.shape(archive_);
                found.persist = &persist_runner<Runner>;
            }
            found.holders.push_back({&instance, &runner});
        }
        path_.resize(outer);
    }

    template <class Runner>
    static void persist_runner(void* erased, Archive& archive, engine_core& core) {
        Runner& runner = *static_cast<Runner*>(erased);
        if constexpr (has_own_shape<Runner>) {
            const std::string now = runner.shape(archive);
            std::string saved = now;
            archive.common(saved);
            if (saved != now) archive.cannot_save(fmt::format("it was {}, and is now {}", saved, now));
        }
        archive.undivided([&] { runner.persist_lists(archive, core); });
    }

    void persist_rule(const rule& saved, auto& keeper) {
        views_ = {};
        views_.persist(archive_, [&] { archive_.restoring() ? restore_rows(saved) : save_rows(saved, keeper); });
    }

    void save_rows(const rule& saved, auto& keeper) {
        const auto save = [&] {
            for (const holder& each : saved.holders) {
                const seniority rank = keeper.rank_of(*each.instance);
                views_.turn_to(*each.instance, rank);
                archive_.row(rank, [&] {
                    archive_.text(*each.instance);
                    saved.persist(each.runner, archive_, core_);
                });
            }
        };
        archive_.list(false, save, [] {});
    }

    // A row whose instance is not here is another share's.
    void restore_rows(const rule& saved) {
        std::unordered_map<std::string_view, void*> unrestored(saved.holders.size());
        for (const holder& each : saved.holders) unrestored.emplace(*each.instance, each.runner);
        archive_.list(
            false, [] {},
            [&] {
                const auto found = unrestored.extract(archive_.text({}));
                found ? saved.persist(found.mapped(), archive_, core_) : archive_.skip_rest();
            });
        for (const auto& each : unrestored) archive_.as_unsaved([&] { saved.persist(each.second, archive_, core_); });
    }

    Archive& archive_;
    view_library& library_;
    engine_core& core_;
    std::map<std::pair<std::size_t, std::string>, rule> rules_;  // by its place in an instance, and its name
    std::string path_;
    view_register views_;
};

}  // namespace vigil::detail
