// Bytes to UTF-8, by ICU.
#pragma once

#include <unicode/ucnv.h>

#include <memory>
#include <string>
#include <string_view>

namespace vigil::record::detail {

class decoder {
public:
    decoder(std::string file, std::string encoding);

    // The text of the next block of bytes, valid until the next call. An empty block marks the end.
    [[nodiscard]] std::string_view decode(std::string_view bytes);

private:
    using converter = std::unique_ptr<UConverter, decltype(&ucnv_close)>;

    void begin(std::string_view& bytes);

    std::string file_;
    std::string encoding_;
    bool begun_ = false;
    converter from_{nullptr, ucnv_close};  // null for UTF-8, which passes through
    converter to_{nullptr, ucnv_close};
    std::string text_;
};

}  // namespace vigil::record::detail
