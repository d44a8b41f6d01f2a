#pragma once

#include <cmath>
#include <span>

#include "interactions/particle_memory.hpp"

namespace motes {

/// What `liquid` keeps of a system's particles; see Parcel in liquid.glsl.
template <class T>
struct Parcels {
    ParticleMemory<T> rests;
    ParticleMemory<T> usual_squeezes;
    ParticleMemory<T> places;  ///< Along one axis, in spacings.
    Column<T> pushes;          ///< Scratch, as is the next.
    Column<T> weights;

    template <class Visit>
    void for_each_memory(const Visit& visit) {
        for (ParticleMemory<T>* memory : {&rests, &usual_squeezes, &places}) visit(*memory);
    }

    /// One that has been put more than a spacing off its path, as by `respawn`, counts as newborn.
    void notice_jumps(const Tile<T>& tile, std::size_t born, const Vec3& per_spacing, double h) {
        const glm::vec<3, T> axis(per_spacing);
        const auto along = [&](const Vectors<const T>& v, std::size_t i) {
            return axis.x * v.x[i] + axis.y * v.y[i] + axis.z * v.z[i];
        };
        T* place = places.latest();
        T* usual = usual_squeezes.latest();
        for (std::size_t i = 0; i < born; ++i) {
            const T expected = place[i] + static_cast<T>(h) * along(tile.velocity, i);
            place[i] = along(tile.position, i);
            if (std::abs(place[i] - expected) > 1) usual[i] = -1;
        }
    }

    /// Leaves a share of each squeeze, so that hardening adds no energy. The rest returns as they loosen.
    void ease(T share) {
        T* rest = rests.latest();
        T* usual = usual_squeezes.latest();
        for (std::size_t i = 0; i < rests.count(); ++i) {
            if (!(usual[i] > 0)) continue;
            rest[i] *= (1 + usual[i]) / (1 + usual[i] * share);
            usual[i] *= share;
        }
    }

    double mean_squeeze() const {
        double sum = 0;
        for (const T usual : std::span(usual_squeezes.values(), rests.count())) sum += usual > 0 ? usual : 0;
        return sum > 0 ? sum / static_cast<double>(rests.count()) : 0;
    }

    /// Whether a fair share of them have all their room, and less than this squeeze.
    bool has_surface(double squeeze) const {
        std::size_t at_ease = 0;
        for (std::size_t i = 0; i < rests.count(); ++i)
            at_ease += rests.values()[i] == 1 && usual_squeezes.values()[i] < squeeze ? 1 : 0;
        return at_ease > rests.count() / 30;
    }
};

}  // namespace motes
