// Picks the text of the wanted values out of one JSON document. Numbers stay text, so that decimals stay exact.
#pragma once

#include <vigil/record/keyed_row.hpp>

#include <simdjson.h>

#include <span>
#include <string_view>
#include <utility>

#include "../ascii.hpp"
#include "paths.hpp"

namespace vigil::record::detail {

class json_picker {
public:
    explicit json_picker(json_path wanted) : wanted_{std::move(wanted)} {}

    // `line` must be followed by simdjson's padding. Throws simdjson_error.
    [[gnu::flatten]] void pick(std::string_view line, std::span<keyed_row::slot> slots) {
        slots_ = slots;
        simdjson::ondemand::document document =
            parser_.iterate(line.data(), line.size(), line.size() + simdjson::SIMDJSON_PADDING);
        visit(document.get_value(), wanted_, presence::exact_key);
        if (document.current_location().error() == simdjson::SUCCESS) {
            throw simdjson::simdjson_error{simdjson::TRAILING_CONTENT};
        }
    }

private:
    using presence = keyed_row::presence;
    using json_type = simdjson::ondemand::json_type;

    void visit(simdjson::ondemand::value value, const json_path& path, presence match) {
        const json_type type = value.type();
        if (type == json_type::object) {
            visit_container(value.get_object().value(), path, match);
        } else if (type == json_type::array) {
            visit_container(value.get_array().value(), path, match);
        } else if (path.slot) {
            take_scalar(value, type, slots_[*path.slot], match);
        }
    }

    [[gnu::noinline, gnu::flatten]] void visit_container(auto container, const json_path& path, presence match) {
        if (path.slot) {
            slots_[*path.slot].fill(trim_json(container.raw_json()), match);
            if (path.children.empty() || !container.reset().value()) return;
        }
        visit_children(container, path, match);
    }

    void visit_children(simdjson::ondemand::object& object, const json_path& path, presence match) {
        for (simdjson::ondemand::field field : object) {
            const std::string_view key = key_of(field);
            const json_path* similar = nullptr;
            const json_path* exact = nullptr;
            for (const json_path& child : path.children) {
                if (child.key.size() != key.size()) continue;
                if (child.key[0] == key.data()[0] && (key.size() == 1 || child.key == key)) {
                    exact = &child;
                    break;
                }
                // Feeds with one-letter keys give "t" and "T" different meanings.
                if (key.size() > 1 && equal_ignoring_case(child.key, key)) similar = &child;
            }
            if (exact != nullptr || similar != nullptr) {
                visit(field.value(), *(exact != nullptr ? exact : similar),
                      exact != nullptr ? match : presence::similar_key);
            }
        }
    }

    void visit_children(simdjson::ondemand::array& array, const json_path& path, presence match) {
        std::size_t index = 0;
        for (simdjson::ondemand::value element : array) {
            const auto child = std::ranges::find(path.children, std::optional{index++}, &json_path::element);
            if (child != path.children.end()) visit(element, *child, match);
        }
    }

    static void take_scalar(simdjson::ondemand::value value, json_type type, keyed_row::slot& slot, presence match) {
        const std::string_view token = trim_json(value.raw_json_token());
        if (type == json_type::string) {
            const bool has_escapes = token.find('\\') != std::string_view::npos || !token.ends_with('"');
            slot.fill(has_escapes ? value.get_string().value() : token.substr(1, token.size() - 2), match);
        } else if (type == json_type::number || token == "true" || token == "false") {
            slot.fill(token, match);
        } else if (token != "null") {
            throw simdjson::simdjson_error{simdjson::TAPE_ERROR};
        }
    }

    // In place, unless it has an escape.
    static std::string_view key_of(simdjson::ondemand::field& field) {
        const char* const start = field.key().raw();
        const char* end = start;
        while (*end != '"' && *end != '\\') ++end;
        return *end == '"' ? std::string_view{start, end} : field.unescaped_key().value();
    }

    static std::string_view trim_json(std::string_view token) {
        while (!token.empty() && static_cast<unsigned char>(token.back()) <= ' ') token.remove_suffix(1);
        return token;
    }

    simdjson::ondemand::parser parser_;
    json_path wanted_;
    std::span<keyed_row::slot> slots_;
};

}  // namespace vigil::record::detail
