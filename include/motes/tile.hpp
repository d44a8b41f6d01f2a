#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "motes/vec3.hpp"

namespace motes {

/// Columns start on this boundary and are padded to a multiple of it, in bytes.
inline constexpr std::size_t column_alignment = 64;

/// One vector for each particle, as three columns.
template <class T>
struct Vectors {
    T* x = nullptr;
    T* y = nullptr;
    T* z = nullptr;

    Vec3 at(std::size_t i) const { return {x[i], y[i], z[i]}; }
    void set(std::size_t i, const Vec3& value) const {
        x[i] = static_cast<T>(value.x);
        y[i] = static_cast<T>(value.y);
        z[i] = static_cast<T>(value.z);
    }
    T* axis(int index) const { return index == 0 ? x : index == 1 ? y : z; }
    Vectors from(std::size_t first) const { return {x + first, y + first, z + first}; }
    operator Vectors<const T>() const requires(!std::is_const_v<T>) { return {x, y, z}; }
};

/// The particles that a force sees at one stage of a step: a few hundred, or the whole system if it is coupled.
/// Columns that no force declares in its ForceTraits hold unspecified values.
template <class T>
struct Tile {
    std::size_t count = 0;
    Vectors<const T> position;
    Vectors<const T> velocity;
    Vectors<const T> rest;  ///< The place of birth.
    const T* mass = nullptr;
    const T* size = nullptr;
    const T* age = nullptr;
    const T* time = nullptr;  ///< For each particle, because the newborn take shorter steps.
    const std::uint64_t* id = nullptr;

    Tile part(std::size_t first, std::size_t length) const {
        return {length,       position.from(first), velocity.from(first), rest.from(first), mass + first,
                size + first, age + first,          time + first,         id + first};
    }
};

enum class Quantity {
    acceleration,
    derivative,      ///< Of the acceleration, along (dx, dv).
    own_derivative,  ///< The same, as if each particle moved alone. Asked of springs only.
    potential,       ///< Per unit mass, in the x column of the result.
    surroundings,    ///< Density, pressure and number of neighbours, as x, y and z. Asked of built-in forces that meet.
};

/// What is asked of a force, and where the answer goes.
template <class T>
struct Query {
    const Tile<T>& tile;
    Vectors<T> result;
    bool add = false;  ///< Add to the result instead of replacing it.
    Quantity quantity = Quantity::acceleration;
    Vectors<const T> dx = {};
    Vectors<const T> dv = {};
    int threads = 1;  ///< That a coupled force may use.
    double dt = 1;    ///< The scene's step, in s, which sets the scale of numerical differences.
    Vec3 box{0};      ///< For a coupled force, the sides of the periodic box; 0 on an axis that does not wrap.

    void put(std::size_t i, const Vec3& value) const { result.set(i, add ? result.at(i) + value : value); }
};

}  // namespace motes
