#include <vigil/record/fix.hpp>

#include <fmt/core.h>
#include <boost/describe/class.hpp>

#include <algorithm>
#include <fstream>
#include <map>
#include <shared_files.hpp>

#include "support.hpp"

namespace fix {

using namespace vigil::record;

struct Message {
    vigil::timestamp time;
    char msg_type;
    std::optional<std::string> symbol;
    std::optional<double> price;

    bool operator==(const Message&) const = default;
};
BOOST_DESCRIBE_STRUCT(Message, (), (time, msg_type, symbol, price))

const std::string order = "8=FIX.4.2|9=46|35=D|52=20240507-21:35:38.774|55=0700|44=9.5|10=099|";
const Message its_event{utc(2024y / 5 / 7, 21h + 35min + 38s + 774ms), 'D', "0700", 9.5};

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

auto read(const std::string& log, const fix_options& options = {}) {
    return all_of(read_fix<Message>(source::text(log), options));
}

std::string refusal(const std::string& log, const fix_options& options = {}) {
    return error_of([&] { return read(log, options); });
}

TEST_CASE("a FIX log is read however its messages are set out") {
    const std::string unterminated = order.substr(0, order.size() - 1);
    for (const std::string& line :
         {order, order + "\n", order + "\r\n", order + "\r", unterminated + "\r\n", "18:38.77 : " + order + " (sent)\n",
          fmt::format("# {0}\n\nConnected\n{0}\n", order), replaced(order, "|", "\x01"),
          replaced(order, "|", "^A") + "\n", replaced(order, "|", " | ") + "\n",
          replaced(order, "44=", "95=4|96=a|\nb|44="), replaced(order, "FIX.4.2", "FIXT.1.1")}) {
        INFO(line);
        // Enough that messages straddle blocks.
        CHECK(read(repeated(line, 3000)) == std::vector(3000, its_event));
    }
}

TEST_CASE("a FIX message that is cut or garbled is refused, and the next is read") {
    auto reader = read_fix<Message>(source::text(order.substr(0, 57) + "\n" + order.substr(0, 57) + order + "\n" +
                                                 order.substr(15) + "\n" + replaced(order, "9.5", "x") + "\n" +
                                                 replaced(order, "55=", "55") + "\n" + order));
    const auto next = [&] { return reader.next(); };
    CHECK(error_of(next) == R"(text: line 1: expected the message to end with its checksum (10), found "44=9")");
    CHECK(error_of(next).starts_with("text: line 2: expected the message to end before the next one's length"));
    CHECK(*next() == its_event);
    CHECK(error_of(next).starts_with("text: line 3: expected a message that starts with 8=FIX"));
    CHECK(error_of(next) == R"(text: line 4 (tag 44): expected a finite number, found "x")");
    CHECK(error_of(next).starts_with(R"(text: line 5: expected tag=value, found "550700|)"));
    CHECK(*next() == its_event);
    CHECK(reader.line() == 6);
    CHECK(next() == nullptr);
}

TEST_CASE("FIX tags that are missing, repeated or unknown") {
    CHECK(refusal(replaced(order, "35=D|", "")) == "text: line 1 (tag 35): expected one character, but it is missing");
    const std::string group = replaced(order, "10=", "44=1|10=");
    CHECK(refusal(group) == "text: line 1 (tag 44): expected one value, but the field is repeated");
    CHECK(read(group, {.first_of_repeated = true}).at(0) == its_event);
    CHECK(refusal(order + order.substr(15) + order).starts_with("text: line 1: expected a message that starts with"));
    CHECK(refusal("time,price\n1,2\n") == "text: expected FIX messages, which start with 8=FIX, but found none");
    CHECK(refusal(order.substr(0, 57) + std::string(2 << 20, '9')).ends_with("(fix_options::max_message_bytes)"));
    const auto unknown = [] { return read_fix(source::text(order), columns<Message>(column<&Message::price>("px"))); };
    CHECK(error_of(unknown).ends_with(R"(column<&Order::id>(11), found "px")"));
}

TEST_CASE("FIX message types differ by case, and the log's own time can be read") {
    const auto layout = one_of(35, when("D", columns<Message>(column<&Message::time>("prefix")))).ignoring_others();
    const auto orders =
        all_of(read_fix(source::text(replaced(order, "35=D", "35=d") + "\n20240507-01:00:00 : " + order), layout));
    REQUIRE(orders.size() == 1);
    CHECK(std::get<Message>(orders[0]).time == utc(2024y / 5 / 7, 1h));
}

TEST_CASE("FIX lengths and checksums are verified on request") {
    const std::string logon = "8=FIX.4.1|9=61|35=A|34=1|49=EXEC|52=20121105-23:24:06|56=BANZAI|98=0|108=30|10=003|";
    CHECK(read(logon, {.verify = true}).size() == 1);
    CHECK(refusal(replaced(logon, "9=61", "9=60"), {.verify = true}) ==
          R"(text: line 1: expected the length (9) to be 61, found "60")");
    CHECK(refusal(replaced(logon, "98=0", "98=1"), {.verify = true}) ==
          R"(text: line 1: expected the checksum (10) to be 004, found "003")");
}

TEST_CASE("real FIX logs are read in full") {
    const auto folder = shared_file("data/fix");
    if (!folder) return;
    const auto census = [&](const char* name, bool verify) {
        std::map<char, int> counts;
        for (const Message& message : read_fix<Message>(*folder / name, {.verify = verify})) ++counts[message.msg_type];
        return counts;
    };
    using Census = std::map<char, int>;
    CHECK(census("FIX.4.2-CLIENT1-EXECUTOR.messages.current.log", true) == Census{{'D', 21}, {'8', 21}});
    CHECK(census("banzai_fix41_no_newlines.fix", true) ==
          Census{{'D', 3}, {'8', 5}, {'F', 2}, {'3', 2}, {'A', 2}, {'0', 2}});
    auto counts = census("FIX.4.2-KOD-BON.messages.current.log", true);
    CHECK(std::array{counts['D'], counts['F'], counts['8']} == std::array{602, 602, 1204});
    counts = census("fixsim_2018-01-09.log", false);
    CHECK(std::array{counts['0'], counts['8'], counts['A'] + counts['5']} == std::array{2861, 46, 8});
}

#ifdef FIX_WATCH
std::string fix_watch(const std::string& argument) {
    const ScratchFile printed{""};
    REQUIRE(std::system(fmt::format("'{}' {} >'{}'", FIX_WATCH, argument, printed.path.string()).c_str()) == 0);
    return text_of(printed.path);
}

TEST_CASE("fix_watch counts the orders that have no report") {
    const auto path = shared_file("data/fix/FIX.4.2-KOD-BON.messages.current.log");
    if (!path) return;
    CHECK(fix_watch(fmt::format("'{}'", path->string())) == "orders: 602\nunacked: 0\n");

    std::ifstream log{*path};
    std::string thinned;
    int reports = 0;
    for (std::string line; std::getline(log, line);) {
        if (line.find("\00135=8\001") == std::string::npos || ++reports % 7 != 0) thinned += line + '\n';
    }
    CHECK(fix_watch(fmt::format("'{}'", ScratchFile{thinned}.path.string())).ends_with("orders: 602\nunacked: 86\n"));
}
#endif

}  // namespace fix
