#include <record/journal/framing.hpp>

#include "journal_events.hpp"
#include "support.hpp"

namespace journals {

using namespace vigil::record;
using first::Order;
using first::Wire;

namespace {

const vigil::timestamp noon = utc(2024y / 3 / 20, 12h);
const Order full{noon,  7,   {'A', 'A', 'P', 'L'}, first::Side::sell, {-5}, "née", 1.5, {{2.5F, 3}, {4.5F, 6}},
                 250ms, true};
const Order bare{noon + 2s, 300, {'F'}, first::Side::buy, {9}, "", {}, {}, {}, false};

std::string sample() {
    std::string bytes;
    journal_writer<Order, Wire> journal{sink::text(bytes)};
    journal.push(full);
    journal.push(Wire{'w', {1, -2}}, noon + 1s);
    journal.flush();
    journal.push(std::variant<Wire, Order>{bare});
    journal.advance_to(noon + 3s);
    journal.flush();
    return bytes;
}

struct Outcome {
    std::size_t entries = 0;
    std::optional<std::uint64_t> intact_bytes;  // if the tail is torn
    std::string error;
};

Outcome outcome_of(const std::string& bytes) {
    Outcome outcome;
    auto reader = read_journal<Order, Wire>(source::text(bytes));
    try {
        while (reader.next() != nullptr) ++outcome.entries;
    } catch (const torn_tail& tail) {
        outcome.intact_bytes = tail.intact_bytes();
    } catch (const read_error& error) {
        outcome.error = error.what();
    }
    CHECK(reader.next() == nullptr);
    return outcome;
}

}  // namespace

TEST_CASE("a journal of version 1 is read, and written byte for byte") {
    const std::string path = VIGIL_SOURCE_DIR "/tests/record/fuzz/seeds/version-1.journal";
    auto reader = read_journal<Wire, Order>(path);
    CHECK(std::get<Order>(*reader.next()) == full);
    CHECK(!reader.stamp());
    const Wire wire = std::get<Wire>(*reader.next());
    CHECK(std::tuple{wire.kind, std::int64_t{wire.values[0]}, std::int64_t{wire.values[1]}} == std::tuple{'w', 1, -2});
    CHECK(reader.stamp() == noon + 1s);
    CHECK(std::get<Order>(*reader.next()) == bare);
    CHECK(std::get<clock_advance>(*reader.next()).time == noon + 3s);
    CHECK(reader.position() == 4);
    CHECK(reader.next() == nullptr);

    CHECK(sample() == text_of(path));
}

TEST_CASE("feeding a journal repeats the calls that made it") {
    std::string copy;
    {
        journal_writer<Order, Wire> journal{sink::text(copy)};
        feed(journal, read_journal<Order, Wire>(source::text(sample())));
    }
    const std::string original = sample();
    CHECK(copy.size() == original.size() - detail::block_header::size);  // it was not flushed half way
    CHECK(outcome_of(copy).entries == 4);
}

TEST_CASE("members may be added, removed, reordered and widened") {
    auto reader = read_journal<later::Order>(source::text(sample()));
    const auto order = std::get<later::Order>(*reader.next());
    CHECK(order.venue == "XNAS");
    CHECK(order.price == -5);
    CHECK(order.side == later::Side::sell);
    CHECK(order.symbol == "AAPL");
    CHECK(order.note.view() == "née");
    CHECK(order.id == 7);
    CHECK(order.book.at(1).price == 4.5);
    CHECK(order.time == noon);

    const auto next = [&] { return reader.next(); };
    CHECK(error_of(next).starts_with(R"(text: entry 2, "Wire": expected one of the listed types)"));
    CHECK(error_of(next) ==
          R"(text: entry 3, "Order": member "id": expected a type that is wide enough for the recorded value)");
    CHECK(std::holds_alternative<clock_advance>(*next()));

    CHECK(all_of(read_journal<Wire>(source::text(sample()), {.ignore_other_types = true})).size() == 2);
    CHECK_THROWS_AS(static_cast<void>(read_journal<Order, later::Order>(source::text(""))), std::invalid_argument);
}

TEST_CASE("a journal cut at any byte gives its whole blocks, and then reports the tail") {
    const std::string bytes = sample();
    std::size_t last_boundary = 0;
    std::size_t entries = 0;
    std::vector<std::size_t> entries_at_boundaries;
    for (std::size_t size = 0; size <= bytes.size(); ++size) {
        const Outcome outcome = outcome_of(bytes.substr(0, size));
        REQUIRE(outcome.error.empty());
        if (!outcome.intact_bytes) entries_at_boundaries.push_back(entries = outcome.entries);
        if (!outcome.intact_bytes) last_boundary = size;
        CHECK(outcome.entries == entries);
        CHECK(outcome.intact_bytes.value_or(size) == last_boundary);
    }
    CHECK(entries_at_boundaries == std::vector<std::size_t>{0, 0, 2, 4});
    CHECK(outcome_of(bytes + std::string(5000, '\0')).intact_bytes == bytes.size());
}

TEST_CASE("a changed byte in a journal is damage, unless it is in the last block") {
    const std::string bytes = sample();
    const std::size_t last_block = bytes.rfind("DATA");
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        std::string changed = bytes;
        changed[at] ^= 0x10;
        const Outcome outcome = outcome_of(changed);
        CHECK_MESSAGE((at < last_block ? !outcome.error.empty() : outcome.intact_bytes == last_block), at);
    }
    CHECK(outcome_of(bytes + bytes.substr(last_block))
              .error.ends_with("expected the block after entry 4, found the one after 2"));
    CHECK(outcome_of("id,price\n").error == "text: byte 0: expected a journal of Vigil's");
    CHECK(outcome_of(std::string{bytes}.replace(8, 1, "\2")).error.ends_with("found 2, which needs a later Vigil"));
}

