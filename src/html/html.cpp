// The page is fixed text round one variable part: the run as JSON, compressed, in base64. So nothing that an event
// says can be taken for markup, and a large run makes a small file.
#include <vigil/inspect/html.hpp>

#include <zlib.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <new>

#include "page.hpp"
#include "trace_json.hpp"

namespace vigil::inspect {
namespace {

std::string deflated(std::string_view text) {
    constexpr int level = 3;  // the last of the quick ones
    uLongf size = compressBound(text.size());
    std::string packed(size, '\0');
    const int status = compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                                 reinterpret_cast<const Bytef*>(text.data()), text.size(), level);
    if (status != Z_OK) throw std::bad_alloc{};
    packed.resize(size);
    return packed;
}

std::string in_base64(std::string_view bytes) {
    using encoder = boost::archive::iterators::base64_from_binary<
        boost::archive::iterators::transform_width<std::string_view::const_iterator, 6, 8>>;
    return {encoder{bytes.begin()}, encoder{bytes.end()}};  // unpadded, which browsers accept
}

}  // namespace

std::string html_timeline(const trace& run, std::string_view title) {
    constexpr std::string_view placeholder = "{{run}}";
    std::string html{timeline_page};
    return html.replace(html.find(placeholder), placeholder.size(), in_base64(deflated(trace_json(run, title))));
}

}  // namespace vigil::inspect
