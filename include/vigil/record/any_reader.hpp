// A reader whose type names only its events.
#pragma once

#include <vigil/record/reader.hpp>
#include <vigil/record/timeline.hpp>

#include <concepts>
#include <memory>
#include <optional>
#include <utility>

namespace vigil::record {

// Holds any reader of `Event`, or of some of its alternatives if it is a variant. Costs one indirect call per event.
template <class Event>
class any_reader : public detail::reader_range<any_reader<Event>, Event> {
public:
    template <class Reader>
        requires(!std::same_as<Reader, any_reader> && event_reader<Reader>)
    any_reader(Reader reader) : held_{std::make_unique<holder<Reader>>(std::move(reader))} {}

    [[nodiscard]] const Event* next() { return held_->next(); }
    [[nodiscard]] location where() const { return held_->where(); }
    [[nodiscard]] std::optional<timestamp> stamp() const { return held_->stamp(); }

private:
    struct interface {
        virtual ~interface() = default;
        virtual const Event* next() = 0;
        [[nodiscard]] virtual location where() const = 0;
        [[nodiscard]] virtual std::optional<timestamp> stamp() const = 0;
    };

    template <class Reader>
    struct holder final : interface {
        explicit holder(Reader held) : reader{std::move(held)} {}

        const Event* next() override {
            const auto* latest = reader.next();
            if constexpr (std::same_as<typename Reader::event_type, Event>) {
                return latest;
            } else {
                if (latest == nullptr) return nullptr;
                return detail::with_event(*latest, [&](const auto& event) { return &widened.emplace(event); });
            }
        }
        [[nodiscard]] location where() const override { return reader.where(); }
        [[nodiscard]] std::optional<timestamp> stamp() const override { return detail::stamp_of(reader); }

        Reader reader;
        std::optional<Event> widened;
    };

    std::unique_ptr<interface> held_;
};

}  // namespace vigil::record
