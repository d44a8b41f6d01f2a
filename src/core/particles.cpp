#include "motes/particles.hpp"

#include <algorithm>

namespace motes {

std::size_t ParticleView::size() const {
    return visit([](const auto& particles) { return particles.count; });
}

Particle ParticleView::operator[](std::size_t index) const {
    return visit([&](const auto& p) {
        return Particle{
            p.id[index],   p.position.data().at(index),           p.velocity.data().at(index), p.mass[index],
            p.size[index], std::max(time_ - p.birth[index], 0.0), p.lifespan[index],           p.style[index]};
    });
}

std::size_t ParticleView::find(std::uint64_t id) const {
    return visit([&](const auto& particles) {
        const std::span ids(particles.id.data(), particles.count);
        if (id - (ids.empty() ? 0 : ids[0]) < ids.size() && ids[id - ids[0]] == id) return std::size_t{id - ids[0]};
        const auto found = std::ranges::lower_bound(ids, id);
        return found != ids.end() && *found == id ? static_cast<std::size_t>(found - ids.begin()) : ids.size();
    });
}

}  // namespace motes
