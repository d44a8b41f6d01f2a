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
    return visit([&](const auto& particles) { return particles.find(id); });
}

}  // namespace motes
