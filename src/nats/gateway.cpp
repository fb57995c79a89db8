#include "gateway.hpp"

#include <algorithm>
#include <stdexcept>
#include <vigil/nats/events.hpp>
#include <vigil/record/error.hpp>

#include "lease.hpp"

namespace vigil::nats::detail {
namespace {

using record::detail::json_node;

// A position is a message's number, and then an input's index in it.
constexpr unsigned index_bits = 20;
constexpr std::size_t most_inputs = (std::size_t{1} << index_bits) - 1;
constexpr std::uint64_t numbered_by_client = std::uint64_t{1} << (position_bits - 1);

std::uint64_t first_position(const stored_message& given) {
    const std::string_view stated = given.contents.header("Vigil-Number");
    if (stated.empty()) return given.sequence << index_bits;
    const std::uint64_t number = parse_number<std::uint64_t>(stated).value_or(numbered_by_client);
    if (number >= numbered_by_client >> index_bits)
        throw std::invalid_argument{"Vigil-Number is not a whole number below 2^35"};
    return numbered_by_client | number << index_bits;
}

template <class T>
std::optional<T> value_in(const json_node* node) {
    std::optional<T> value;
    if (node != nullptr) record::detail::set_from(*node, value);
    return value;
}

}  // namespace

void require_members(const json_node& node, const std::vector<json_member>& members, bool needs_time) {
    std::vector<std::string_view> names;
    names.reserve(members.size());
    for (const json_member& each : members) names.push_back(each.name);
    const std::vector<const json_node*> values = node.members(names);
    for (std::size_t i = 0; i < members.size(); ++i) {
        if (values[i] == nullptr && !members[i].is_optional && (needs_time || names[i] != "time"))
            node.refuse(fmt::format("an object with the key {}", names[i]));
    }
}

struct gateway::request {
    std::optional<std::size_t> type;
    std::optional<timestamp> time;
    bool loads;
    bool ends_instances;
    bool finishes;
};

gateway::gateway(crew& team, const jetstream& server, std::uint64_t epoch)
    : team_(team),
      here_(team.here),
      server_(server),
      epoch_(epoch),
      stream_(here_.naming.json({}).stream),
      input_(server, stream_, 0),
      dead_letters_(server, here_.naming.out(output::dead_letters, "json"), epoch, 1) {
    for (const routed_type& type : here_.layout.types) {
        keys_.push_back(type.name);
        events_.push_back(type.methods->make());
    }
    keys_.insert(keys_.end(), {"at", "load", "end_instances", "finish"});
}

gateway::request gateway::read(const json_node& node, bool is_timeless) {
    const std::vector<const json_node*> values = node.members(keys_);
    const auto* const others = values.data() + events_.size();
    request asked{{},
                  value_in<timestamp>(others[0]),
                  value_in<bool>(others[1]).value_or(false),
                  value_in<bool>(others[2]).value_or(false),
                  value_in<bool>(others[3]).value_or(false)};
    if (is_timeless && asked.time) node.refuse("no \"at\", since this subject is for the cluster's own time");
    for (std::size_t type = 0; type < events_.size(); ++type) {
        if (values[type] == nullptr) continue;
        if (std::exchange(asked.type, type) || asked.ends_instances) node.refuse("one input, or an array of several");
        const bool needs_time = !is_timeless && !asked.loads && !asked.time;
        const auto own = here_.layout.types[type].methods->read_json(*values[type], needs_time, events_[type].get());
        if (needs_time) asked.time = own;
        if (needs_time && !own) node.refuse("the key \"at\", since this type of event has no time");
    }
    if (!asked.type && !asked.time && !asked.ends_instances && !asked.finishes)
        node.refuse(fmt::format("one of the keys {}", fmt::join(keys_, ", ")));
    return asked;
}

// One that joins starts at the cluster's time, which should count all that came before it in the stream.
feed& gateway::feed_of(std::uint32_t publisher) {
    if (!feeds_.contains(publisher)) {
        flush();
        if (lease_record::in(server_.last(here_.naming.lease(0))).epoch > epoch_) throw fenced_off{};
    }
    return feeds_.try_emplace(publisher, here_, server_, publisher).first->second;
}

// A dead letter goes out before the position passes it, or a successor would not find the input late.
void gateway::flush() {
    dead_letters_.flush();
    for (auto& [number, each] : feeds_) {
        if (each.batches().has_news()) each.flush();
    }
}

void gateway::finish(std::uint32_t publisher) {
    dead_letters_.flush();
    feed_of(publisher).finish();
    feeds_.erase(publisher);
}

void gateway::obey(const request& asked, std::uint32_t publisher, std::uint64_t position) {
    feed& events = feed_of(publisher);
    if (events.position >= numbered_by_client && position < numbered_by_client)
        throw std::invalid_argument{"it has no Vigil-Number, and earlier messages of its publisher had one"};
    is_finishing_ = asked.finishes && position >= events.position;
    if (position > events.position) {
        events.position = position;
        const void* const event = asked.type ? events_[*asked.type].get() : nullptr;
        if (asked.type && !asked.loads && !asked.time) {
            events.push_now(*asked.type, event);
        } else if (asked.type && !asked.loads) {
            events.push(*asked.type, event, *asked.time);
        } else {
            events.advance_to(asked.time.value_or(events.now));
            if (asked.type) events.load(*asked.type, event);
            if (asked.ends_instances) events.end_instances();
        }
    }
    if (events.batches().is_full()) flush();
}

void gateway::refuse(std::string_view cause, const stored_message& given, std::optional<std::size_t> index) {
    const std::string letter = dead_letter(cause, given, index);
    if (dead_letters_.add(0, given.sequence << index_bits | index.value_or(0), letter))
        team_.tell("a JSON message has a dead letter: " + letter);
}

void gateway::take(const stored_message& given) {
    const auto guarded = [&](std::optional<std::size_t> index, const auto& work) {
        try {
            work();
        } catch (const record::read_error& problem) {
            refuse(problem.what(), given, index);
        } catch (const std::invalid_argument& problem) {
            refuse(problem.what(), given, index);
        } catch (const error& problem) {
            refuse(problem.what(), given, index);
        }
    };
    guarded(std::nullopt, [&] {
        const std::string_view tail = given.contents.subject().substr(here_.naming.json({}).subject.size());
        const bool is_timeless = tail == "now";
        const std::uint32_t publisher =
            is_timeless ? timeless_publisher : parse_number<std::uint32_t>(tail).value_or(0);
        if (!is_timeless) require_publisher(publisher);
        const std::uint64_t first = is_timeless ? given.sequence << index_bits : first_position(given);

        const json_node root = json_node::parse(given.contents.data());
        const std::span<const json_node> inputs = root.is_array() ? root.elements() : std::span{&root, 1};
        if (inputs.size() > most_inputs) root.refuse(fmt::format("at most {} inputs", most_inputs));
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            guarded(root.is_array() ? std::optional{i} : std::nullopt,
                    [&] { obey(read(inputs[i], is_timeless), publisher, first + i + 1); });
            if (std::exchange(is_finishing_, false)) finish(publisher);
        }
    });
    const auto idle = std::ranges::find_if(
        feeds_, [](const auto& each) { return each.first == timeless_publisher || each.second.has_joined_in_vain(); });
    if (idle != feeds_.end()) finish(idle->first);
}

void gateway::work(milliseconds limit) {
    constexpr int most_messages = 1024;
    std::uint64_t last = 0;
    for (int taken = 0; taken < most_messages; ++taken, limit = {}) {
        const std::optional<stored_message> next = input_.next(limit);
        if (!next) break;
        take(*next);
        last = next->sequence;
    }
    if (last == 0 && !has_leftovers_) return;
    flush();
    read_ = std::max(read_, last);
    has_leftovers_ = !server_.remove_before(stream_, read_ + 1);
}

}  // namespace vigil::nats::detail
