#pragma once

#include <glm/mat4x4.hpp>
#include <optional>

#include "motes/scene.hpp"

namespace motes {

/// A box around some points; empty until one is added.
struct Bounds {
    Vec3 low{forever};
    Vec3 high{-forever};

    void add(const Vec3& point);
    bool empty() const { return low.x > high.x; }
};

/// Orbits a target. Pixels are counted from the top left of a viewport of the given size.
class Camera {
public:
    explicit Camera(const ViewKeys& view);
    explicit Camera(const View& view = View()) : Camera(view.keys()) {}
    /// Writes its place into a view.
    void store(View& view) const;

    /// By radians. A flat view cannot turn.
    void orbit(double right, double down);
    void zoom(double factor);
    void pan(glm::dvec2 pixels, glm::dvec2 size);
    void look_at(const Vec3& target) { target_ = target; }
    void fit(const Bounds& bounds);

    bool is_flat() const { return flat_; }
    const Vec3& target() const { return target_; }
    const Vec3& toward_camera() const { return toward_camera_; }
    Vec3 eye() const { return target_ + toward_camera_ * distance_; }
    /// Half of what it sees at the target, across the shorter side of the viewport.
    double reach() const;
    /// Nothing is drawn where clip-space w is below this.
    double near_w() const;

    glm::dmat4 to_view() const;
    glm::dmat4 to_clip(glm::dvec2 size) const;
    /// Pixels for each metre, where clip-space w is 1.
    double pixel_scale(glm::dvec2 size) const;
    /// The pixel, and then pixels for each metre there. Empty behind the camera.
    std::optional<Vec3> project(const Vec3& point, glm::dvec2 size) const;
    /// The point under a pixel, as far from the camera as `beside` is.
    Vec3 unproject(glm::dvec2 pixel, glm::dvec2 size, const Vec3& beside) const;

    bool operator==(const Camera&) const = default;

private:
    Vec3 right() const;

    Vec3 target_;
    Vec3 toward_camera_;
    Vec3 up_;
    double distance_ = 20;
    double slope_;  ///< The tangent of half the field of view.
    bool flat_;
};

}  // namespace motes
