#include <vigil/durable/save.hpp>
#include <vigil/record/checksum.hpp>

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <iterator>
#include <list>
#include <map>
#include <memory>
#include <queue>
#include <set>
#include <span>

#include "snapshot_layout.hpp"

namespace vigil::durable::detail {
namespace {

// Taking small pages from the system would be half the time of a large save. The advice may be refused.
std::string with_room(const std::string& bytes, std::size_t room) {
    std::string larger;
    larger.reserve(room);
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = std::size_t{2} << 20U;
    void* start = larger.data();
    if (std::align(huge_page, huge_page, start, room) != nullptr) ::madvise(start, room, MADV_HUGEPAGE);
#endif
    return std::move(larger += bytes);
}

}  // namespace

class snapshot_writer final : public archive {
public:
    snapshot_writer() : archive(false) {
        append(snapshot_magic);
        fixed(snapshot_version);
        fixed(std::uint64_t{});
    }

    snapshot write(const persister& persist) {
        sized([&] { persist(*this); });
        for (const event_type& type : types_) append_text(record::detail::encode_schema({&type.stored, 1}));
        core::store_little(begin_ + size_offset, std::uint64_t{offset() + envelope_tail});
        fixed(record::detail::checksum({begin_, offset()}));
        bytes_.resize(offset());
        return {std::move(bytes_), "the snapshot"};
    }

    void part(const std::string& name, const std::string& shape, const std::function<void()>& body) override {
        part_name_ = full_name(name);
        if (gathered_ == nullptr) return write_part(shape, body);
        gathered_->push_back({part_name_, shape, {}});
        body();
    }

    void shares(std::size_t count, const std::function<void(std::size_t)>& each) override {
        if (count == 1) return each(0);
        const std::size_t start = offset();
        std::vector<std::vector<gathered_part>> all(count);
        for (std::size_t share = 0; share < count; ++share) {
            gathered_ = &all[share];
            each(share);
        }
        gathered_ = nullptr;
        const std::string unmerged{begin_ + start, at_};
        at_ = begin_ + start;
        for (const part_shares& one : by_part(all)) merge_part(one, unmerged, start);
    }

    [[noreturn]] void cannot_save(const std::string& why) override {
        throw snapshot_error{
            refusal::unsupported, fmt::format("\"{}\" cannot be saved: {}", part_name_, why), {part_name_}};
    }

private:
    struct gathered_row {
        core::seniority rank;
        std::size_t offset;

        auto operator<=>(const gathered_row&) const = default;
    };
    using rows_left = std::span<const gathered_row>;

    struct gathered_list {
        bool is_same_in_shares;
        std::vector<gathered_row> rows;
    };
    struct gathered_part {
        std::string name;
        std::string shape;
        std::vector<gathered_list> lists;
    };

    using part_shares = std::vector<const gathered_part*>;

    void write_part(const std::string& shape, const std::function<void()>& body) {
        if (!names_.insert(part_name_).second) cannot_save("state is matched by name, and another part has this one");
        append_text(part_name_);
        append_text(shape);
        sized(body);
    }

    // A share may lack a part: a scenario's rules are only where it has instances.
    static std::list<part_shares> by_part(const std::vector<std::vector<gathered_part>>& all) {
        std::list<part_shares> parts;
        std::map<std::string_view, std::list<part_shares>::iterator> places;
        for (const auto& share : all) {
            std::set<std::string_view> own;
            auto next = parts.begin();
            for (const gathered_part& each : share) {
                auto [place, is_new] = places.try_emplace(each.name);
                if (!own.insert(each.name).second || is_new) place->second = parts.emplace(next);
                place->second->push_back(&each);
                next = std::next(place->second);
            }
        }
        return parts;
    }

    void merge_part(const part_shares& all, std::string_view unmerged, std::size_t start) {
        const gathered_part& first = *all.front();
        part_name_ = first.name;
        write_part(first.shape, [&] {
            for (std::size_t i = 0; i < first.lists.size(); ++i) {
                std::vector<rows_left> lists;
                for (const auto* share : std::span{all}.first(first.lists[i].is_same_in_shares ? 1 : all.size()))
                    lists.emplace_back(share->lists.at(i).rows);
                merge_list(lists, unmerged, start);
            }
        });
    }

    // Not a sort: the ranks say only how shares interleave, and each keeps the order of its own rows.
    void merge_list(const std::vector<rows_left>& lists, std::string_view unmerged, std::size_t start) {
        const auto is_later = [](rows_left a, rows_left b) { return a.front() > b.front(); };
        std::priority_queue<rows_left, std::vector<rows_left>, decltype(is_later)> heads;
        std::uint64_t count = 0;
        for (const rows_left each : lists) {
            count += each.size();
            if (!each.empty()) heads.push(each);
        }
        fixed(count);
        sized([&] {
            while (!heads.empty()) {
                const rows_left next = heads.top();
                heads.pop();
                const std::string_view row = unmerged.substr(next.front().offset - start);
                append(row.substr(0, sizeof(std::uint32_t) + core::load_little<std::uint32_t>(row.data())));
                if (next.size() > 1) heads.push(next.subspan(1));
            }
        });
    }

    open_list begin_list(bool is_same_in_shares) override {
        const bool is_outermost = depth_++ == 0;
        const open_list opened{.outer_rows = std::exchange(rows_, 0),
                               .offset = offset(),
                               .outer_ranks_rows = std::exchange(ranks_rows_, gathered_ != nullptr && is_outermost)};
        if (ranks_rows_) gathered_->back().lists.push_back({is_same_in_shares, {}});
        fixed(std::uint64_t{});
        fixed(std::uint64_t{});
        return opened;
    }

    void end_list(const open_list& list) override {
        core::store_little(begin_ + list.offset, std::exchange(rows_, list.outer_rows));
        state_size_at(list.offset + sizeof rows_);
        ranks_rows_ = list.outer_ranks_rows;
        --depth_;
    }

    void note_row(core::seniority rank) override { gathered_->back().lists.back().rows.push_back({rank, offset()}); }

    // Room that is never touched costs nothing, so there is plenty, and only a little is zeroed ahead of the writing.
    void grow(std::size_t wanted) override {
        constexpr std::size_t largest_step = std::size_t{64} << 10U;
        constexpr std::size_t ample = std::size_t{1} << 30U;
        const std::size_t used = offset();
        const std::size_t size = used + wanted + std::min(used, largest_step);
        if (size > bytes_.capacity()) bytes_ = with_room(bytes_, std::max(2 * size, std::min(8 * used, ample)));
        bytes_.resize(size);
        begin_ = bytes_.data();
        at_ = begin_ + used;
        end_ = begin_ + size;
    }

    [[noreturn]] void refuse(std::string_view expected) override { cannot_save(fmt::format("expected {}", expected)); }

    void append(std::string_view bytes) {
        bytes.copy(room_for(bytes.size()), bytes.size());
        at_ += bytes.size();
    }

    void append_text(std::string_view bytes) {
        enclosed([&] { append(bytes); });
    }

    void sized(const auto& body) {
        const std::size_t start = offset();
        fixed(std::uint64_t{});
        body();
        state_size_at(start);
    }

    void state_size_at(std::size_t start) {
        core::store_little(begin_ + start, std::uint64_t{offset() - start - sizeof(std::uint64_t)});
    }

    std::string bytes_;
    std::set<std::string> names_;
    std::string part_name_;
    std::vector<gathered_part>* gathered_ = nullptr;  // of the share that is being saved
    std::size_t depth_ = 0;
};

snapshot save_with(const persister& persist) { return snapshot_writer{}.write(persist); }

}  // namespace vigil::durable::detail
