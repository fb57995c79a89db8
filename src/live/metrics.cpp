#include <vigil/live/metrics.hpp>

#include <cmath>

namespace vigil::live {

std::uint64_t histogram::count_up_to(std::chrono::nanoseconds span) const {
    std::uint64_t total = 0;
    for (std::size_t bucket = 0; bucket <= bucket_of(span); ++bucket) total += buckets_[bucket].value();
    return total;
}

std::chrono::nanoseconds histogram::quantile(double share) const {
    const auto total = static_cast<double>(count());
    const double rank = std::max(1.0, std::ceil(std::min(share, 1.0) * total));
    double seen = 0;
    for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
        seen += static_cast<double>(buckets_[bucket].value());
        if (seen >= rank) return upper_end(bucket);
    }
    return {};
}

std::chrono::nanoseconds histogram::upper_end(std::size_t bucket) {
    const std::size_t doublings = std::max<std::size_t>(bucket / per_doubling, 1) - 1;
    const std::uint64_t end = std::uint64_t{bucket - doublings * per_doubling + 1} << doublings;
    return std::chrono::nanoseconds{std::min<std::uint64_t>(end, std::chrono::nanoseconds::max().count())};
}

}  // namespace vigil::live
