#include <vigil/live/sequencer_metrics.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace vigil::live {
namespace {

void add_source_to(prometheus_page& page, labels tags, const source_metrics& source) {
    tags.emplace_back("source", source.name);
    const auto count = [&](std::string_view name, std::string_view help, const counter& total) {
        page.add_counter(fmt::format("vigil_source_{}_total", name), help, tags, total.value());
    };
    count("received", "Events and heartbeats that have reached the sequencer.", source.received);
    count("duplicates", "Events dropped as copies.", source.duplicates);
    count("late", "Events older than the engine's time.", source.late);
    count("wild", "Events and heartbeats refused for their stamps.", source.wild);
    count("gaps", "Gaps in the sequence numbers.", source.gaps);
    count("missing", "Sequence numbers in those gaps.", source.missing);
    count("queue_full", "Pushes that found the queue full.", source.queue_full);
    page.add_gauge("vigil_source_queue_depth", "Events in the queue.", tags, static_cast<double>(source.queue_depth()));
}

}  // namespace

// Two threads write the two counts, so either may be seen first.
std::uint64_t source_metrics::queue_depth() const {
    const std::uint64_t out = dequeued.value();
    return std::max(enqueued.value(), out) - out;
}

std::vector<std::shared_ptr<const source_metrics>> sequencer_metrics::sources() const {
    const std::lock_guard lock{mutex_};
    return sources_;
}

const source_metrics& sequencer_metrics::source(std::string_view name) const {
    const std::lock_guard lock{mutex_};
    const auto found = std::ranges::find(sources_, name, &source_metrics::name);
    if (found == sources_.end()) throw std::out_of_range{fmt::format("vigil::live: no source is named \"{}\"", name)};
    return **found;
}

std::shared_ptr<source_metrics> sequencer_metrics::add_source(std::string name) {
    auto added = std::make_shared<source_metrics>();
    added->name = std::move(name);
    const std::lock_guard lock{mutex_};
    sources_.push_back(added);
    return added;
}

void sequencer_metrics::drop_last_source() {
    const std::lock_guard lock{mutex_};
    sources_.pop_back();
}

void sequencer_metrics::add_to(prometheus_page& page, const labels& tags) const {
    const auto count = [&](std::string_view name, std::string_view help, const counter& total) {
        page.add_counter(fmt::format("vigil_{}_total", name), help, tags, total.value());
    };
    count("released", "Events put in order and passed on.", released);
    count("released_early", "Events passed on because the sequencer was full.", released_early);
    count("thinned", "Events dropped for a later one of their key.", thinned);
    count("errors", "Errors of the engine, the journal and the sequencer.", errors);
    count("pauses", "Times that the sequencer was polled later than it had asked.", pauses);
    count("clock_steps", "Steps of the system clock.", clock_steps);
    page.add_gauge("vigil_held_events", "Events waiting for earlier ones.", tags, static_cast<double>(held.value()));
    page.add_gauge("vigil_doubted_events", "Events whose stamps are in doubt.", tags,
                   static_cast<double>(in_doubt.value()));
    page.add_gauge("vigil_grace_seconds", "Silence after which the wall clock moves time on.", tags,
                   std::chrono::duration<double>{grace.value()}.count());
    page.add_histogram("vigil_latency_seconds", "From push until the engine has taken the event, for a sample.", tags,
                       latency);
    page.add_histogram("vigil_lateness_seconds", "How far late events were behind the engine's time.", tags, lateness);
    for (const auto& each : sources()) add_source_to(page, tags, *each);
}

std::string sequencer_metrics::prometheus_text(const labels& tags) const {
    prometheus_page page;
    add_to(page, tags);
    return page.text();
}

}  // namespace vigil::live
