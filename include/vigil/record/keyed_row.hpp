// A row whose values carry their own keys, as in JSON and FIX. A parser fills one slot for each key that is wanted.
#pragma once

#include <vigil/record/column_key.hpp>
#include <vigil/record/format/format.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace vigil::record::detail {

class keyed_row {
public:
    enum class presence : std::uint8_t { absent, similar_key, exact_key, repeated };

    struct slot {
        padded_view value{};
        presence found = presence::absent;

        void fill(std::string_view text, presence match = presence::exact_key) {
            if (match > found) {
                *this = {{text}, match};
            } else if (match == found) {
                found = presence::repeated;
            }
        }
    };

    // The slot of each requested value.
    [[nodiscard]] std::span<const std::size_t> indexes() const { return indexes_; }

    [[nodiscard]] std::size_t line() const { return line_; }
    [[nodiscard]] const std::string& file() const { return file_; }

    [[nodiscard]] bool is_plain(std::size_t index, bool /*numeric*/) const {
        return slots_[index].found == presence::exact_key;
    }
    [[nodiscard]] padded_view text(std::size_t index) const { return slots_[index].value; }

    template <value_format Format>
    [[nodiscard]] [[gnu::noinline]] value_of<Format> read(std::size_t index, const Format& format) {
        const slot& wanted = slots_[index];
        if (wanted.found == presence::absent) {
            if constexpr (accepts_absence<Format>) return {};
            refuse(index, format.expected(""));
        }
        if (wanted.found != presence::repeated) {
            if (auto value = format.parse(wanted.value.text)) return *std::move(value);
            if (auto value = format.parse(respell(wanted.value.text, numeric_format<Format>))) return *std::move(value);
        }
        refuse(index, format.expected(wanted.value.text));
    }

protected:
    explicit keyed_row(std::string file) : file_{std::move(file)} {}

    // Answers the next request. Requests with the same label, which names the value in messages, share a slot.
    std::size_t add_slot(const std::string& label);

    std::span<slot> start_row(std::size_t line) {
        line_ = line;
        for (slot& each : slots_) each.found = presence::absent;
        return slots_;
    }

private:
    static std::string respell(std::string_view text, bool numeric);
    [[noreturn]] void refuse(std::size_t index, std::string_view expected) const;

    std::string file_;
    std::size_t line_ = 0;
    std::vector<slot> slots_;
    std::vector<std::string> labels_;
    std::vector<std::size_t> indexes_;
};

}  // namespace vigil::record::detail
