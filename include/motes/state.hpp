#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <utility>
#include <vector>

#include "motes/vec3.hpp"

namespace motes {

/// A vector for each particle, with the arithmetic of one. Arrays of different sizes throw InputError.
class Vec3Array {
public:
    Vec3Array() = default;
    explicit Vec3Array(std::size_t size, const Vec3& each = Vec3(0)) : rows_(size, each) {}
    Vec3Array(std::initializer_list<Vec3> rows) : rows_(rows) {}
    Vec3Array(std::vector<Vec3> rows) : rows_(std::move(rows)) {}

    std::size_t size() const { return rows_.size(); }
    Vec3& operator[](std::size_t i) { return rows_.at(i); }
    const Vec3& operator[](std::size_t i) const { return rows_.at(i); }
    Vec3* data() { return rows_.data(); }
    const Vec3* data() const { return rows_.data(); }
    auto begin() { return rows_.begin(); }
    auto end() { return rows_.end(); }
    auto begin() const { return rows_.begin(); }
    auto end() const { return rows_.end(); }

    Vec3Array& operator+=(const Vec3Array& other);
    Vec3Array& operator-=(const Vec3Array& other);
    Vec3Array& operator*=(double factor);
    Vec3Array& operator/=(double divisor);
    bool operator==(const Vec3Array&) const = default;

private:
    std::vector<Vec3> rows_;
};

/// The positions and velocities of a system's particles; or their rates of change, which add and scale alike.
struct State {
    Vec3Array x;
    Vec3Array v;

    State& operator+=(const State& other);
    State& operator-=(const State& other);
    State& operator*=(double factor);
    State& operator/=(double divisor);
    bool operator==(const State&) const = default;
};

Vec3Array operator+(Vec3Array a, const Vec3Array& b);
Vec3Array operator+(const Vec3Array& a, Vec3Array&& b);
Vec3Array operator-(Vec3Array a, const Vec3Array& b);
Vec3Array operator-(Vec3Array a);
Vec3Array operator*(Vec3Array a, double factor);
Vec3Array operator*(double factor, Vec3Array a);
Vec3Array operator/(Vec3Array a, double divisor);

State operator+(State a, const State& b);
State operator+(const State& a, State&& b);
State operator-(State a, const State& b);
State operator-(State a);
State operator*(State a, double factor);
State operator*(double factor, State a);
State operator/(State a, double divisor);

/// `a(state, t)`: what the forces would do to particles in that state at that time.
using Acceleration = std::function<Vec3Array(const State&, double)>;

/// The right-hand side f of the first-order equation s' = f(s, t), as Runge-Kutta methods are written.
inline State slope(const State& s, double t, const Acceleration& a) { return {s.v, a(s, t)}; }

}  // namespace motes
