// A publisher that sends a stream of orders and acks over UDP on loopback, badly, and the socket that receives it.
#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <optional>
#include <random>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>
#include <vigil/core/time.hpp>

namespace loopback {

using namespace std::chrono_literals;

struct Packet {
    vigil::timestamp time;
    std::uint32_t number;
    std::uint16_t order;
    bool is_ack;
};

// Bound to a free port.
class Socket {
public:
    Socket() : descriptor_(check(socket(AF_INET, SOCK_DGRAM, 0))) {
        address_.sin_family = AF_INET;
        address_.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
        socklen_t size = sizeof(address_);
        check(bind(descriptor_, reinterpret_cast<sockaddr*>(&address_), size));
        check(getsockname(descriptor_, reinterpret_cast<sockaddr*>(&address_), &size));
    }
    Socket(const Socket&) = delete;
    Socket& operator=(const Socket&) = delete;
    ~Socket() { close(descriptor_); }

    [[nodiscard]] int port() const { return ntohs(address_.sin_port); }

    void connect_to(const Socket& peer) const {
        check(connect(descriptor_, reinterpret_cast<const sockaddr*>(&peer.address_), sizeof(peer.address_)));
    }

    void send(const Packet& packet) const { check(::send(descriptor_, &packet, sizeof(packet), 0)); }

    // Nothing if none comes within 50 ms.
    [[nodiscard]] std::optional<Packet> receive() const {
        pollfd wanted{descriptor_, POLLIN, 0};
        Packet packet{};
        if (poll(&wanted, 1, 50) != 1 || recv(descriptor_, &packet, sizeof(packet), 0) != sizeof(packet)) return {};
        return packet;
    }

private:
    template <class Result>
    static Result check(Result result) {
        if (result < 0) throw std::system_error{errno, std::generic_category(), "a loopback socket failed"};
        return result;
    }

    int descriptor_;
    sockaddr_in address_{};
};

inline constexpr std::uint16_t last_before_silence = 100;
inline constexpr std::uint16_t last_order = 220;

// An order every 10 ms, with a second of silence half way. Every fiftieth gets no ack.
inline std::vector<Packet> make_stream(vigil::timestamp start) {
    std::vector<Packet> stream;
    for (std::uint16_t order = 1; order <= last_order; ++order) {
        const vigil::timestamp time = start + order * 10ms + (order > last_before_silence ? 1s : 0s);
        stream.push_back({time, 0, order, false});
        if (order % 50 != 0) stream.push_back({time + 2ms, 0, order, true});
    }
    for (std::uint32_t number = 0; Packet & packet : stream) packet.number = ++number;
    return stream;
}

// Each packet is up to 5 ms late, and some go twice. Lines 0 and 1 lose different ones.
inline void publish(const std::vector<Packet>& stream, const Socket& out, unsigned line) {
    std::mt19937 random{line};
    std::vector<std::pair<std::chrono::nanoseconds, Packet>> schedule;
    for (const Packet& packet : stream) {
        const int copies = packet.number % 16 == 7 * line ? 0 : random() % 10 == 0 ? 2 : 1;
        for (int copy = 0; copy < copies; ++copy) {
            schedule.emplace_back(packet.time - stream.front().time + static_cast<int>(random() % 5000) * 1us, packet);
        }
    }
    std::ranges::sort(schedule, {}, &decltype(schedule)::value_type::first);
    const auto start = std::chrono::steady_clock::now();
    for (const auto& [due, packet] : schedule) {
        std::this_thread::sleep_until(start + due);
        out.send(packet);
    }
}

}  // namespace loopback
