// Which shard has each instance of a scenario. All shards share it, and use it only in their turn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>
#include <vigil/live/shards/hints.hpp>

namespace vigil::live::detail {

// The codes of the values by which events are routed to an instance.
using value_codes = std::vector<std::uint64_t>;

class instance_book {
public:
    std::uint64_t commands_obeyed = 0;

    instance_book(std::size_t shares, affinity group_of, value_codes (*values_of)(const void*))
        : sizes_(shares), group_of_(std::move(group_of)), values_of_(values_of) {}

    std::size_t size() const { return entries_.size(); }
    std::optional<std::size_t> find(const std::string& name) const;

    // The share that has the instance, or else the one that would get it with these parameters.
    std::size_t share_for(const std::string& name, const void* parameters) const;

    // Returns the instance's number, which rises with each.
    std::uint64_t add(const std::string& name, const void* parameters, std::size_t shard);
    void remove(const std::string& name);

    // A restore empties the book, and then every share asks for each instance, oldest first. One that was there before
    // goes back to its share, which may still hold what a snapshot does not.
    void begin_restoring();
    // The instance's number, if that share is to have it.
    std::optional<std::uint64_t> restore(const std::string& name, const void* parameters, std::size_t shard);
    void end_restoring() { former_shares_ = {}; }

    // Oldest first.
    std::vector<std::string> names() const;

private:
    struct entry {
        std::size_t share;
        std::uint64_t number;
        value_codes values;
    };

    struct following {
        std::size_t share = 0;  // of the newest instance that has the value
        std::size_t instances = 0;
    };

    std::size_t share_beside_neighbours(const value_codes& values) const;

    std::unordered_map<std::string, entry> entries_;
    std::unordered_map<std::uint64_t, following> followed_;
    std::unordered_map<std::string, std::size_t> former_shares_;
    std::vector<std::size_t> sizes_;
    affinity group_of_;
    value_codes (*values_of_)(const void* parameters);
    std::uint64_t added_ = 0;
};

}  // namespace vigil::live::detail
