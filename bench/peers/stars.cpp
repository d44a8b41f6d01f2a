#include <array>
#include <boost/numeric/odeint/stepper/runge_kutta4.hpp>
#include <memory>
#include <random>

#include "peers.hpp"

namespace peers {
namespace {

constexpr float dt = 0.001F;

struct Vector {
    float x, y, z;
    Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
    Vector operator*(float s) const { return {x * s, y * s, z * s}; }
};

Vector pull(const Vector& p, float star_x) {
    const Vector d{star_x - p.x, -p.y, -p.z};
    const float r2 = d.x * d.x + d.y * d.y + d.z * d.z;
    return d * (50 / (r2 * std::sqrt(r2)));
}

Vector start(std::mt19937& random) {
    std::uniform_real_distribution<float> offset(-1, 1);
    return {5 + offset(random), 5 + offset(random), 0.1F + offset(random)};
}

// The design of the course's program: an object for each particle, and virtual calls for each.
struct Particle {
    Vector position;
    Vector velocity;
    float mass = 1;
};

struct Field {
    virtual ~Field() = default;
    virtual Vector acceleration(const Vector& position, float mass, float time) const = 0;
};

struct TwoStars : Field {
    [[gnu::noinline]] Vector acceleration(const Vector& p, float /*mass*/, float /*time*/) const override {
        return pull(p, 10) + pull(p, -10);
    }
};

struct Integrator {
    virtual ~Integrator() = default;
    virtual void update(Particle& particle, const Field& field, float time) const = 0;
};

struct RungeKutta : Integrator {
    [[gnu::noinline]] void update(Particle& p, const Field& field, float t) const override {
        const Vector a1 = field.acceleration(p.position, p.mass, t);
        const Vector v2 = p.velocity + a1 * (dt / 2);
        const Vector a2 = field.acceleration(p.position + p.velocity * (dt / 2), p.mass, t + dt / 2);
        const Vector v3 = p.velocity + a2 * (dt / 2);
        const Vector a3 = field.acceleration(p.position + v2 * (dt / 2), p.mass, t + dt / 2);
        const Vector v4 = p.velocity + a3 * dt;
        const Vector a4 = field.acceleration(p.position + v3 * dt, p.mass, t + dt);
        p.position = p.position + (p.velocity + (v2 + v3) * 2 + v4) * (dt / 6);
        p.velocity = p.velocity + (a1 + (a2 + a3) * 2 + a4) * (dt / 6);
    }
};

}  // namespace

Result stars_odeint(std::size_t count, int steps) {
    static constexpr std::size_t n = 128;
    using Tile = std::array<float, 6 * n>;
    struct alignas(64) Aligned {
        Tile columns{};
    };
    std::vector<Aligned> tiles((count + n - 1) / n);
    std::mt19937 random;
    for (auto& [tile] : tiles) {
        for (std::size_t i = 0; i < n; ++i) {
            const Vector p = start(random);
            std::tie(tile[i], tile[n + i], tile[2 * n + i], tile[4 * n + i]) = std::tuple(p.x, p.y, p.z, 2.0F);
        }
    }
    const auto slope = [](const Tile& state, Tile& change, float /*time*/) {
#pragma omp simd
        for (std::size_t i = 0; i < n; ++i) {
            const float x = state[i];
            const float y = state[n + i];
            const float z = state[2 * n + i];
            const float near = (10 - x) * (10 - x) + y * y + z * z;
            const float far = (10 + x) * (10 + x) + y * y + z * z;
            const float first = 50 / (near * std::sqrt(near));
            const float second = 50 / (far * std::sqrt(far));
            change[i] = state[3 * n + i];
            change[n + i] = state[4 * n + i];
            change[2 * n + i] = state[5 * n + i];
            change[3 * n + i] = (10 - x) * first - (10 + x) * second;
            change[4 * n + i] = -y * (first + second);
            change[5 * n + i] = -z * (first + second);
        }
    };
    const double seconds = timed([&] {
#pragma omp parallel
        for (int step = 0; step < steps; ++step) {
            alignas(64) boost::numeric::odeint::runge_kutta4<Tile, float> stepper;
#pragma omp for
            for (auto& tile : tiles) stepper.do_step(slope, tile.columns, 0.0F, dt);
        }
    });
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += tiles[i / n].columns[n + i % n];
    return {seconds * static_cast<double>(count) / static_cast<double>(tiles.size() * n),
            sum / static_cast<double>(count)};
}

Result stars_objects(std::size_t count, int steps) {
    std::vector<std::unique_ptr<Particle>> particles(count);
    std::mt19937 random;
    for (auto& particle : particles) particle = std::make_unique<Particle>(Particle{start(random), {0, 2, 0}});
    const std::unique_ptr<Field> field = std::make_unique<TwoStars>();
    const std::unique_ptr<Integrator> integrator = std::make_unique<RungeKutta>();
    const double seconds = timed([&] {
        for (int step = 0; step < steps; ++step) {
#pragma omp parallel for
            for (const auto& particle : particles) integrator->update(*particle, *field, static_cast<float>(step) * dt);
        }
    });
    double sum = 0;
    for (const auto& particle : particles) sum += particle->position.y;
    return {seconds, sum / static_cast<double>(count)};
}

}  // namespace peers
