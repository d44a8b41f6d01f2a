// A force of your own, shown in the viewer: a ring that pulls particles onto itself and sweeps them around.
#include <glm/geometric.hpp>
#include <motes/viewer.hpp>

using motes::Vec3;

struct Halo : motes::LocalForceField<Halo> {
    Halo()
        : LocalForceField({"halo", "Pulls toward a ring.", {{"radius", motes::Kind::real, 3, "m", "Of the ring."}}}) {}
    void prepare() override { radius = real("radius"); }

    Vec3 acceleration(Vec3 position, Vec3 velocity, double mass, double /*time*/) const {
        const Vec3 outward = glm::normalize(Vec3(position.x, 0, position.z));
        return (4.0 * (outward * radius - position) + glm::cross(outward, Vec3(0, 1, 0)) - 0.4 * velocity) / mass;
    }

    double radius = 0;
};

int main() {
    motes::System system;
    system.generators.push_back(
        motes::BoxGenerator({.rate = 1500, .lifespan = 8, .size = 0.025, .color = {1, 0.7, 0.3}}));
    system.forces.emplace_back(Halo());
    motes::Scene scene({.title = "Halo"});
    scene.view.set("camera", {0, 9, 15});
    scene.systems.push_back(system);
    motes::show(scene);
}
