#pragma once

#include <glm/gtc/matrix_transform.hpp>
#include <random>
#include <regex>

#include "support.hpp"

/// Parts with random values, and the same parts seen from another frame, worked out from their tables alone.
namespace motes {

class Dice {
public:
    explicit Dice(unsigned seed) : random_(seed) {}

    /// Not by a distribution, whose values differ between standard libraries.
    double between(double low, double high) { return low + (high - low) * (static_cast<double>(random_()) / 0x1p32); }
    Vec3 within(double reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }

    /// Moves each number of the type's own, and of contact, a little off its default.
    void vary(Settings& part) {
        for (const Parameter& parameter : part.schema().parameters) {
            const std::string& key = parameter.name;
            if ((!parameter.group.empty() && parameter.group != "contact") || !part.has(key)) continue;
            if (parameter.kind == Kind::real) {
                const double initial = part.real(key);
                part.set(key, initial == forever ? between(1.5, 2) : initial * between(0.7, 1.3) + between(0.1, 0.3));
            } else if (parameter.kind == Kind::direction ||
                       (parameter.kind == Kind::vector && !parameter.unit.empty())) {
                part.set(key, part.vector(key) + within(0.3));
            } else if (key == "use_size") {
                part.set(key, between(0, 1) < 0.5);
            }
        }
    }

    Generator cloud(std::size_t count, double reach, double speed) {
        std::vector<Vec3> positions;
        std::vector<Vec3> velocities;
        std::vector<double> masses;
        for (std::size_t i = 0; i < count; ++i) {
            positions.push_back(within(reach));
            velocities.push_back(within(speed));
            masses.push_back(between(0.5, 2));
        }
        return PointsGenerator({{"positions", positions}, {"velocities", velocities}, {"masses", List(masses)}});
    }

private:
    std::mt19937 random_;
};

/// Another frame: turned about the origin, then shifted, and then measured in other units.
struct Change {
    Vec3 degrees{0};
    Vec3 shift{0};
    double metre = 1;  ///< The new number for what was 1 m.
    double second = 1;
    double kilogram = 1;

    glm::dmat3 turn() const {
        glm::dmat4 all(1);
        for (const int axis : {2, 1, 0}) all = glm::rotate(all, glm::radians(degrees[axis]), glm::dmat3(1)[axis]);
        return {all};
    }

    /// The new number for one of a unit such as "N s^2/m^2".
    double factor(const std::string& unit) const {
        const std::map<std::string, double> bases{{"m", metre},
                                                  {"s", second},
                                                  {"kg", kilogram},
                                                  {"degrees", 1},
                                                  {"J", kilogram * (metre / second) * (metre / second)},
                                                  {"N", kilogram * (metre / second / second)}};
        static const std::regex term(R"(([A-Za-z]+)(\^(\d))?)");
        long double product = 1;
        for (std::sregex_iterator found(unit.begin(), unit.end(), term); found != std::sregex_iterator(); ++found) {
            const int power = (*found)[3].matched ? std::stoi((*found)[3]) : 1;
            const bool below = static_cast<std::size_t>(found->position()) > unit.find('/');
            product *= std::pow(static_cast<long double>(bases.at((*found)[1])), below ? -power : power);
        }
        return static_cast<double>(product);
    }

    void apply(Settings& part) const {
        // A shape is turned by its own key, about its middle.
        const bool is_shape = part.schema().find("rotation") != nullptr;
        const bool has_corners = part.schema().find("min") != nullptr;
        const Vec3 middle = has_corners ? (part.vector("min") + part.vector("max")) / 2.0 : Vec3(0);
        for (const Parameter& parameter : part.schema().parameters) {
            const std::string& key = parameter.name;
            const auto* list = part.get(key).get_if<List>();
            if (part.get(key).get_if<double>() != nullptr) part.set(key, part.real(key) * factor(parameter.unit));
            if (list == nullptr || key == "rotation") continue;
            std::vector<double> numbers(list->numbers().begin(), list->numbers().end());
            const bool in_space =
                parameter.kind == Kind::direction
                    ? !is_shape
                    : !parameter.unit.empty() && (parameter.kind == Kind::vector || parameter.width == 3);
            for (std::size_t row = 0; in_space && 3 * row < numbers.size(); ++row) {
                const Vec3 old = list->vector(row);
                const bool is_place = parameter.unit == "m" && key != "u" && key != "v" && key != "w";
                const Vec3 pivot = key == "min" || key == "max" ? middle : old;
                const Vec3 moved = turn() * pivot + (old - pivot) + (is_place ? shift : Vec3(0));
                std::copy_n(&moved.x, 3, &numbers[3 * row]);
            }
            for (double& number : numbers) number *= factor(parameter.unit);
            part.set(key, List(numbers, list->width()));
        }
        if (is_shape) part.set("rotation", degrees);
        // Its magnitude is the pull at a distance of 1.
        if (part.type() == "radial")
            part.set("magnitude", part.real("magnitude") / std::pow(metre, part.real("power")));
    }

    Scene operator()(Scene scene) const {
        apply(scene);
        for (System& system : scene.systems) {
            for (Generator& generator : system.generators) apply(generator);
            for (Collider& collider : system.colliders) apply(collider);
            for (Constraint& constraint : system.constraints) apply(constraint);
            for (Force& force : system.forces) {
                apply(*force);
                if (force->region) apply(*force->region);
                if (force->exclude) apply(*force->exclude);
            }
        }
        return scene;
    }

    /// As they are in the first frame.
    std::vector<Particle> undo(std::vector<Particle> particles) const {
        for (Particle& p : particles) {
            p.position = (p.position / metre - shift) * turn();
            p.velocity = p.velocity * (second / metre) * turn();
        }
        return particles;
    }
};

}  // namespace motes
