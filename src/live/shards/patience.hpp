// One thread's wait for the others to get further.
//
// Ringing a bell at every input would cost too much, so a thread rings only when it runs out of work itself. A sleeper
// whose turn comes sooner than that finds out by waking now and then.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "commons.hpp"

namespace vigil::live::detail {

class patience {
public:
    // `has_news` is set whenever the thread gets further.
    patience(commons& shared, bool& has_news) : shared_(shared), has_news_(has_news) {}
    patience(const patience&) = delete;
    patience& operator=(const patience&) = delete;
    ~patience() { renew(); }

    // Call it between two looks at what is awaited.
    void pause() {
        if (has_news_) announce(shared_, has_news_);
        if (heard_) {
            shared_.news_bell.wait(waiting::sleep, std::chrono::microseconds{500},
                                   [&] { return shared_.news.load() != *heard_; });
        } else if (is_worn_out()) {
            ++shared_.weary;
        } else {
            return relax();
        }
        heard_ = shared_.news.load();
    }

    // The thread has found work, so its next wait starts afresh.
    void renew() {
        if (heard_) --shared_.weary;
        since_.reset();
        heard_.reset();
    }

    // News that finds nobody weary is kept, in case one was just becoming so.
    static void announce(commons& shared, bool& has_news) {
        if (shared.weary.load() == 0) return;
        has_news = false;
        ++shared.news;
        shared.news_bell.ring();
    }

private:
    bool is_worn_out() {
        constexpr unsigned looks_per_reading = 16;
        if (++looks_ % looks_per_reading != 0 || shared_.options.wait == waiting::spin) return false;
        const auto now = std::chrono::steady_clock::now();
        if (!since_) since_ = now;
        return now - *since_ >= shared_.spin;
    }

    commons& shared_;
    bool& has_news_;
    unsigned looks_ = 0;
    std::optional<std::chrono::steady_clock::time_point> since_;
    std::optional<std::uint64_t> heard_;  // the news as it was before the last look, once the thread is weary
};

}  // namespace vigil::live::detail
