#include "render/guides.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <numbers>

#include "contact/solid.hpp"
#include "forces/force_types.hpp"
#include "render/colors.hpp"

namespace motes {
namespace {

constexpr double turn = 2 * std::numbers::pi;
constexpr int sides = 48;

/// A patch of vertex(s, t), for s and t from 0 to 1.
template <class Vertex>
void add_patch(Mesh& mesh, int columns, int rows, const Vertex& vertex) {
    for (int j = 0; j <= rows; ++j) {
        for (int i = 0; i <= columns; ++i) {
            const auto here = static_cast<std::uint32_t>(mesh.vertices.size());
            mesh.vertices.push_back(vertex(1.0 * i / columns, 1.0 * j / rows));
            const std::uint32_t above = here + columns + 1;
            if (i < columns && j < rows)
                mesh.indices.insert(mesh.indices.end(), {here, here + 1, above + 1, here, above + 1, above});
        }
    }
}

void add_rectangle(Mesh& mesh, const Vec3& center, const Vec3& u, const Vec3& v, const Vec3& normal,
                   const glm::vec4& color) {
    add_patch(mesh, 1, 1, [&](double s, double t) {
        return Mesh::Vertex{center + u * (2 * s - 1) + v * (2 * t - 1), normal, color};
    });
}

/// `shading` is 1 for a lit solid and 0 for a flat tint.
void add_solid(Mesh& mesh, const Solid& solid, const glm::vec4& color, double shading) {
    const Vec3 axis = solid.axes[0];
    const Vec3 half = solid.half();
    const auto radial = [&](double s) {
        return solid.axes[1] * std::cos(turn * s) + solid.axes[2] * std::sin(turn * s);
    };
    if (solid.kind == Solid::sphere) {
        add_patch(mesh, sides, sides / 2, [&](double s, double t) {
            const Vec3 normal = radial(s) * std::sin(turn / 2 * t) - axis * std::cos(turn / 2 * t);
            return Mesh::Vertex{solid.center + normal * solid.radius, normal * shading, color};
        });
    } else if (solid.kind == Solid::disc) {
        const auto point = [&](double s, double r, double height) {
            return solid.center + radial(s) * (solid.radius * r) + axis * (half.x * height);
        };
        add_patch(mesh, sides, 1, [&](double s, double t) {
            return Mesh::Vertex{point(s, 1, 2 * t - 1), radial(s) * shading, color};
        });
        add_patch(mesh, sides, 1, [&](double s, double t) {
            return Mesh::Vertex{point(s, 1 - t, 1), axis * shading, color};
        });
        add_patch(mesh, sides, 1, [&](double s, double t) {
            return Mesh::Vertex{point(s, t, -1), -axis * shading, color};
        });
    } else {
        for (int face = 0; face < 6; ++face) {
            const double side = face < 3 ? 1 : -1;
            const auto reach = [&](int next) { return solid.axes[(face + next) % 3] * half[(face + next) % 3]; };
            add_rectangle(mesh, solid.center + reach(0) * side, reach(1) * side, reach(2),
                          solid.axes[face % 3] * (side * shading), color);
        }
    }
}

void add_circle(std::vector<Segment>& lines, const Vec3& center, const Vec3& normal, double radius,
                const glm::vec3& color, float opacity) {
    const auto point = [&, axes = axes_along(normal)](int i) {
        return center + radius * (axes[1] * std::cos(turn * i / sides) + axes[2] * std::sin(turn * i / sides));
    };
    for (int i = 0; i < sides; ++i) lines.push_back(line(point(i), point(i + 1), color, 1.2, opacity));
}

/// An endless plane, as a grid that fades away around what the camera looks at.
void add_grid(std::vector<Segment>& lines, const Vec3& point, const Vec3& normal, const Camera& camera,
              const glm::vec3& color) {
    constexpr int pieces = 8;
    const double reach = 2.4 * camera.reach();
    const glm::dmat3 axes = axes_along(normal);
    if (camera.is_flat() && std::abs(glm::dot(normal, camera.toward_camera())) < 1e-3) {
        const Vec3 along = glm::cross(normal, camera.toward_camera());
        const Vec3 middle = point + along * glm::dot(camera.target() - point, along);
        return lines.push_back(line(middle - along * (4 * reach), middle + along * (4 * reach), color, 1.5));
    }
    const double spacing = round_number_above(reach / 20);
    for (const auto& [along, across] : {std::pair{axes[1], axes[2]}, std::pair{axes[2], axes[1]}}) {
        const double middle = glm::dot(camera.target() - point, across);
        const double nearest = std::round(middle / spacing) * spacing;
        for (int i = -20; i <= 20; ++i) {
            const double offset = nearest + i * spacing;
            const double half = std::sqrt(std::max(reach * reach - (offset - middle) * (offset - middle), 0.0));
            const Vec3 center = point + across * offset + along * glm::dot(camera.target() - point, along);
            const auto place = [&](int k) { return half * (2.0 * k / pieces - 1); };
            const auto opacity = [&](int k) {
                return static_cast<float>(0.3 * std::pow(1 - std::hypot(place(k), offset - middle) / reach, 2));
            };
            for (int k = 0; k < pieces && half > 0; ++k) {
                lines.push_back(
                    {center + along * place(k), opacity(k), center + along * place(k + 1), opacity(k + 1), color, 1});
            }
        }
    }
}

void add_outline(std::vector<Segment>& lines, const Solid& solid, const Camera& camera, const glm::vec3& color) {
    if (solid.kind == Solid::plane) return add_grid(lines, solid.center, solid.axes[0], camera, color);
    if (solid.kind == Solid::sphere) {
        // In perspective the outline is where the lines of sight touch, which is nearer than the middle.
        const Vec3 to_eye = camera.is_flat() ? camera.toward_camera() : camera.eye() - solid.center;
        const double nearer = camera.is_flat() ? 0 : solid.radius * solid.radius / glm::dot(to_eye, to_eye);
        if (nearer < 1)
            add_circle(lines, solid.center + to_eye * nearer, to_eye, solid.radius * std::sqrt(1 - nearer), color, 0.5);
        return;
    }
    if (solid.kind == Solid::disc) {
        for (const double side : {-1, 1})
            add_circle(lines, solid.center + solid.axes[0] * (side * solid.half().x), solid.axes[0], solid.radius,
                       color, 0.5);
        return;
    }
    const auto corner = [&](int bits) {
        return solid.center + solid.axes * (solid.half() * (Vec3(bits & 1, bits >> 1 & 1, bits >> 2) * 2.0 - 1.0));
    };
    for (int from = 0; from < 8; ++from) {
        for (const int bit : {1, 2, 4}) {
            if ((from & bit) == 0) lines.push_back(line(corner(from), corner(from | bit), color, 1.2, 0.5));
        }
    }
}

/// Systems that race each other repeat the same shapes, which should be drawn once.
bool is_new(std::vector<const Settings*>& seen, const Settings& shape) {
    if (std::ranges::any_of(seen, [&](const Settings* other) { return *other == shape; })) return false;
    if (seen.size() < 256) seen.push_back(&shape);
    return true;
}

}  // namespace

Vec3 drawn_position(const Handle& handle, const std::optional<Vec3>& pointer) {
    return pointer && handle.follows_pointer ? *pointer : handle.position;
}

Guides::Guides(const Scene& scene, const View& view, const Camera& camera, const std::optional<Vec3>& pointer) {
    const ViewKeys keys = view.keys();
    const bool plain = keys.look == "plain";
    const glm::vec3 steel(0.5, 0.58, 0.72);
    if (keys.grid)
        add_grid(lines, Vec3(0), camera.is_flat() ? camera.toward_camera() : glm::normalize(keys.up), camera, steel);
    for (int axis = 0; axis < 3 && keys.axes; ++axis) {
        const Vec3 unit = glm::dmat3(1)[axis];
        lines.push_back(line(Vec3(0), unit * round_number_above(camera.reach() / 4), unit * 0.75 + 0.25, 2));
    }
    std::vector<const Settings*> seen;
    for (const System& system : scene.systems) {
        for (const Generator& generator : system.generators) {
            if (!generator.part_type().ground_square) continue;
            const auto [center, half] = generator.part_type().ground_square(generator);
            if (half == 0) continue;
            // A hair below the generator, so that the newborn are not hidden in it.
            add_rectangle(solid, center - Vec3(0, 1e-4 * half, 0), {0, 0, half}, {half, 0, 0}, Vec3(0),
                          plain ? glm::vec4(glm::vec3(72 / 255.0), 1) : glm::vec4(0.1, 0.1, 0.115, 1));
        }
        for (const Collider& collider : system.colliders) {
            const auto contact = collider.keys<ContactKeys>();
            if (!contact.visible || !is_new(seen, collider)) continue;
            const Solid shape = solid_of(collider);
            const glm::vec3 color = contact.kill ? glm::vec3(0.75, 0.45, 0.42) : steel;
            // A container is drawn as glass, to show what it holds.
            const bool outlined = shape.kind == Solid::plane || plain;
            if (outlined || shape.hollow) add_outline(lines, shape, camera, color);
            if (!outlined)
                add_solid(shape.hollow ? translucent : solid, shape, {color * 0.62F, shape.hollow ? 0.12F : 1}, 1);
        }
        for (const Force& force : system.forces) {
            if (!keys.guides) break;
            for (const std::optional<Shape>* region : {&force->region, &force->exclude}) {
                if (!*region || !is_new(seen, **region)) continue;
                const Solid shape = solid_of(**region);
                add_outline(lines, shape, camera, {0.35, 0.65, 0.95});
                if (shape.kind != Solid::plane && !plain) add_solid(translucent, shape, {0.15, 0.42, 0.75, 0.1}, 0);
            }
            const std::optional<Handle> handle = handle_of(*force);
            if (!handle || !is_new(seen, *force)) continue;
            const Vec3 position = drawn_position(*handle, pointer);
            const glm::vec3 color = handle->color;
            add_circle(lines, position, camera.toward_camera(), 0.035 * camera.reach(), color, 0.5);
            lines.push_back(line(position, position, color * 2.6F, 11));
        }
    }
}

}  // namespace motes
