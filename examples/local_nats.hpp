// NATS servers and other processes on this machine, for the example, the tests and the benchmark. None outlives the
// thread that started it, even if that is killed.
#pragma once

#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/os.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <deque>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

namespace local {

inline int checked(int result, const char* call) {
    if (result < 0) throw std::system_error{errno, std::generic_category(), call};
    return result;
}

// Returns whether it came true within two minutes.
[[nodiscard]] bool eventually(const auto& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{2};
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds{25});
    }
    return true;
}

inline std::string this_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

// Destroying it kills it.
class Process {
public:
    explicit Process(std::vector<std::string> command) {
        std::vector<char*> arguments;
        arguments.reserve(command.size() + 1);
        for (std::string& each : command) arguments.push_back(each.data());
        arguments.push_back(nullptr);
        const pid_t parent = getpid();
        id_ = checked(fork(), "fork");
        if (id_ != 0) return;
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent) execvp(arguments[0], arguments.data());
        _exit(127);
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() {
        signal(SIGKILL);
        if (!status_) waitpid(id_, nullptr, 0);
    }

    void signal(int number) const {
        if (!status_) kill(id_, number);
    }

    // As waitpid gives it, once it has ended.
    std::optional<int> status() {
        if (int found = 0; !status_ && waitpid(id_, &found, WNOHANG) == id_) status_ = found;
        return status_;
    }

private:
    pid_t id_;
    std::optional<int> status_;
};

// A free port of 127.0.0.1. It stays bound, so that nobody else gets it while its server is down.
class Port {
public:
    Port() {
        const int yes = 1;
        socklen_t size = sizeof address_;
        checked(setsockopt(socket_, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes), "setsockopt");
        checked(bind(socket_, address(), size), "bind");
        checked(getsockname(socket_, address(), &size), "getsockname");
    }
    Port(const Port&) = delete;
    Port& operator=(const Port&) = delete;
    ~Port() { close(socket_); }

    std::string text() const { return fmt::format("127.0.0.1:{}", ntohs(address_.sin_port)); }

    bool is_served() {
        const int probe = open_socket();
        const bool connected = connect(probe, address(), sizeof address_) == 0;
        close(probe);
        return connected;
    }

private:
    static int open_socket() { return checked(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket"); }
    sockaddr* address() { return reinterpret_cast<sockaddr*>(&address_); }

    int socket_ = open_socket();
    sockaddr_in address_{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
};

class Folder {
public:
    Folder() {
        std::string name = std::filesystem::temp_directory_path() / "vigil-nats-XXXXXX";
        checked(mkdtemp(name.data()) != nullptr ? 0 : -1, "mkdtemp");
        path = name;
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path;
};

// One server, or several as a cluster. They are named 0, 1 and so on.
class Servers {
public:
    explicit Servers(std::size_t count = 1, const std::string& settings = {}) : members_(count) {
        std::string routes;
        for (const Member& each : members_) routes += fmt::format("\"nats://{}\"\n", each.routes.text());
        for (std::size_t i = 0; i < count; ++i) {
            auto config = fmt::output_file(file(i, ".conf"));
            config.print(
                "server_name: \"{}\"\nlisten: \"{}\"\nlog_file: \"{}\"\njetstream {{ store_dir: \"{}\" }}\n{}\n", i,
                members_[i].clients.text(), file(i, ".log"), file(i, ""), settings);
            if (count > 1)
                config.print("cluster {{ name: local, listen: \"{}\", routes: [{}] }}\n", members_[i].routes.text(),
                             routes);
        }
        for (std::size_t i = 0; i < count; ++i) start(i);
    }

    std::vector<std::string> urls() const {
        std::vector<std::string> all;
        all.reserve(members_.size());
        for (const Member& each : members_) all.push_back("nats://" + each.clients.text());
        return all;
    }

    void start(std::size_t i) {
        Process& started = members_[i].process.emplace(std::vector<std::string>{"nats-server", "-c", file(i, ".conf")});
        if (!eventually([&] { return started.status() || members_[i].clients.is_served(); }) || started.status())
            throw std::runtime_error{"nats-server did not start: it must be on the PATH, where ./dev puts it"};
    }

    void kill(std::size_t i) { members_[i].process.reset(); }

private:
    struct Member {
        Port clients;
        Port routes;
        std::optional<Process> process;
    };

    std::string file(std::size_t i, std::string_view ending) const {
        return folder_.path / fmt::format("{}{}", i, ending);
    }

    Folder folder_;
    std::deque<Member> members_;
};

}  // namespace local
