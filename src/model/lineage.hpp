#pragma once

#include <optional>
#include <span>
#include <vector>

namespace motes {

/// For each part after an edit, the index of the one before it that it carries on from: the one that it is a copy of.
/// If their owner was `reread`, none is a copy, so an equal one will do, or else one of its type in its place.
template <class Part>
std::vector<std::optional<std::size_t>> forebears_of(std::span<const Part> parts, std::span<const Part> before,
                                                     bool reread) {
    std::vector<std::optional<std::size_t>> forebears(parts.size());
    std::vector<bool> taken(before.size());
    const auto match = [&](const auto& is_forebear) {
        for (std::size_t i = 0; i < parts.size(); ++i) {
            // Starting from its own place finds most at once.
            for (std::size_t probe = 0; probe < before.size() && !forebears[i]; ++probe) {
                const std::size_t old = (i + probe) % before.size();
                if (taken[old] || !is_forebear(old, i)) continue;
                taken[old] = true;
                forebears[i] = old;
            }
        }
    };
    match([&](std::size_t old, std::size_t i) { return before[old].same_identity(parts[i]); });
    if (!reread) return forebears;
    match([&](std::size_t old, std::size_t i) { return before[old] == parts[i]; });
    match([&](std::size_t old, std::size_t i) { return old == i && before[old].type() == parts[i].type(); });
    return forebears;
}

}  // namespace motes