TEST_CASE("a journal's blocks of unknown kinds are passed over only if they say so") {
    const auto with_block = [](std::string_view kind) {
        std::string header(detail::block_header::size, '\0');
        detail::block_header{kind, 2, 4, 0, detail::checksum("hi")}.write(header.data());
        return outcome_of(sample() + header + "hi");
    };
    CHECK(with_block("note").error.empty());
    CHECK(with_block("NOTE").error.ends_with(R"(a block of the kind "NOTE" needs a later Vigil)"));
}

TEST_CASE("a long journal with large events goes through a file") {
    std::vector<Order> orders(3000, full);
    for (std::size_t i = 0; i < orders.size(); ++i) orders[i].note.assign(i % 500 == 1 ? 100 * i : i % 50, 'x');
    const ScratchFile file{""};
    journal_writer<Order> journal{file.path, 1'000};
    for (const Order& order : orders) journal.push(order);
    Order huge = full;
    huge.note.resize(1 << 24);
    CHECK_THROWS_AS(journal.push(huge), std::length_error);
    journal.sync();

    auto reader = read_journal<Order>(file.path);
    CHECK(std::ranges::equal(reader, orders, {}, [](const auto& entry) { return std::get<Order>(entry); }));
    CHECK(reader.position() == 4'000);
}

TEST_CASE("a journal that has failed to write takes no more") {
    struct FillingDisk : sink::device {
        int writes_left = 1;

        void write(std::string_view /*bytes*/) override {
            if (writes_left-- == 0) throw std::system_error{std::make_error_code(std::errc::no_space_on_device)};
        }
    };
    journal_writer<Order> journal{sink{std::make_unique<FillingDisk>()}};
    journal.push(full);
    CHECK_THROWS_AS(journal.flush(), std::system_error);
    CHECK_THROWS_AS(journal.push(full), std::system_error);
    CHECK_THROWS_WITH(sink{"no/such"}, "no/such: cannot create the file: No such file or directory");
}

}  // namespace journals
