// What is done with a rule's attempts between inputs: counting, listing, ending, refiling, saving and restoring them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include <vigil/core/revision.hpp>
#include <vigil/engine/attempt_store.hpp>
#include <vigil/engine/reports.hpp>
#include <vigil/engine/standing.hpp>

namespace vigil::detail {

template <class Rule>
class attempt_keeper {
    using rule_plan = plan<Rule>;
    using store = attempt_store<Rule>;
    using attempt = typename store::attempt;
    using partition = typename store::partition;
    using key = typename keying_of<Rule>::key;

public:
    explicit attempt_keeper(running_rule<Rule>& running) : running_(running), store_(running) {}

    std::size_t pending(timestamp) const { return store_.size(); }
    std::size_t bytes() { return store_.bytes(); }
    static void tidy(timestamp) {}

    std::size_t keys(timestamp) {
        if constexpr (index_plan<Rule>::has_partitions) {
            return store_.partitions().size();
        } else {
            return count_keys_with(ignore);
        }
    }

    // For a rule with partitions.
    bool has_key(coded<key> owner, timestamp) {
        return !store_.partitions().is_vacant(store_.partitions().find(owner));
    }

    // Calls visit(attempt, its key), oldest first, for one key or for all.
    void for_each_attempt([[maybe_unused]] const key* owner, const auto& visit) {
        const auto with_key = [&](attempt& each) { visit(each, store_.key_of(each)); };
        if constexpr (rule_plan::is_traced) {
            if (owner != nullptr) return store::for_each_in(store_.find_home({*owner}), with_key);
        }
        crowd room;  // a callback may ask while crowd_ is in use
        find_all(room).for_each(with_key);
    }

    void end_key(coded<key> owner, engine_core& core) {
        candidates<attempt> found{crowd_};
        store::for_each_in(store_.find_home(owner), [&](attempt& each) { found.add(each); });
        end_each(found, sweep::none, core);
    }

    void end_all(engine_core& core) { end_each(find_all(crowd_), sweep::all_attempts, core); }

    // The rule has taken other values, and a replacement has new observers too.
    void adapt([[maybe_unused]] revision how, engine_core& core) {
        for_each_attempt(nullptr, [&](attempt& each, const key& owner) {
            turn<Rule> now{{running_, core, &owner}, arrivals_, every_step};
            if constexpr (rule_plan::is_traced) {
                if (how == revision::replacement)
                    running_.tell([&](auto& observer) { observer.on_restored(each, now); });
            }
            refile(each, now);
        });
    }

    void list_pending(engine_core& core, std::vector<pending_attempt>& list) {
        for_each_attempt(nullptr,
                         [&](attempt& each, const key& owner) { list.push_back(as_pending(each, owner, core)); });
    }

    // Oldest first. An attempt's timer and indexes follow from its state.
    void persist(auto& archive, engine_core& core) {
        if (archive.restoring()) drop_all();
        archive.greatest(arrivals_);
        std::uint64_t key_count = keys(core.now);
        archive.greatest(key_count);
        if (archive.restoring()) store_.expect(archive.rows_ahead() / archive.share().count, key_count);
        arrival_number opened = 0;  // of the row before
        std::uint64_t key_code = 0;
        const auto each_row = [&](const auto& put) {
            for_each_attempt(nullptr, [&](attempt& each, const key& owner) { put(each.mark.rank(), owner, each); });
        };
        const auto add_row = [&](coded<key> owner) -> attempt& {
            key_code = owner.code;
            return add(owner, 0);
        };
        archive.template rows<key>(each_row, add_row, [&](attempt& each) {
            each.persist(archive, opened);
            if (!archive.restoring()) return;
            archive.require(has_key_code(each, key_code), "an opening event that holds its key");
            resume(each, core);
        });
    }

protected:
    // `for_each_other(note)` adds keys that are held elsewhere.
    std::size_t count_keys_with(const auto& for_each_other) const {
        key_table<key, nothing<>> seen;
        store_.for_each(
            [&](const attempt& each) { seen.find_or_insert({store_.key_of(each), store_.key_code_of(each)}); });
        for_each_other([&](const key& other) { seen.find_or_insert({other}); });
        return seen.size();
    }

    // As the youngest attempt.
    void adopt(const auto& given, coded<key> owner, engine_core& core) {
        attempt& added = add(owner, ++arrivals_);
        added.state = given.state;
        added.bound = given.bound;
        added.mark = given.mark;
        file_anew(added, core);
    }

