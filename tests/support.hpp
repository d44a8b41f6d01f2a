#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <glm/geometric.hpp>

#include "motes/motes.hpp"

namespace motes {

using testing::HasSubstr;

inline Generator point(const Vec3& position, const Vec3& velocity, double mass = 1) {
    return PointsGenerator({{"positions", std::vector{position}}, {"velocity", velocity}, {"mass", mass}});
}

/// A scene of one system.
inline Scene scene_of(std::string_view integrator, double dt, std::vector<Generator> generators,
                      std::vector<Force> forces = {}, std::vector<Collider> colliders = {}) {
    Scene scene({{"dt", dt}});
    System& system = scene.systems.emplace_back();
    system.integrator = Integrator::named(integrator);
    system.generators = std::move(generators);
    system.forces = std::move(forces);
    system.colliders = std::move(colliders);
    return scene;
}

inline Force formula(const std::string& x, const std::string& y = "0", const std::string& z = "0") {
    return Force("formula", {{"acceleration", Texts{x, y, z}}});
}

inline Simulation after(const Scene& scene, double time) {
    Simulation simulation(scene);
    simulation.run_until(time);
    return simulation;
}

inline std::vector<Particle> all_of(const Simulation& simulation, std::size_t system = 0) {
    const ParticleView view = simulation.particles(system);
    std::vector<Particle> particles;
    for (std::size_t i = 0; i < view.size(); ++i) particles.push_back(view[i]);
    return particles;
}

/// Applies `change` to a copy of the scene, as a live edit.
template <class Target>
void edit(Target& target, Scene scene, const std::function<void(Scene&)>& change) {
    change(scene);
    target.apply(command::Edit{std::make_shared<Scene>(std::move(scene))});
}

/// The message of the InputError that `work` throws.
inline std::string refusal(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

class TemporaryFolder {
public:
    TemporaryFolder() { std::filesystem::create_directories(path); }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder() { std::filesystem::remove_all(path); }

    std::filesystem::path write(const std::string& name, std::string_view bytes) const {
        std::ofstream(path / name, std::ios::binary) << bytes;
        return path / name;
    }

    const std::filesystem::path path = std::filesystem::temp_directory_path() / fmt::format("motes-test-{}", getpid());
};

#define EXPECT_VECTOR(actual, expected, tolerance) EXPECT_LE(glm::distance(actual, expected), tolerance)

}  // namespace motes
