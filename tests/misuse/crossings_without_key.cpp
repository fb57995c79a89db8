// error: crossings must tell objects apart
#include <vigil/geo/crossings.hpp>
#include <vigil/vigil.hpp>

struct Fix {
    vigil::timestamp time;
    vigil::geo::position where;
};

void run(const vigil::geo::zone_map& zones) {
    const auto part = vigil::geo::crossings("c", vigil::event<Fix, "fix">, vigil::field<&Fix::where>, zones);
#ifdef MISUSE
    const vigil::engine detector{part};
#else
    const vigil::engine detector{part.global()};
#endif
}
