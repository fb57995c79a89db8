// Built with -fno-exceptions. With an argument it makes an error that has no handler, which must abort.
#include <csignal>
#include <cstdlib>
#include <vigil/vigil.hpp>

using namespace vigil;
using namespace std::chrono_literals;

namespace {

struct Beat {
    timestamp time;
    int source;
};

}  // namespace

int main(int argc, char**) {
    constexpr auto beat = event<Beat, "beat">;
    constexpr auto source = field<&Beat::source>;
    int matches = 0;
    int errors = 0;
    const auto tally = [&](const auto&) { ++matches; };
    any_engine<Beat> detector{
        rule("silent", sequence(beat, not_within(1s, event<Beat, "next">))).per(source).then(tally),
        rule("busy", beat.where(view(beat).last(1s).count() == 2)).per(source).then(tally)};
    if (argc == 1) detector.on_error([&](const error&) { ++errors; });
    if (argc > 1) static_cast<void>(std::signal(SIGABRT, [](int) { std::_Exit(0); }));

    detector.push(Beat{timestamp{5s}, 1});
    detector.push(Beat{timestamp{5s}, 1});
    detector.push(Beat{timestamp{4s}, 1});
    detector.advance_to(timestamp{9s});
    return matches == 2 && errors == 1 ? 0 : 1;
}
