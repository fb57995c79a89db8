// Attempts in order of age, each with a threshold, among which the oldest that a value reaches is found quickly.
//
// It is a treap whose priorities are hashes of the ages. Each node knows the nearest threshold at or below it.
#pragma once

#include <algorithm>
#include <utility>
#include <vigil/condition/frame.hpp>
#include <vigil/core/scatter.hpp>

namespace vigil::detail {

template <class Threshold, class Before>
class age_tree {
public:
    struct hook {
        arrival_number age = 0;  // the rest is set only while linked
        hook* older;
        hook* younger;
        Threshold threshold;
        Threshold nearest;

        bool linked() const { return age != 0; }
    };

    [[gnu::noinline]] void insert(hook& member, arrival_number age, const Threshold& threshold) {
        member = {age, nullptr, nullptr, threshold, threshold};
        root_ = with(root_, member);
    }

    [[gnu::noinline]] void erase(hook& member) {
        root_ = without(root_, member);
        member.age = 0;
    }

    // Whatever `reaches` a threshold reaches all before it.
    VIGIL_INLINE bool reaches_any(const auto& reaches) const { return root_ != nullptr && reaches(root_->nearest); }

    // Null if no member younger than `age` is reached.
    hook* oldest_reached_after(arrival_number age, const auto& reaches) const { return search(root_, age, reaches); }

private:
    static hook* search(hook* top, arrival_number age, const auto& reaches) {
        for (; top != nullptr && reaches(top->nearest); top = top->younger) {
            if (top->age <= age) continue;
            if (hook* const found = search(top->older, age, reaches)) return found;
            if (reaches(top->threshold)) return top;
        }
        return nullptr;
    }

    static bool outranks(const hook& a, const hook& b) { return scramble(a.age) > scramble(b.age); }
    static hook*& side_for(hook& top, const hook& member) { return member.age < top.age ? top.older : top.younger; }

    static hook* mended(hook* top) {
        top->nearest = top->threshold;
        for (const hook* below : {top->older, top->younger}) {
            if (below != nullptr) top->nearest = std::min(top->nearest, below->nearest, Before{});
        }
        return top;
    }

    static hook* with(hook* top, hook& member) {
        if (top == nullptr) return &member;
        hook*& side = side_for(*top, member);
        side = with(side, member);
        if (side != &member || !outranks(member, *top)) return mended(top);
        side = std::exchange(side_for(member, *top), top);
        mended(top);
        return mended(&member);
    }

    static hook* without(hook* top, const hook& member) {
        if (top == &member) return merged(top->older, top->younger);
        hook*& side = side_for(*top, member);
        side = without(side, member);
        return mended(top);
    }

    static hook* merged(hook* older, hook* younger) {
        if (older == nullptr || younger == nullptr) return older != nullptr ? older : younger;
        if (outranks(*older, *younger)) {
            older->younger = merged(older->younger, younger);
            return mended(older);
        }
        younger->older = merged(older, younger->older);
        return mended(younger);
    }

    hook* root_ = nullptr;
};

}  // namespace vigil::detail
