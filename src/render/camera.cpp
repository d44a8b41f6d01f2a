#include "render/camera.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

namespace motes {
namespace {

constexpr double nearest = 0.02;  // as shares of the distance to the target
constexpr double farthest = 200;

Vec3 rotated(const Vec3& vector, double angle, const Vec3& axis) {
    return glm::rotate(glm::dmat4(1), angle, axis) * glm::dvec4(vector, 0);
}

}  // namespace

void Bounds::add(const Vec3& point) {
    low = glm::min(low, point);
    high = glm::max(high, point);
}

Camera::Camera(const ViewKeys& view)
    : target_(view.target),
      toward_camera_(0, 0, 1),
      up_(glm::normalize(view.up)),
      slope_(std::tan(glm::radians(view.field_of_view) / 2)),
      flat_(view.height) {
    if (view.camera) {
        distance_ = glm::distance(*view.camera, target_);
        toward_camera_ = (*view.camera - target_) / distance_;
    } else if (flat_ && up_.y < 0) {
        toward_camera_ = {0, 0, -1};  // so that x still runs to the right
    }
    if (flat_) distance_ = *view.height / 2 / slope_;
    if (glm::length(glm::cross(up_, toward_camera_)) < 1e-6) {
        // Straight along `up`, the picture has no top: lean a little.
        toward_camera_ = glm::normalize(toward_camera_ + 1e-3 * Vec3(up_.z, up_.x, up_.y));
    }
    if (!view.camera && !flat_) orbit(0, 0.25);
}

void Camera::store(View& view) const {
    view.set("target", target_);
    view.set("camera", eye());
    if (flat_) view.set("height", 2 * reach());
}

Vec3 Camera::right() const { return glm::normalize(glm::cross(up_, toward_camera_)); }
double Camera::reach() const { return distance_ * slope_; }
double Camera::near_w() const { return flat_ ? 0 : nearest * distance_; }

void Camera::orbit(double right_turn, double down_turn) {
    if (flat_) return;
    constexpr double steepest = 1.57;
    const double elevation = std::asin(std::clamp(glm::dot(toward_camera_, up_), -1.0, 1.0));
    const double rise = std::clamp(elevation + down_turn, -steepest, steepest) - elevation;
    toward_camera_ = glm::normalize(rotated(rotated(toward_camera_, -rise, right()), -right_turn, up_));
}

void Camera::zoom(double factor) { distance_ = std::clamp(distance_ * factor, 1e-15, 1e25); }

void Camera::pan(glm::dvec2 pixels, glm::dvec2 size) { target_ = unproject(size / 2.0 - pixels, size, target_); }

void Camera::fit(const Bounds& bounds) {
    if (bounds.empty()) return;
    target_ = (bounds.low + bounds.high) / 2.0;
    const Vec3 half = bounds.high - target_;
    const auto extent = [&](const Vec3& axis) { return glm::dot(half, glm::abs(axis)); };
    const double radius = std::max(extent(right()), extent(glm::cross(toward_camera_, right())));
    distance_ = 1.12 * (radius > 0 ? radius : 1) / slope_ + (flat_ ? 0 : 0.5 * extent(toward_camera_));
    zoom(1);
}

glm::dmat4 Camera::to_view() const { return glm::lookAt(eye(), target_, up_); }

glm::dmat4 Camera::to_clip(glm::dvec2 size) const {
    const glm::dvec2 half = size / std::min(size.x, size.y) * reach() * (flat_ ? 1 : nearest);
    const glm::dmat4 projection =
        flat_ ? glm::ortho(-half.x, half.x, -half.y, half.y, -farthest * distance_, farthest * distance_)
              : glm::frustum(-half.x, half.x, -half.y, half.y, near_w(), farthest * distance_);
    return projection * to_view();
}

double Camera::pixel_scale(glm::dvec2 size) const { return std::min(size.x, size.y) / 2 / (flat_ ? reach() : slope_); }

std::optional<Vec3> Camera::project(const Vec3& point, glm::dvec2 size) const {
    const Vec3 offset = point - target_;
    const double w = flat_ ? 1 : distance_ - glm::dot(offset, toward_camera_);
    if (w <= near_w()) return {};
    const double scale = pixel_scale(size) / w;
    const Vec3 across = right();
    return Vec3(
        size / 2.0 + scale * glm::dvec2(glm::dot(offset, across), glm::dot(offset, glm::cross(across, toward_camera_))),
        scale);
}

Vec3 Camera::unproject(glm::dvec2 pixel, glm::dvec2 size, const Vec3& beside) const {
    const double height = glm::dot(beside - target_, toward_camera_);
    const glm::dvec2 offset = (pixel - size / 2.0) * (flat_ ? 1 : distance_ - height) / pixel_scale(size);
    return target_ + toward_camera_ * height + right() * offset.x + glm::cross(right(), toward_camera_) * offset.y;
}

}  // namespace motes
