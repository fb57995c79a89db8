// A registry of web services tells its clients what they have asked to hear of, and keeps each service's history.
#include <unistd.h>

#include <boost/describe.hpp>
#include <filesystem>
#include <vigil/history.hpp>
#include <vigil/subscriptions.hpp>

#include "market.hpp"

using namespace vigil;
using namespace std::chrono_literals;

struct ServiceEvent {
    timestamp time;
    std::string service;
};
struct Published : ServiceEvent {
    std::string provider;
};
struct Revised : ServiceEvent {
    int revision = 0;
};
struct Invoked : ServiceEvent {
    int millis = 0;
};
BOOST_DESCRIBE_STRUCT(ServiceEvent, (), (time, service))
BOOST_DESCRIBE_STRUCT(Published, (ServiceEvent), (provider))
BOOST_DESCRIBE_STRUCT(Revised, (ServiceEvent), (revision))
BOOST_DESCRIBE_STRUCT(Invoked, (ServiceEvent), (millis))

std::string event_topic(const Published& event) { return "registry/" + event.service; }
std::string event_topic(const Revised& event) { return "registry/" + event.service; }

constexpr auto revised = event<Revised, "revised">;
constexpr auto call = event<Invoked, "call">;

using Registry = broker<Published, Revised, Invoked>;
using History = history::store<Published, Revised, Invoked>;

std::string words_for(const occurrence<Published, Revised, Invoked>& it) {
    if (it.is_match()) return fmt::format("{} is slow since revision {}", it.key(), it[revised]->revision);
    if (const auto* event = it.get_if<Published>()) return event->service + " published by " + event->provider;
    if (const auto* event = it.get_if<Revised>()) return fmt::format("{} revision {}", event->service, event->revision);
    return fmt::format("{} took {} ms", it.get<Invoked>().service, it.get<Invoked>().millis);
}

void show(std::string_view client, const Registry::notice& notice) {
    const std::string what =
        notice.kind() == notice_kind::lost ? fmt::format("{} lesser notices dropped", notice.lost())
        : notice.is_last() ? fmt::format("over: {}", notice.reason().empty() ? "the lease ran out" : notice.reason())
                           : words_for(notice);
    fmt::print("{}  {:<9} {}{}\n", market::clock(notice.time()), client, what,
               notice.in_match() ? " (in a match)" : "");
}

// Ten minutes of calls, one a second. Revision 2 of `quotes` is a bad one, until revision 3 replaces it.
void play(auto& detector, int from_second, int to_second, market::dice& dice) {
    const std::array<std::string, 3> services{"quotes", "billing", "sms"};
    for (int second = from_second; second < to_second; ++second) {
        const ServiceEvent base{market::open + second * 1s, services.at(static_cast<std::size_t>(second % 3))};
        if (second < 3) detector.push(Published{base, second == 2 ? "Telco" : "Acme"});
        if (second == 100 || second == 300) detector.push(Revised{base, 2});
        if (second == 315) detector.push(Revised{base, 3});
        const bool is_bad = base.service == "quotes" && second >= 300 && second < 315;
        detector.push(
            Invoked{base, is_bad || dice.between(1, 100) == 1 ? dice.between(400, 900) : dice.between(20, 90)});
    }
}

void watch(const std::filesystem::path& file) {
    const Registry registry{"registry"};
    const History log{file, {.correlations = {{"service", {"service"}}}}};

    const auto slow_call = call.where(call[field<&Invoked::millis>] > 300);
    const auto regression = rule("regression", sequence(revised, count_in_window(3, 10s, slow_call)).within(1min))
                                .per(field<&ServiceEvent::service>)
                                .with_action(publish_to(registry, {.topic = "alerts"}))
                                .with_action(history::keep_in(log));
    engine detector{history::keep_events(log), regression, registry};
    const auto clients = detector[registry];

    const auto printing = [](std::string_view client) {
        return [client](const auto& notice) { show(client, notice); };
    };
    const auto portal = clients.subscribe(on_topic("registry"), 4min, printing("portal"));
    clients.subscribe(events_of<Invoked>().where(where("service", "==", "sms") && where("millis", ">=", 400)), 5min,
                      printing("telco"));
    clients.subscribe(matches_of("regression"), lease::forever(), printing("pager"));
    const auto operations = clients.subscribe(
        everything(), 1h, mailbox{12, when_full::drop_least, {by_match(), by_rarity(), by_priority("millis")}});

    fmt::print("Pushed as they happen:\n");
    market::dice dice;
    play(detector, 0, 200, dice);
    clients.renew(portal, 2min);
    play(detector, 200, 310, dice);

    fmt::print("\nPulled best first, out of {}:\n", clients.status(operations).notices);
    for (const auto& notice : clients.pull(operations, 20)) show("operator", notice);

    fmt::print("\nPushed later:\n");
    play(detector, 310, 600, dice);
    clients.end_all("the registry is closing");

    fmt::print("\nThe history of quotes, around its revisions:\n");
    const history::scope around{
        .from = market::open + 295s, .to = market::open + 320s, .about = {{"service", "quotes"}}};
    for (const auto& entry : log.find(everything(), around))
        fmt::print("{}  {}\n", market::clock(entry.time()), words_for(entry));
}

// Give it a file name to keep the history for the sqlite3 shell.
int main(int count, char** arguments) {
    const auto scratch = std::filesystem::temp_directory_path() / fmt::format("service_watch-{}.db", getpid());
    try {
        watch(count > 1 ? arguments[1] : scratch);
    } catch (const error& problem) {
        fmt::print(stderr, "{}\n", problem.what());
        return 1;
    }
    std::filesystem::remove(scratch);
}