    // Asks the pattern what the attempt now waits for.
    VIGIL_INLINE typename store::agenda agenda_of(attempt& moved, turn<Rule>& now) const {
        typename store::agenda wanted;
        running_.root().waits(moved.state, wanted, root_context<false>(moved.bound, now));
        return wanted;
    }

    VIGIL_INLINE void refile(attempt& moved, turn<Rule>& now) {
        store_.template file<false>(moved, store_.key_code_of(moved), agenda_of(moved, now), now.core);
    }

    // Whether the rule's limit leaves no room for this attempt beside so many others.
    VIGIL_INLINE bool is_refused(const auto& unopened, std::size_t others, engine_core& core) {
        if (others < running_.rule.most_pending) [[likely]]
            return false;
        running_.report_limit(core);
        running_.tell([&](auto& observer) { observer.on_refused(&unopened); });
        return true;
    }

    VIGIL_INLINE void drop(attempt& unwanted) {
        running_.tell([&](auto& observer) VIGIL_INLINED { observer.on_dropped(unwanted); });
        store_.remove(unwanted);
    }

    void report_failure(auto& failed, outcome heard, turn<Rule>& now) {
        if constexpr (rule_plan::splits) {
            if (failed.family.has_split) return;
        }
        if (!heard.reported()) return;
        running_.report_failure(failed.bound, now.core, now.key(), heard.why(), standing_of(failed, now).step);
    }

    pending_attempt as_pending(auto& each, const key& owner, engine_core& core) const {
        using names = typename Rule::pattern_type::binds;
        std::size_t done = 0;
        for_each_type<names>(
            [&]<class Binding> { done += slot_of<typename Binding::name>(each.bound).arrival() != 0 ? 1U : 0U; });
        const standing stands = standing_of(each, rule_host<Rule>{running_, core, &owner});
        return {running_.space.name,
                key_text(owner),
                std::string{stands.step},
                done,
                size_of<names>,
                if_ever(stands.due),
                std::string{running_.space.instance}};
    }

    running_rule<Rule>& running_;
    store store_;
    crowd crowd_;
    arrival_number arrivals_ = 0;
    std::uint64_t splits_ = 0;

private:
    candidates<attempt> find_all(crowd& room) const {
        candidates<attempt> found{room};
        store_.for_each([&](attempt& each) { found.add(each); });
        return found;
    }

    attempt& add(coded<key> owner, arrival_number opened) {
        attempt& added = store_.create();
        store_.admit(added, opened, owner, store_.find_home(owner));
        return added;
    }

    void drop_all() {
        find_all(crowd_).for_each([&](attempt& each) {
            partition& home = store_.home_of(each);
            drop(each);
            store_.release(home);
        });
    }

    // The key may be read from the opening event, which may have lost that member since it was saved.
    bool has_key_code([[maybe_unused]] const attempt& restored, [[maybe_unused]] std::uint64_t code) const {
        using holder = typename index_plan<Rule>::key_holder;
        if constexpr (!index_plan<Rule>::has_partitions && !std::is_void_v<holder>) {
            return slot_of<holder>(restored.bound).arrival() != 0 && store_.key_code_of(restored) == code;
        } else {
            return true;
        }
    }

    void resume(attempt& restored, engine_core& core) {
        arrivals_ = std::max(arrivals_, restored.opened);
        if constexpr (rule_plan::splits) {
            if (restored.family.split != age{}.split) restored.family.split = ++splits_;
        }
        file_anew(restored, core);
    }

    void file_anew(attempt& added, engine_core& core) {
        const key& owner = store_.key_of(added);
        turn<Rule> now{{running_, core, &owner}, arrivals_, every_step};
        if constexpr (rule_plan::is_traced) running_.tell([&](auto& observer) { observer.on_restored(added, now); });
        store_.template file<true>(added, store_.key_code_of(added), agenda_of(added, now), core);
    }

    void end_each(const candidates<attempt>& found, sweep pass, engine_core& core) {
        found.for_each([&](attempt& ended) {
            if (pass != sweep::none) ended.mark.attend(pass, core.shard);
            partition& home = store_.home_of(ended);
            const key& owner = store_.key_of(ended);
            turn<Rule> now{{running_, core, &owner}, arrivals_, every_step};
            running_.tell([&](auto& observer) { observer.on_moved(ended, outcome::failure(cause::ended), now); });
            if constexpr (rule_plan::hears_failures) report_failure(ended, outcome::failure(cause::ended), now);
            store_.remove(ended);
            store_.release(home);
        });
    }
};

}  // namespace vigil::detail
