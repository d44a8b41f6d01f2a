#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "expression/bytecode.hpp"
#include "motes/limits.hpp"
#include "motes/topology.hpp"
#include "particles/births.hpp"
#include "particles/padding.hpp"

/// The inner loops. The files in cpu/kernels are compiled once for each instruction set, and kernels() picks one
/// set at run time. Every loop runs on into the padding after `count`.
namespace motes {

template <class T>
struct StateColumns {
    Vectors<T> x;
    Vectors<T> v;

    StateColumns from(std::size_t first) const { return {x.from(first), v.from(first)}; }
    operator StateColumns<const T>() const requires(!std::is_const_v<T>) { return {x, v}; }
};

/// A Stage without its zero terms, and where their accelerations are.
template <class T>
struct Weights {
    std::size_t terms = 0;
    bool with_velocity = true;
    bool simpson = false;  ///< Positions weigh 1, 1, 1, 0 and velocities 1, 2, 2, 1, as at the end of RK4.
    T time = 0;
    std::array<T, limits::stages> position{};
    std::array<T, limits::stages> velocity{};
    std::array<Vectors<const T>, limits::stages> acceleration{};
};

/// The length of a step: `each` for each particle, or `all` if that is null.
template <class T>
struct StepLength {
    const T* each;
    T all;
};

/// Stages whose first forces are worked out in the same pass as their positions, so that the additions hide behind the
/// forces' roots and divisions. For stages of at most one term, when no force reads velocity.
template <class T>
struct FusedStages {
    std::span<const Weights<T>> weights;
    const Vectors<T>* accelerations;  ///< One for each stage.
    const StateColumns<const T>& from;
    const StepLength<T>& h;
    const Tile<T>& tile;
    const double* arguments;
    const double* twin_arguments;  ///< Of a second force of the same type, or null.
    Vectors<T> position;           ///< Where to leave the positions for further forces, or null.
};

template <class T>
struct ForceKernel {
    std::string_view name;
    void (*run)(const Query<T>&, const double* arguments);
    void (*run_fused)(const FusedStages<T>&);
};

/// One substep on the clock.
struct Substep {
    double start;
    double end;
    double h;
    double slack;        ///< See birth_slack.
    std::uint32_t salt;  ///< Differs for each substep.
};

/// The three columns of a 3x3 matrix for each particle.
template <class T>
using Matrices = std::array<Vectors<T>, 3>;

template <class T>
struct BirthArguments {
    const BirthRun& run;
    const double* site_arguments;
    const double* rotation;  ///< Of the sites, or null.
    const double* birth_arguments;
    StateColumns<T> state;
    T* mass;
    T* size;
    T* lifespan;
    double* birth;
    std::uint32_t* style;
};

/// A step that an adaptive integrator has tried.
template <class T>
struct Attempt {
    std::size_t count;
    StateColumns<const T> before;
    StateColumns<const T> after;
    StateColumns<const T> error;  ///< As estimated.
    Vectors<const T> first_acceleration;
    Vectors<const T> last_acceleration;
    const T* h;
    T whole_step;  ///< That it is a part of.
    T tolerance;
};

/// That describe one collider; see collider_at() in colliders.glsl.
inline constexpr std::size_t collider_numbers = 28;

/// A step of at most max_tile_size particles, to be taken again with colliders in the way.
template <class T>
struct Collisions {
    std::size_t count;
    StateColumns<const T> before;
    StateColumns<T> after;  ///< Is corrected.
    const T* h;
    const T* size;
    const double* birth;
    T* lifespan;  ///< Is shortened for those that are killed.
    double end;   ///< The time after the step.
    std::span<const double> colliders;
    int shape_kinds;
};

/// Springs by the packet of particles at one end and the index offset to the other, so that both ends load as vectors.
/// Each spring stands twice, once from each end: nothing is scattered, so threads cannot change the sums.
template <class T>
struct SpringBands {
    struct Band {
        std::int32_t offset;
        std::uint32_t strengths;  ///< Where its packet of stiffnesses starts, and then one of dampings.
        std::uint32_t lengths;    ///< Where its packet of rest lengths starts. Lanes with no spring may hold any.
    };
    std::vector<std::uint32_t> first_band;  ///< For each packet, and one more.
    std::vector<Band> bands;
    Column<T> strengths;
    Column<T> lengths;
    bool damped = false;
    PeriodicBox box;
    Column<T> padded_sizes;  ///< Of the particles, if the box wraps, with a packet on each side for a band to read.

