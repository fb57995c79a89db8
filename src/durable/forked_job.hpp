// A job in a child process, which sees memory as it was when it began, while the parent goes on changing it.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

namespace vigil::durable::detail {

class forked_job {
public:
    // Of the host's descriptors the child keeps only the standard ones and `kept`. It dies with its parent, and when
    // `patience` is up: a lock that another thread held at the fork is never released there.
    forked_job(const std::function<void()>& job, int kept, std::chrono::seconds patience);
    forked_job(const forked_job&) = delete;
    forked_job& operator=(const forked_job&) = delete;
    ~forked_job();  // waits

    [[nodiscard]] bool has_ended(bool waits);

    // Once it has ended. That it could not be started is a failure too.
    [[nodiscard]] std::optional<std::string> failure() const;

private:
    struct verdict;

    std::unique_ptr<verdict, void (*)(verdict*)> verdict_;
    pid_t child_ = -1;
    int cause_ = 0;  // of a failure to start
};

}  // namespace vigil::durable::detail
