#include <cmath>
#include <glm/glm.hpp>
#include <random>
#include <vector>

#include "peers.hpp"

namespace peers {
namespace {

/// The usual loop over a list of damped springs, three from each particle to others within `reach`.
Result network(std::size_t count, int steps, std::size_t reach) {
    struct Particle {
        glm::vec3 x, v, a;
    };
    struct Spring {
        std::uint32_t first, second;
        float length;
    };
    std::mt19937 random;
    std::uniform_real_distribution<float> any(-1, 1);
    const auto vector = [&] { return glm::vec3{any(random), any(random), any(random)}; };
    std::vector<Particle> particles(count);
    for (Particle& p : particles) p = {vector(), vector(), {}};
    std::vector<Spring> springs;
    for (std::uint32_t end = 0; end < 3 * count; ++end)
        springs.push_back({end / 3, static_cast<std::uint32_t>((end / 3 + 1 + random() % (reach - 1)) % count), 1});
    const double seconds = timed([&] {
        for (int step = 0; step < steps; ++step) {
            for (const Spring& spring : springs) {
                Particle& p = particles[spring.first];
                Particle& q = particles[spring.second];
                const glm::vec3 d = q.x - p.x;
                const float inverse = 1 / glm::length(d);
                const glm::vec3 pull =
                    d * (1 - spring.length * inverse + 0.1F * glm::dot(q.v - p.v, d) * inverse * inverse);
                p.a += pull;
                q.a -= pull;
            }
            for (Particle& p : particles) p = {p.x + (p.v + p.a * 0.002F) * 0.002F, p.v + p.a * 0.002F, {}};
        }
    });
    return {seconds, particles[0].x.y};
}

}  // namespace

Result mesh_of_springs(std::size_t count, int steps) { return network(count, steps, 100); }
Result random_springs(std::size_t count, int steps) { return network(count, steps, count); }

}  // namespace peers
