// All that forces and contact know of a shape is its Surface near a point, and time_to_edge().

// As packed by src/contact/packing.cpp.
struct Shape {
    int kind;  // 0 plane, 1 sphere, 2 box, 3 disc; -1 for none
    bool hollow;
    vec3 center;
    scalar radius;
    vec3 first;  // its own axes; the first is the normal of a plane or disc
    vec3 second;
    vec3 third;
    vec3 low;  // its flat faces, along those axes from the origin, so that a large shape adds no rounding to a gap
    vec3 high;
};
#define SHAPE_NUMBERS 21

Shape shape_at(int at) {
    Shape shape;
    shape.kind = int(number(at));
    shape.hollow = number(at + 1) != 0.0;
    shape.center = vector_at(at + 2);
    shape.radius = number(at + 5);
    shape.first = vector_at(at + 6);
    shape.second = vector_at(at + 9);
    shape.third = vector_at(at + 12);
    shape.low = vector_at(at + 15);
    shape.high = vector_at(at + 18);
    return shape;
}

// SHAPE_KINDS has a bit for each kind that may occur, so that no code is compiled for the others.
bool is_kind(Shape shape, int kind) {
    return (SHAPE_KINDS >> kind & 1) != 0 && (SHAPE_KINDS >> kind == 1 || shape.kind == kind);
}
#define HAS_CURVES (SHAPE_KINDS > 1)
#define HAS_EDGES (SHAPE_KINDS > 3)

bool has_edges(Shape shape) { return HAS_EDGES && shape.kind >= 2; }

// A solid's surface, where it is nearest to a point.
struct Surface {
    real gap;       // negative inside the solid
    real grain;     // the rounding error of the gap, for those who work it out
    vec3 normal;    // out of the solid
    vec3 velocity;  // of the surface; no shape moves, so it is 0
    // How fast the normal turns as the point moves, in radians a metre: positive on a ball, negative in a bowl.
    real curvature;
    vec3 axis;  // a direction with a curvature of its own, or 0
    real axial_curvature;
    mask
        encloses;  // whether the solid lies wholly behind the sphere or cylinder of this curvature, or just its tangent
};

Surface flat_surface(real gap, vec3 normal) {
    Surface surface;
    surface.gap = gap;
    surface.grain = real(0.0);
    surface.normal = normal;
    surface.velocity = vec3(0.0);
    surface.curvature = real(0.0);
    surface.axis = vec3(0.0);
    surface.axial_curvature = real(0.0);
    surface.encloses = mask(false);
    return surface;
}

vec3 across_axis(vec3 d, vec3 axis) { return d - axis * dot(d, axis); }

// The part of a movement that the main curvature acts on.
vec3 bending_part(Surface s, vec3 d) { return across_axis(HAS_EDGES ? across_axis(d, s.axis) : d, s.normal); }

// The change of the normal as the point moves by `d`.
vec3 turning(Surface s, vec3 d) {
    vec3 turn = bending_part(s, d) * s.curvature;
    return HAS_EDGES ? turn + s.axis * (dot(d, s.axis) * s.axial_curvature) : turn;
}

// How fast the surface falls away under a point that moves along it at `v`: the centripetal acceleration.
real fall(Surface s, vec3 v) {
    if (!HAS_CURVES) return real(0.0);
    vec3 w = bending_part(s, v);
    real main_fall = dot(w, w) * s.curvature;
    return HAS_EDGES ? main_fall + dot(v, s.axis) * dot(v, s.axis) * s.axial_curvature : main_fall;
}

// Of a sphere or cylinder, given the offset from its centre or axis. At the very middle, any normal will do.
Surface round_surface(vec3 outward, scalar radius, vec3 any_normal) {
    real r = norm(outward);
    real least = max(real(EPSILON * radius), real(SMALLEST));
    real curvature = 1.0 / max(r, least);
    Surface surface = flat_surface(r - radius, select(r >= least, outward * curvature, any_normal));
    surface.curvature = curvature;
    surface.encloses = mask(true);
    return surface;
}

// For a solid bounded by three slabs at right angles, given the distance beyond each and its outward direction.
// A point that is within `slack` of being over a face gets that face's normal. So where two solids meet flush, a
// particle that lies on one never feels the edge of the other.
Surface slabs_surface(vec3 beyond, vec3 first, vec3 second, vec3 third, bool exact, real slack) {
    real farthest = max(beyond.x, max(beyond.y, beyond.z));
    Surface surface =
        flat_surface(farthest, select(beyond.x == farthest, first, select(beyond.y == farthest, second, third)));
    mask off_edge = max(min(beyond.x, beyond.y), min(max(beyond.x, beyond.y), beyond.z)) > 0.0;
    if (!exact || !any_lane(off_edge)) return surface;
    vec3 outside = vec3(max(beyond.x, real(0.0)), max(beyond.y, real(0.0)), max(beyond.z, real(0.0)));
    surface.gap = select(off_edge, norm(select(off_edge, outside, vec3(1.0))), farthest);
    surface.curvature = select(off_edge, guarded_ratio(real(1.0), surface.gap), real(0.0));
    surface.normal =
        select(surface.gap - farthest > slack,
               (first * outside.x + second * outside.y + third * outside.z) * surface.curvature, surface.normal);
    vec3 edge =
        select(beyond.x <= 0.0, first, select(beyond.y <= 0.0, second, select(beyond.z <= 0.0, third, vec3(0.0))));
    surface.axis = select(off_edge, edge, vec3(0.0));
    return surface;
}

