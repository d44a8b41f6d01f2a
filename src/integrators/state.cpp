#include "motes/state.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "motes/error.hpp"

namespace motes {
namespace {

template <class Operation>
Vec3Array& combine(Vec3Array& a, const Vec3Array& b, Operation operation) {
    if (a.size() != b.size())
        throw InputError(fmt::format("a step combines arrays of {} and {} vectors", a.size(), b.size()), "integrator");
    std::ranges::transform(a, b, a.begin(), operation);
    return a;
}

}  // namespace

Vec3Array& Vec3Array::operator+=(const Vec3Array& other) { return combine(*this, other, std::plus{}); }
Vec3Array& Vec3Array::operator-=(const Vec3Array& other) { return combine(*this, other, std::minus{}); }

Vec3Array& Vec3Array::operator*=(double factor) {
    for (Vec3& row : rows_) row *= factor;
    return *this;
}

Vec3Array& Vec3Array::operator/=(double divisor) {
    for (Vec3& row : rows_) row /= divisor;
    return *this;
}

State& State::operator+=(const State& other) {
    x += other.x;
    v += other.v;
    return *this;
}

State& State::operator-=(const State& other) {
    x -= other.x;
    v -= other.v;
    return *this;
}

State& State::operator*=(double factor) {
    x *= factor;
    v *= factor;
    return *this;
}

State& State::operator/=(double divisor) {
    x /= divisor;
    v /= divisor;
    return *this;
}

// A temporary operand becomes the result, so that a chain of operations reuses one array.
Vec3Array operator+(Vec3Array a, const Vec3Array& b) { return std::move(a += b); }
Vec3Array operator+(const Vec3Array& a, Vec3Array&& b) { return std::move(b += a); }
Vec3Array operator-(Vec3Array a, const Vec3Array& b) { return std::move(a -= b); }
Vec3Array operator-(Vec3Array a) { return std::move(a *= -1); }
Vec3Array operator*(Vec3Array a, double factor) { return std::move(a *= factor); }
Vec3Array operator*(double factor, Vec3Array a) { return std::move(a *= factor); }
Vec3Array operator/(Vec3Array a, double divisor) { return std::move(a /= divisor); }

State operator+(State a, const State& b) { return std::move(a += b); }
State operator+(const State& a, State&& b) { return std::move(b += a); }
State operator-(State a, const State& b) { return std::move(a -= b); }
State operator-(State a) { return std::move(a *= -1); }
State operator*(State a, double factor) { return std::move(a *= factor); }
State operator*(double factor, State a) { return std::move(a *= factor); }
State operator/(State a, double divisor) { return std::move(a /= divisor); }

}  // namespace motes
