// Runs the generated rules on commands from stdin, and writes all that the engine does to stdout.
//
//   rule NUMBER [NAME VALUE]...    start a fresh engine
//   push TYPE TIME KEY V NUMBER
//   advance TIME
//   end
//
// The first run and every fifth after it have a twin, which is saved and restored after every input and must do just
// the same. Each case of cases.txt is a first run.
#include <algorithm>
#include <functional>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "session.hpp"

namespace reference {
namespace {

std::map<int, session_maker>& subjects() {
    static std::map<int, session_maker> all;
    return all;
}

template <class T>
T next(std::istream& words) {
    T value{};
    words >> value;
    return value;
}

vigil::timestamp next_time(std::istream& words) {
    return vigil::timestamp{std::chrono::nanoseconds{next<std::int64_t>(words)}};
}

std::ostringstream& transcript() {
    static std::ostringstream written;
    return written;
}

class twin_run {
public:
    twin_run(std::istream& words, bool has_twin) : make_(subjects().at(next<int>(words))) {
        for (std::string name; words >> name;) words >> given_[name];
        unbroken_ = make_(given_);
        if (has_twin) restored_ = make_(given_);
    }

    std::string paths() const { return unbroken_->paths(); }

    std::string respond(const std::function<void(session&)>& input) {
        std::string expected = response_of(*unbroken_, input);
        if (!restored_) return expected;
        const std::string found = response_of(*restored_, input);
        if (found != expected) throw std::logic_error{"a restored engine gave" + found + "\ninstead of" + expected};
        restart();
        if (restored_->next_deadline() != unbroken_->next_deadline())
            throw std::logic_error{"a restored engine has another deadline"};
        return expected;
    }

private:
    static std::string response_of(session& running, const std::function<void(session&)>& input) {
        transcript().str("");
        input(running);
        transcript() << "\npending " << running.pending_attempts() << "\nkeys " << running.live_keys();
        return transcript().str();
    }

    // Now into a new engine, and now into the one that holds the state already.
    void restart() {
        const vigil::durable::snapshot saved = vigil::durable::save(*restored_);
        if (++restarts_ % 3 != 0) restored_ = make_(given_);
        vigil::durable::restore(*restored_, saved);
    }

    session_maker make_;
    settings given_;
    std::unique_ptr<session> unbroken_;
    std::unique_ptr<session> restored_;
    int restarts_ = 0;
};

void serve() {
    std::unique_ptr<twin_run> running;
    int runs = 0;
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream words{line};
        const auto command = next<std::string>(words);
        if (command == "rule") {
            running = std::make_unique<twin_run>(words, runs++ % 5 == 0);
        } else if (command == "end") {
            std::cout << "\nend " << std::exchange(running, nullptr)->paths() << std::endl;  // NOLINT(*-avoid-endl)
        } else if (command == "push") {
            const auto type = next<char>(words);
            const Row row{next_time(words), next<char>(words), next<int>(words), next<int>(words)};
            std::cout << running->respond([&](session& each) { each.push(type, row); });
        } else {
            std::cout << running->respond([time = next_time(words)](session& each) { each.advance_to(time); });
        }
    }
}

}  // namespace

subject::subject(int number, session_maker make) { subjects()[number] = make; }

void write_ending(std::string_view outcome, vigil::timestamp time, char key) {
    std::string word{outcome};
    std::ranges::replace(word, ' ', '_');
    transcript() << '\n' << word << ' ' << time.time_since_epoch().count() << ' ' << key;
}

void write_binding(const char* name, const Row* row) {
    if (row != nullptr) transcript() << ' ' << name << '=' << row->number;
}

void write_figure(const char* name, std::uint64_t value) { transcript() << ' ' << name << '=' << value; }

void write_error() { transcript() << "\nerror"; }

std::int64_t setting(const settings& given, const char* name) { return given.at(name); }

}  // namespace reference

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    reference::serve();
}
