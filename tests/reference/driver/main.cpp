// Runs the generated rules on commands from stdin, and writes all that the engine does to stdout.
//
//   rule NUMBER [NAME VALUE]...    start a fresh engine
//   push TYPE TIME KEY V NUMBER
//   advance TIME
//   end
#include <algorithm>
#include <iostream>
#include <sstream>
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

std::unique_ptr<session> start(std::istream& words) {
    const session_maker make = subjects().at(next<int>(words));
    settings given;
    for (std::string name; words >> name;) words >> given[name];
    return make(given);
}

void serve() {
    std::unique_ptr<session> running;
    for (std::string line; std::getline(std::cin, line);) {
        std::istringstream words{line};
        const auto command = next<std::string>(words);
        if (command == "rule") {
            running = start(words);
        } else if (command == "end") {
            std::cout << "\nend " << std::exchange(running, nullptr)->paths() << std::endl;  // NOLINT(*-avoid-endl)
        } else {
            if (command == "push") {
                const auto type = next<char>(words);
                running->push(type, Row{next_time(words), next<char>(words), next<int>(words), next<int>(words)});
            } else {
                running->advance_to(next_time(words));
            }
            std::cout << "\npending " << running->pending_attempts() << "\nkeys " << running->live_keys();
        }
    }
}

}  // namespace

subject::subject(int number, session_maker make) { subjects()[number] = make; }

void write_ending(std::string_view outcome, vigil::timestamp time, char key) {
    std::string word{outcome};
    std::ranges::replace(word, ' ', '_');
    std::cout << '\n' << word << ' ' << time.time_since_epoch().count() << ' ' << key;
}

void write_binding(const char* name, const Row* row) {
    if (row != nullptr) std::cout << ' ' << name << '=' << row->number;
}

void write_figure(const char* name, std::uint64_t value) { std::cout << ' ' << name << '=' << value; }

void write_error() { std::cout << "\nerror"; }

std::int64_t setting(const settings& given, const char* name) { return given.at(name); }

}  // namespace reference

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    reference::serve();
}
