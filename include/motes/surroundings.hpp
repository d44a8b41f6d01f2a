#pragma once

#include "motes/simulation.hpp"

namespace motes {

/// Whether a built-in force between neighbours gives the system's particles a density, a pressure and a count.
bool has_surroundings(const Simulation& simulation, std::size_t system = 0);

/// What the particles of a system feel of their neighbours, measured when this is made. That changes nothing in the
/// run. The pressures of several forces add; density and count are a liquid's, or else those of balls, or else the
/// first force's.
class Surroundings {
public:
    /// Throws InputError unless it has_surroundings().
    explicit Surroundings(const Simulation& simulation, std::size_t system = 0);

    /// These take a particle's index.
    double density(std::size_t index) const;   ///< In kg/m^3.
    double pressure(std::size_t index) const;  ///< In Pa.
    std::size_t neighbours(std::size_t index) const;

    /// A copy of the particles as they were then, with those three columns. Valid as long as this is.
    ParticleView particles() const;

private:
    std::variant<Particles<float>, Particles<double>> particles_;
    double time_;
};

}  // namespace motes
