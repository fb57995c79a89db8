// One shard's share of a scenario: some of its instances. Each event goes to every share, whose routes do the rest.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vigil/live/shards/crew.hpp>
#include <vigil/live/shards/instance_book.hpp>
#include <vigil/scenario.hpp>

namespace vigil::live::detail {

template <class Scenario>
struct instance_slice {
    using starters = decltype(Scenario::at_start);

    Scenario scenario;
    std::shared_ptr<const starters> at_start;  // taken out of the scenario, since each is created on one share
    std::shared_ptr<instance_book> book;
    share own;

    class runner : public Scenario::runner {
        using whole = typename Scenario::runner;
        using values = typename Scenario::parameters;
        using command = instance_command<values>;

    public:
        runner(instance_slice given, const core::lodging& home)
            : whole(std::move(given.scenario), home),
              at_start_(std::move(given.at_start)),
              book_(std::move(given.book)),
              own_(given.own) {}

        const instance_book& book() const { return *book_; }

        template <class Event>
        VIGIL_INLINE void on_event(const Event& event, core::engine_core& running) {
            if constexpr (std::is_same_v<Event, command>) {
                obey(event, running);
            } else {
                shard_link::of(running).instances = &numbers_;
                whole::on_event(event, running);
            }
        }

        void on_instant(core::engine_core& running) {
            shard_link::of(running).instances = &numbers_;
            whole::on_instant(running);
        }

        void end_instances(core::engine_core& running) {
            shard_link::of(running).instances = &numbers_;
            whole::end_instances(running);
        }

        // For the host. Throws `error`, having changed nothing, if the command is refused.
        void insist(instance_action action, const std::string& name, const values& given, core::engine_core& running) {
            whole::insist(action, name, given, running);
            keep_books(name, given);
        }

        void persist(auto& archive, core::engine_core& running) {
            if (archive.restoring()) archive.finally([this] { book_->end_restoring(); });
            whole::persist(archive, running, keeper{*this}, *at_start_);
        }

    private:
        struct keeper {
            runner& self;

            core::seniority rank_of(const std::string& name) const { return {self.numbers_.find({name}).number}; }

            void start_over() const {
                core::remake(self.numbers_);
                if (self.own_.index == 0) self.book_->begin_restoring();
            }

            bool keeps(const std::string& name, const values& given) const {
                const std::optional<std::uint64_t> number = self.book_->restore(name, &given, self.own_.index);
                if (number) self.numbers_.find_or_insert({name}).number = *number;
                return number.has_value();
            }
        };

        // The shares look at a command one after another, and the first that finds it its own carries it out.
        [[gnu::noinline]] void obey(const command& given, core::engine_core& running) {
            shard_link& link = shard_link::of(running);
            link.instances = nullptr;
            link.attending = {};
            link.await_turn();
            if (book_->commands_obeyed == ++commands_) return;
            const core::acting_scope alone{running, whole::name()};  // the user's code makes the rules
            if (book_->share_for(given.name, &given.parameters) != own_.index) return;
            book_->commands_obeyed = commands_;
            whole::on_event(given, running);
            keep_books(given.name, given.parameters);
        }

        void keep_books(const std::string& name, const values& given) {
            auto& numbered = numbers_.find({name});
            const bool exists = whole::instances().find({name}) != nullptr;
            if (exists && numbers_.is_vacant(numbered)) {
                numbers_.insert({name}).number = book_->add(name, &given, own_.index);
            } else if (!exists && !numbers_.is_vacant(numbered)) {
                numbers_.erase(numbered);
                book_->remove(name);
            }
        }

        std::shared_ptr<const starters> at_start_;
        std::shared_ptr<instance_book> book_;
        share own_;
        instance_numbers numbers_;
        std::uint64_t commands_ = 0;
    };
};

}  // namespace vigil::live::detail
