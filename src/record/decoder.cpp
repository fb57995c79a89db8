#include "decoder.hpp"

#include <vigil/record/error.hpp>

#include <fmt/core.h>

#include <cstdint>
#include <utility>

namespace vigil::record::detail {

decoder::decoder(std::string file, std::string encoding) : file_{std::move(file)}, encoding_{std::move(encoding)} {}

void decoder::begin(std::string_view& bytes) {
    begun_ = true;
    UErrorCode status = U_ZERO_ERROR;
    std::int32_t mark_size = 0;
    const auto size = static_cast<std::int32_t>(bytes.size());
    if (const char* marked = ucnv_detectUnicodeSignature(bytes.data(), size, &mark_size, &status)) encoding_ = marked;
    bytes.remove_prefix(static_cast<std::size_t>(mark_size));
    if (encoding_ == "UTF-8") return;

    from_.reset(ucnv_open(encoding_.c_str(), &status));
    to_.reset(ucnv_open("UTF-8", &status));
    ucnv_setToUCallBack(from_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
    if (U_FAILURE(status)) throw read_error{{file_}, fmt::format("there is no encoding {}", excerpt(encoding_))};
}

std::string_view decoder::decode(std::string_view bytes) {
    const auto last = static_cast<UBool>(bytes.empty());
    if (last) bytes = "";  // ICU refuses a null pointer
    if (!begun_) begin(bytes);
    if (!from_) return bytes;

    // Room for the worst case, so that nothing is left in the pivot between calls.
    text_.resize(4 * bytes.size() + 16);
    char* out = text_.data();
    const char* in = bytes.data();
    UChar pivot[1024];
    UChar* pivot_in = pivot;
    UChar* pivot_out = pivot;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.get(), from_.get(), &out, out + text_.size(), &in, in + bytes.size(), pivot, &pivot_in,
                   &pivot_out, std::end(pivot), /*reset=*/0, last, &status);
    if (U_FAILURE(status)) throw read_error{{file_}, fmt::format("the text is not valid {}", encoding_)};
    return {text_.data(), out};
}

}  // namespace vigil::record::detail
