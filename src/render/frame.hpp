#pragma once

#include "gpu/block.hpp"
#include "render/camera.hpp"
#include "render/color_scale.hpp"
#include "render/geometry.hpp"
#include "render/trails.hpp"

namespace motes {

/// One system, ready to draw.
struct Layer {
    double time = 0;
    std::size_t count = 0;
    bool ages = false;  ///< Whether lifespans matter to the picture.
    BlockLayout layout;
    std::vector<HostBlock> host;  ///< From the CPU,
    SharedBlocks device;          ///< or where the GPU keeps them.
    std::vector<Segment> lines;   ///< Trails, springs and vectors.
    Mesh surface;
    std::uint32_t sample_stride = 1;  ///< Above 1, vectors and trails are drawn for one particle in this many.
};

/// A simulation at one moment, in a form that the renderer can draw from any side while the simulation goes on.
struct Frame {
    std::shared_ptr<const Scene> scene;
    View view;
    double time = 0;
    double dt = 0;
    std::optional<Vec3> pointer;
    std::vector<Layer> layers;
    ColorScale scale;
    double strain_top = 0;                 ///< The strain of a fully red spring; 0 if no springs are drawn.
    std::shared_ptr<const void> identity;  ///< New with each capture.

    /// Makes no OpenGL call unless a system is on the GPU. Reuses the memory of what it held before.
    void capture(const Simulation& simulation, const View& how, const Trails& trails, const gl::Capabilities& can);
};

/// Whether to keep last positions for motion blur. In a large, rich scene, position less velocity times dt serves.
bool wants_previous_positions(const Scene& scene);

}  // namespace motes
