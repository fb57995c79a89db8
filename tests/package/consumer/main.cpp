// What a project outside the checkout builds against vigil::vigil.
#include <vigil/vigil.hpp>

using namespace std::chrono_literals;

struct Beat {
    vigil::timestamp time;
    int source;
};

int main() {
    constexpr auto beat = vigil::event<Beat, "beat">;
    constexpr auto next = vigil::event<Beat, "next">;
    std::string alert;
    vigil::engine detector{vigil::rule("silent", vigil::sequence(beat, vigil::not_within(1s, next)))
                               .per(vigil::field<&Beat::source>)
                               .then([&](const auto& m) { alert = fmt::format("{} is silent", m.key()); })};
    detector.push(Beat{vigil::timestamp{1s}, 7});
    detector.advance_to(vigil::timestamp{2s});
    return alert == "7 is silent" ? 0 : 1;
}