    const T* sizes() const { return padded_sizes.data() + packet_size<T>; }
};

template <class Function>
struct NamedKernel {
    std::string_view name;
    Function* run;
};

/// The index of the kernel with this name, if there is one.
template <class Kernel>
std::optional<std::size_t> find_kernel(std::span<const Kernel> list, std::string_view name) {
    const auto found = std::ranges::find(list, name, &Kernel::name);
    return found != list.end() ? std::optional<std::size_t>(found - list.begin()) : std::nullopt;
}

/// The index of a kernel that must be there. Throws std::logic_error if it is not.
template <class Kernel>
std::size_t kernel_index(std::span<const Kernel> list, std::string_view name) {
    if (const auto index = find_kernel(list, name)) return *index;
    throw std::logic_error("there is no kernel for '" + std::string(name) + "'");
}

// In simd/neighbours.hpp.
template <class T>
struct SearchKernels;
template <class T>
struct PairPass;
// Beside their forces, in interactions/.
struct ContactLaw;
struct LennardJonesLaw;
struct PairLaw;
struct LiquidLaw;
struct FlockLaw;

template <class T>
struct Kernels {
    using In = Vectors<const T>;
    using Out = Vectors<T>;

    // forces.cpp
    std::span<const ForceKernel<T>> forces;
    /// Puts `unweighted` times force_weight() as the answer to the query.
    void (*weigh)(const Query<T>&, In unweighted, const double* arguments);

    // formula.cpp; `scratch` has room for the bytecode's slots.
    void (*formula)(const Query<T>&, const Bytecode&, void* scratch);

    // pairs.cpp
    void (*springs)(const Query<T>&, const SpringBands<T>&, std::size_t first, std::size_t count);
    /// Adds, to both ends, the pulls between one packet and itself and all later ones. `gm` is 0 in the padding.
    void (*mutual_gravity)(const Query<T>&, const T* gm, T softening, std::size_t packet, Out sum);

    // search.cpp
    const SearchKernels<T>* search;
    // One file for each force between neighbours.
    void (*balls)(const PairPass<T>&, const ContactLaw&);
    void (*lennard_jones)(const PairPass<T>&, const LennardJonesLaw&);
    void (*typed_pair)(const PairPass<T>&, const PairLaw&);
    void (*liquid)(const PairPass<T>&, const LiquidLaw&);
    void (*flock)(const PairPass<T>&, const FlockLaw&);

    // births.cpp
    std::span<const NamedKernel<void(const BirthArguments<T>&)>> births;
    /// Sets a bit for each living particle, and returns the total time that the others lived.
    double (*find_living)(std::size_t count, const double* birth, const T* lifespan, double now, std::uint64_t* living);
    /// Closes the gaps in a column of 4- or 8-byte values, in place.
    void (*compress)(void* column, std::size_t value_bytes, std::span<const std::uint64_t> living);

    // stepping.cpp
    void (*combine)(const Weights<T>&, std::size_t first, std::size_t count, const StateColumns<const T>& from,
                    const StepLength<T>& h, const StateColumns<T>& to);
    /// Each particle's share of the substep, and its time and age at the start of that, unless `time` is null.
    void (*divide_time)(std::size_t count, const double* birth, const Substep&, T* h, T* time, T* age);
    /// out = base + factor * each * in. `base` and `each` may be null, for 0 and 1.
    void (*scale_add)(std::size_t count, T* out, const T* base, T factor, const T* each, const T* in);
    /// The sum of weight * dot(a, b).
    double (*dot)(std::size_t count, In a, In b, const T* weight);
    void (*invert)(std::size_t count, const Matrices<T>&);
    void (*multiply)(std::size_t count, const Matrices<T>&, In, Out);
    /// The largest size of any component.
    double (*largest)(std::size_t count, In);
    /// The error of each particle's step, and how much it may be, both as speeds.
    void (*measure_error)(const Attempt<T>&, T* error, T* allowed);
    bool (*all_finite)(std::size_t count, const StateColumns<const T>&);
    void (*copy)(std::size_t count, In, Out);

    // contact.cpp
    /// Returns the index of a particle whose step it could not finish, if there is one.
    std::optional<std::size_t> (*collide)(const Collisions<T>&);

    // corrections.cpp
    std::span<
        const NamedKernel<void(const Tile<T>&, const StateColumns<T>&, const T* h, std::uint32_t salt, const double*)>>
        constraints;
    /// Lowers `share` to the part of each step that stops at the surface of one of these shapes, if it would cross one.
    void (*stop_at_surfaces)(const Attempt<T>&, std::span<const double> shapes, T* share);
    /// Turns `potential` into the energy that contact gave each particle, and `free_potential` into that of its
    /// rebound.
    void (*weigh_rebounds)(std::size_t count, In velocity, In free_velocity, T* potential, T* free_potential);
    /// Takes a share of the energy of each one's rebound.
    void (*lessen_rebounds)(std::size_t count, Out velocity, In free_velocity, const T* share);
    /// Gives each particle that has moved the kinetic energy `energy` less `potential`.
    void (*rescale)(std::size_t count, Out velocity, const T* energy, const T* potential, const T* h);
};

inline constexpr std::size_t max_tile_size = 512;

struct KernelSet {
    std::string_view name;
    Kernels<float> in_float;
    Kernels<double> in_double;
};

/// The best set that this processor runs, or the one that the variable MOTES_SIMD names.
const KernelSet& kernel_set();

template <class T>
const Kernels<T>& kernels() {
    if constexpr (std::is_same_v<T, float>) {
        return kernel_set().in_float;
    } else {
        return kernel_set().in_double;
    }
}

}  // namespace motes
