#include "render/frame.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "generators/appearance_table.hpp"
#include "gpu/block_store.hpp"
#include "render/colors.hpp"
#include "render/framing.hpp"

namespace motes {
namespace {

constexpr std::size_t most_vectors = 8192;  // in a system

/// The colour that shaders/look.glsl gives a particle, for the lines and surfaces that go with it.
class Painter {
public:
    Painter(const Frame& frame, const System& system, const Surroundings* around)
        : map_(color_map(frame.view)), scale_(frame.scale), around_(around), appearances_(system) {
        if (frame.view.keys().color_by == "integrator") integrator_ = integrator_color(system.integrator, frame.view);
    }

    glm::vec3 operator()(const Particle& p) const {
        if (integrator_) return *integrator_;
        if (const std::optional<double> value = scale_.value_of(p, around_))
            return color_at(map_, scale_.share_of(*value));
        return appearances_.color_of(p.style, p.age, p.lifespan);
    }

private:
    const ColorMap& map_;
    const ColorScale& scale_;
    const Surroundings* around_;
    std::optional<glm::vec3> integrator_;
    AppearanceTable appearances_;
};

void add_vectors(Layer& layer, const Frame& frame, Engine& engine, const Painter& paint) {
    const Selection selection = Selection::at_most(most_vectors, layer.count);
    const auto [particles, accelerations] = engine.sample(selection, Quantity::acceleration);
    const double scale = *frame.view.keys().vectors;
    for (const Particle& p : particles)
        layer.lines.push_back(line(p.position, p.position + p.velocity * frame.dt, paint(p), 1.3));
    const float opacity = frame.view.keys().look == "plain" ? 1 : 0.7;
    for (std::size_t i = 0; i < particles.size(); ++i) {
        layer.lines.push_back(
            line(particles[i].position, particles[i].position + accelerations[i] * scale, glm::vec3(1), 1, opacity));
    }
    layer.sample_stride = std::max(layer.sample_stride, selection.stride);
}

void add_trails(Layer& layer, Engine& engine, const Trails& trails, const Painter& paint) {
    const System& system = engine.plan().system();
    const double length = system.keys().trail;
    const auto records = trails.records(engine.plan().index);
    if (length == 0 || records.empty()) return;
    const bool may_jump = !system.constraints.empty();
    const Selection selection = trails.selection(engine.plan().index);
    const Trails::Record present{0, layer.time, engine.sample(selection).particles};
    const float strength = present.particles.size() > 16 ? 0.55 : 1;
    const auto opacity = [&](double time) {
        return strength * static_cast<float>(std::pow(std::max(1 - (layer.time - time) / length, 0.0), 2));
    };
    for (std::size_t r = 0; r < records.size(); ++r) {
        const Trails::Record& older = records[r];
        const Trails::Record& newer = r + 1 < records.size() ? records[r + 1] : present;
        const float from_opacity = opacity(older.time);
        const float to_opacity = opacity(newer.time);
        auto from = older.particles.begin();
        for (const Particle& to : newer.particles) {
            while (from != older.particles.end() && from->id < to.id) ++from;
            if (from == older.particles.end() || from->id != to.id) continue;
            // A wrap or respawn is a jump that no speed explains.
            const double reachable =
                may_jump ? 2 * (glm::length(from->velocity) + glm::length(to.velocity)) * (newer.time - older.time)
                         : forever;
            if (glm::distance(from->position, to.position) > reachable) continue;
            layer.lines.push_back(
                {from->position, from_opacity, to.position, to_opacity, paint(to), 1 + 0.7F * strength});
        }
    }
    layer.sample_stride = std::max(layer.sample_stride, selection.stride);
}

void add_surface(Mesh& mesh, const ParticleView& particles, const Topology& topology, const Painter& paint) {
    for (std::size_t i = 0; i < particles.size(); ++i)
        mesh.vertices.push_back({particles[i].position, glm::vec3(0), {paint(particles[i]), 1}});
    const auto wraps = [&](std::uint32_t from, std::uint32_t to) {
        const Vec3 gap = mesh.vertices[to].position - mesh.vertices[from].position;
        return topology.box.sides != Vec3(0) && topology.box.shortest(gap, 0) != gap;
    };
    for (const auto& corners : topology.triangles) {
        if (wraps(corners[0], corners[1]) || wraps(corners[0], corners[2])) continue;
        const glm::vec3 first = mesh.vertices[corners[0]].position;
        const glm::vec3 normal =
            glm::cross(mesh.vertices[corners[1]].position - first, mesh.vertices[corners[2]].position - first);
        for (const std::uint32_t corner : corners) mesh.vertices[corner].normal += normal;
        mesh.indices.insert(mesh.indices.end(), corners.begin(), corners.end());
    }
    for (Mesh::Vertex& vertex : mesh.vertices) vertex.normal /= std::max(glm::length(vertex.normal), 1e-30F);
}

/// Returns the strain that a full colour should stand for.
double add_springs(Layer& layer, const ParticleView& particles, const Topology& topology, double top) {
    std::vector<double> sizes;
    const float width = topology.springs.size() < 500 ? 2.5 : 1;
    particles.visit([&](const auto& p) {
        for (const Link& link : topology.springs) {
            const Vec3 from = p.position.data().at(link.first);
            const Vec3 to = p.position.data().at(link.second);
            const Vec3 span = topology.span(p, link.first, link.second);
            const double strain = link.rest_length > 0 ? glm::length(span) / link.rest_length - 1 : 1;
            const glm::vec3 color = strain_color(strain / top);
            // A spring through a wall of the box shows at both of its ends.
            layer.lines.push_back(line(from, from + span, color, width));
            if (span != to - from) layer.lines.push_back(line(to - span, to, color, width));
            sizes.push_back(std::abs(strain));
        }
    });
    return std::max(nearly_largest(sizes, 0.05), 0.01);
}

void pack_particles(Layer& layer, const Simulation& simulation, Engine& engine, const Surroundings* around,
                    const ViewKeys& view, const gl::Capabilities& can) {
    const SystemKeys system = engine.plan().system().keys();
    layer.device = engine.on_gpu() ? store_of(engine).blocks() : SharedBlocks{};
    const auto columns_of = [](const auto& particles) { return particles.optional; };
    layer.layout = {around != nullptr ? around->particles().visit(columns_of) : engine.plan().optional};
    layer.ages = engine.plan().mortal || engine.slots() != layer.count;
    const std::size_t capacity = layer.layout.max_capacity(can);
    layer.host.resize(engine.on_gpu() || system.shape == "none" ? 0 : (layer.count + capacity - 1) / capacity);

    const bool streaks = view.motion_blur || system.streak > 0;
    const bool needs_age = layer.ages || streaks || view.color_by == "age";
    const PerColumn<bool> wanted{.position = true,
                                 .velocity = streaks || view.color_by == "speed",
                                 .birth = needs_age,
                                 .size = true,
                                 .lifespan = needs_age,
                                 .id = system.shape == "sprite",
                                 .style = true,
                                 .previous = streaks,
                                 .density = view.color_by == "density",
                                 .pressure = view.color_by == "pressure",
                                 .neighbours = view.color_by == "neighbours"};
    for (std::size_t i = 0; i < layer.host.size(); ++i) {
        layer.host[i].pack(around != nullptr ? around->particles() : engine.particles(), i * capacity,
                           std::min(capacity, layer.count - i * capacity), wanted, simulation.options().threads);
    }
}

}  // namespace

void Frame::capture(const Simulation& simulation, const View& how, const Trails& trails, const gl::Capabilities& can) {
    scene = simulation.shared_scene();
    view = how;
    const ViewKeys keys = view.keys();
    time = simulation.time();
    dt = simulation.dt();
    pointer = simulation.pointer();
    identity = std::make_shared<char>();
    layers.resize(scene->systems.size());

    const Measurements measured = scale.follow(simulation, keys.color_by);

    double strain = 0;
    for (std::size_t i = 0; i < layers.size(); ++i) {
        Layer& layer = layers[i];
        Engine& engine = simulation.engine(i);
        const Painter paint(*this, scene->systems[i], measured[i].get());
        layer.count = engine.count();
        layer.time = engine.time();
        layer.lines.clear();
        layer.surface.vertices.clear();
        layer.surface.indices.clear();
        layer.sample_stride = 1;
        pack_particles(layer, simulation, engine, measured[i].get(), keys, can);

        const auto topology = engine.topology();
        const std::string body = scene->systems[i].keys().body;
        const bool as_surface =
            !topology->triangles.empty() && (body == "surface" || (body == "auto" && keys.look == "rich"));
        if (as_surface) {
            add_surface(layer.surface, engine.particles(), *topology, paint);
        } else if (body != "none" && !topology->springs.empty()) {
            strain =
                std::max(strain, add_springs(layer, engine.particles(), *topology, strain_top > 0 ? strain_top : 0.1));
        }
        add_trails(layer, engine, trails, paint);
        if (keys.vectors) add_vectors(layer, *this, engine, paint);
    }
    const double drawn_top = strain_top > 0 ? strain_top : 0.1;
    strain_top = strain > 0 ? steady_top(drawn_top, strain) : 0;
    if (strain > 0 && strain_top != drawn_top) capture(simulation, how, trails, can);
}

bool wants_previous_positions(const Scene& scene) {
    const double duration = scene.keys().duration;
    double population = 0;
    for (const System& system : scene.systems) population += BirthSchedule::steady_population(system, duration);
    return population <= (scene.view.keys().look == "plain" ? 2e6 : 5e4);
}

}  // namespace motes
