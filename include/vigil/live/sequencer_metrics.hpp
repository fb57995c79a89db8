// What a sequencer and its runner count. Any thread may read it while they run.
#pragma once

#include <vigil/live/metrics.hpp>
#include <vigil/live/prometheus.hpp>
#include <vigil/live/queue.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace vigil::live {

struct source_metrics {
    std::string name;

    counter received;  // events and heartbeats
    counter duplicates;
    counter late;
    counter wild;
    counter gaps;     // for a pair of copies, counted at the original
    counter missing;  // the numbers in those gaps
    counter dequeued;

    // The producer's thread writes these.
    alignas(detail::apart) counter enqueued;
    alignas(detail::apart) counter queue_full;

    [[nodiscard]] std::uint64_t queue_depth() const;
};

class sequencer_metrics {
public:
    counter released;
    counter released_early;  // because the sequencer was full
    counter thinned;
    counter errors;
    counter pauses;
    counter clock_steps;
    gauge<std::size_t> held;
    gauge<std::size_t> in_doubt;
    gauge<std::chrono::nanoseconds> grace;
    histogram latency;   // from a source's push until the engine has taken the event
    histogram lateness;  // of late events, behind the engine's time

    [[nodiscard]] std::vector<std::shared_ptr<const source_metrics>> sources() const;
    // Throws std::out_of_range if there is no such source.
    [[nodiscard]] const source_metrics& source(std::string_view name) const;

    void add_to(prometheus_page& page, const labels& tags = {}) const;
    [[nodiscard]] std::string prometheus_text(const labels& tags = {}) const;

    std::shared_ptr<source_metrics> add_source(std::string name);
    void drop_last_source();

private:
    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<const source_metrics>> sources_;
};

}  // namespace vigil::live