vec3 along_axes(Shape shape, vec3 d) { return vec3(dot(d, shape.first), dot(d, shape.second), dot(d, shape.third)); }

Surface box_surface(Shape box, vec3 x, bool exact, real slack) {
    vec3 above = along_axes(box, x) - box.high;
    vec3 below = box.low - along_axes(box, x);
    // On a wall of no thickness, rounding does not choose the side.
    vec3 side = above - below + vec3(slack);
    return slabs_surface(vec3(max(above.x, below.x), max(above.y, below.y), max(above.z, below.z)),
                         box.first * side_of(side.x), box.second * side_of(side.y), box.third * side_of(side.z), exact,
                         slack);
}

Surface disc_surface(Shape disc, vec3 x, bool exact, real slack) {
    real above = dot(x, disc.first) - disc.high.x;
    real below = disc.low.x - dot(x, disc.first);
    real height = max(above, below);
    Surface wall = round_surface(across_axis(x - disc.center, disc.first), disc.radius, disc.second);
    Surface surface =
        slabs_surface(vec3(height, wall.gap, -INFINITE), select(above + slack < below, -disc.first, disc.first),
                      wall.normal, cross(disc.first, wall.normal), exact, slack);
    mask on_rim = height > 0.0 && wall.gap > 0.0;
    surface.encloses = height <= 0.0 && height < wall.gap;
    surface.axial_curvature = select(on_rim, dot(surface.normal, wall.normal) * wall.curvature, real(0.0));
    surface.curvature = select(surface.encloses, wall.curvature, surface.curvature);
    surface.axis = select(surface.encloses, disc.first, surface.axis);
    return surface;
}

Surface any_surface(Shape shape, vec3 x, bool exact, real slack) {
    Surface surface;
    if (is_kind(shape, 0)) {
        surface = flat_surface(dot(x, shape.first) - shape.high.x, shape.first);
    } else if (is_kind(shape, 1)) {
        surface = round_surface(x - shape.center, shape.radius, shape.first);
    } else if (is_kind(shape, 2)) {
        surface = box_surface(shape, x, exact, slack);
    } else {
        surface = disc_surface(shape, x, exact, slack);
    }
    if (HAS_CURVES && shape.hollow) {
        surface.gap = -surface.gap;
        surface.normal = -surface.normal;
        surface.curvature = -surface.curvature;
        surface.axial_curvature = -surface.axial_curvature;
    }
    return surface;
}

Surface surface_of(Shape shape, vec3 x, real slack) { return any_surface(shape, x, true, slack); }

// Quicker: off an edge it gives a face instead, which still has the solid behind it. The gap has the right sign.
Surface bounding_surface(Shape shape, vec3 x) { return any_surface(shape, x, false, real(0.0)); }

// When x + (v t + a t^2 / 2) / per_metre gets `past` an edge, where one smooth piece of the surface gives way to
// another.
real time_to_edge(Shape shape, vec3 x, vec3 v, vec3 a, real per_metre, real past) {
    real time = real(NEVER);
    if (!has_edges(shape)) return time;
    vec3 above = (along_axes(shape, x) - shape.high) * per_metre;
    vec3 over = (along_axes(shape, x) - shape.low) * per_metre;
    vec3 speed = along_axes(shape, v);
    vec3 pull = along_axes(shape, a);
    past = past * per_metre;
    time = min(time_to_cross(above.x, speed.x, pull.x, past), time_to_cross(over.x, speed.x, pull.x, past));
    if (is_kind(shape, 2)) {
        time =
            min(time, min(time_to_cross(above.y, speed.y, pull.y, past), time_to_cross(over.y, speed.y, pull.y, past)));
        return min(time,
                   min(time_to_cross(above.z, speed.z, pull.z, past), time_to_cross(over.z, speed.z, pull.z, past)));
    }
    // The squared distance from the axis, less the squared radius, over twice the radius.
    vec3 d = across_axis(x - shape.center, shape.first) * guarded_ratio(real(1.0), real(shape.radius));
    real radius = shape.radius * per_metre;
    real sweep = guarded_ratio(speed.y * speed.y + speed.z * speed.z, radius);
    real rim = time_to_cross(0.5 * radius * (dot(d, d) - 1.0), dot(d, v), dot(d, a) + sweep, past);
    return select(above.x > 0.0 || over.x < 0.0, min(time, rim), time);
}

// What multiplies a force that is scaled or confined.
real force_weight(Particle p, scalar by_size, scalar by_mass, Shape region, Shape exclude) {
    real weight = real(1.0);
    if (by_size != 0.0) weight = weight * p.size;
    if (by_mass != 0.0) weight = weight * p.mass;
    if (region.kind >= 0) weight = select(bounding_surface(region, p.x).gap <= 0.0, weight, real(0.0));
    if (exclude.kind >= 0) weight = select(bounding_surface(exclude, p.x).gap <= 0.0, real(0.0), weight);
    return weight;
}
