#pragma once

#include "render/camera.hpp"
#include "render/geometry.hpp"

namespace motes {

/// All that is drawn besides particles: grid, axes, grounds, colliders, regions and forces' handles.
struct Guides {
    Mesh solid;
    Mesh translucent;
    std::vector<Segment> lines;

    Guides(const Scene& scene, const View& view, const Camera& camera, const std::optional<Vec3>& pointer);
};

/// Where a handle is now.
Vec3 drawn_position(const Handle& handle, const std::optional<Vec3>& pointer);

}  // namespace motes
