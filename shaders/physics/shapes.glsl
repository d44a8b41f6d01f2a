// A convex solid, as packed by src/core/packing.cpp.
struct Shape {
    int kind;     // 0 plane, 1 sphere, 2 box, 3 disc; -1 for none
    vec3 center;
    vec3 axis;    // the normal, or half of a box's sides
    scalar radius;
    scalar half_thickness;
    scalar scale;  // the size of its coordinates, which sets the rounding error of a distance
};
#define SHAPE_NUMBERS 10

Shape shape_at(int at) {
    Shape shape;
    shape.kind = int(number(at));
    shape.center = vector_at(at + 1);
    shape.axis = vector_at(at + 4);
    shape.radius = number(at + 7);
    shape.half_thickness = number(at + 8);
    shape.scale = number(at + 9);
    return shape;
}

// The nearest point of a solid's surface: how far it is (negative inside), and the outward normal there.
struct Surface {
    real gap;
    vec3 normal;
};

real side_of(real value) { return select(value < 0.0, real(-1.0), real(1.0)); }

// For a solid bounded by three slabs at right angles, given the distance beyond each and its outward direction.
Surface slabs_surface(vec3 beyond, vec3 first, vec3 second, vec3 third) {
    vec3 outside = vec3(max(beyond.x, real(0.0)), max(beyond.y, real(0.0)), max(beyond.z, real(0.0)));
    real gap = length(outside);
    real deepest = max(beyond.x, max(beyond.y, beyond.z));
    vec3 face = select(beyond.x == deepest, first, select(beyond.y == deepest, second, third));
    Surface surface;
    surface.gap = select(gap > TINY, gap, deepest);
    surface.normal = select(gap > TINY, (first * outside.x + second * outside.y + third * outside.z) / gap, face);
    return surface;
}

// SHAPE_KINDS has a bit for each kind that may occur, so that a shader holds no code for the others.
bool is_kind(Shape shape, int kind) { return (SHAPE_KINDS >> kind & 1) != 0 && (SHAPE_KINDS >> kind == 1 || shape.kind == kind); }

Surface surface_of(Shape shape, vec3 x) {
    vec3 d = x - shape.center;
    Surface surface;
    if (is_kind(shape, 0)) {
        surface.gap = dot(d, shape.axis);
        surface.normal = shape.axis;
    } else if (is_kind(shape, 1)) {
        real r = length(d);
        surface.gap = r - shape.radius;
        surface.normal = select(r > TINY, d / r, vec3(0.0, 1.0, 0.0));
    } else if (is_kind(shape, 2)) {
        surface = slabs_surface(vec3(abs(d.x), abs(d.y), abs(d.z)) - shape.axis, vec3(side_of(d.x), 0.0, 0.0),
                                vec3(0.0, side_of(d.y), 0.0), vec3(0.0, 0.0, side_of(d.z)));
    } else {
        real height = dot(d, shape.axis);
        vec3 outward = d - shape.axis * height;
        vec3 beyond = vec3(abs(height) - shape.half_thickness, length(outward) - shape.radius, -1e30);
        surface = slabs_surface(beyond, shape.axis * side_of(height), unit_or_zero(outward), vec3(0.0));
    }
    return surface;
}

// What multiplies a force that is scaled or confined.
real force_weight(Particle p, scalar by_size, scalar by_mass, Shape region, Shape exclude) {
    real weight = real(1.0);
    if (by_size != 0.0) weight = weight * p.size;
    if (by_mass != 0.0) weight = weight * p.mass;
    if (region.kind >= 0) weight = select(surface_of(region, p.x).gap <= 0.0, weight, real(0.0));
    if (exclude.kind >= 0) weight = select(surface_of(exclude, p.x).gap <= 0.0, real(0.0), weight);
    return weight;
}
