#pragma once

#include <filesystem>

#include "motes/simulation.hpp"

/// A checkpoint is a scene and the whole state of its run: what goes on from it gives the unbroken run's bits. It holds
/// the scene's points, and no code. Opening one that is cut, altered, foreign or of a later version throws InputError.
namespace motes {

/// Throws InputError if a part of the scene is code: a force, generator or integrator that no file can hold.
void require_checkpointable(const Scene& scene);

/// To a `.motes` file, which is replaced only once the new one is complete.
void save_checkpoint(const Simulation& simulation, const std::filesystem::path& path);
Simulation load_checkpoint(const std::filesystem::path& path, const SimulationOptions& options = {});

/// The same in memory.
std::string to_checkpoint(const Simulation& simulation);
Simulation parse_checkpoint(std::string_view bytes, const SimulationOptions& options = {});

/// The state of the run alone, for a caller that keeps the scene in a way of its own, code and all.
std::string to_run_state(const Simulation& simulation);
Simulation parse_run_state(std::string_view bytes, Scene scene, const SimulationOptions& options = {});

}  // namespace motes
