// Colliders as one particle meets them in one step. Contact counts time in steps, and speed in a unit near the
// particle's own, so the numbers that it compares are the same in any units. Positions stay in metres.

// As packed by src/contact/packing.cpp.
struct Collider {
    Shape shape;
    scalar restitution;
    scalar friction;
    scalar kill;
    scalar use_size;
    scalar own_grain;    // m: the rounding of a gap that comes from this shape's size
    scalar seam_grain;   // m: how exactly the system's boxes and discs meet; 0 if it has none
    scalar seam_extent;  // m: the largest coordinates that they reach
};
#define COLLIDER_NUMBERS 28

Collider collider_at(int at) {
    Collider collider;
    collider.shape = shape_at(at);
    collider.restitution = number(at + SHAPE_NUMBERS);
    collider.friction = number(at + SHAPE_NUMBERS + 1);
    collider.kill = number(at + SHAPE_NUMBERS + 2);
    collider.use_size = number(at + SHAPE_NUMBERS + 3);
    collider.own_grain = number(at + SHAPE_NUMBERS + 4);
    collider.seam_grain = number(at + SHAPE_NUMBERS + 5);
    collider.seam_extent = number(at + SHAPE_NUMBERS + 6);
    return collider;
}

// One step of one particle, as the integrator took it.
struct Flight {
    vec3 x0;
    vec3 v0;
    vec3 x1;
    vec3 v1;
    real h;
    real size;
};

// Distances in grains, where a grain is the rounding error of a gap. A particle touches a surface within TOUCH. If
// there are boxes or discs, every solid is a SKIN larger: that closes the cracks between solids, and gives a wall of no
// thickness two sides. An edge counts as a face within FLUSH. With these three, a particle that touches a face can
// touch a neighbouring solid only on the face that is flush with it.
#define TOUCH 2.0
#define FLUSH 5.0
#define SKIN 12.0

real grain_of(Flight f, Collider collider) {
    real place = taxicab(f.x0);
    real sag = taxicab(f.v1 - f.v0) * f.h;
    if (collider.seam_grain == 0.0) return EPSILON * (place + sag);
    real farthest = min(place + (taxicab(f.v0) + taxicab(f.v1)) * f.h, real(collider.seam_extent));
    return EPSILON * (max(place, farthest) + sag) + collider.seam_grain;
}

// The farthest from a surface that a particle can touch it.
real most_margin(Flight f, Collider collider) {
    scalar grains = collider.seam_grain == 0.0 ? TOUCH : TOUCH + SKIN;
    return collider.use_size * f.size + taxicab(f.x0) * (grains * EPSILON) +
           grains * (EPSILON * collider.seam_extent + collider.seam_grain + collider.own_grain);
}

// Whether a parabola may reach a plane, from its gap at both ends and its change of normal speed. An eighth would bound
// its bulge; a half also covers a first-order step that has not yet moved.
mask may_reach(real first_gap, real last_gap, real speed_change, real h) {
    return min(first_gap, last_gap) <= 0.5 * h * abs(speed_change) && h > 0.0;
}

// Most steps need only this. A solid lies behind its tangent plane; the wall of a hollow may be in any direction.
mask may_touch(Flight f, Collider collider) {
    Surface surface = bounding_surface(collider.shape, f.x0);
    real gap = surface.gap - most_margin(f, collider);
    if (collider.shape.hollow) return may_reach(gap, gap - taxicab(f.x1 - f.x0), taxicab(f.v1 - f.v0), f.h);
    return may_reach(gap, gap + dot(f.x1 - f.x0, surface.normal), dot(f.v1 - f.v0, surface.normal), f.h);
}

// Whether it may start within `reach` of touching.
mask starts_within(Flight f, Collider collider, real reach) {
    return bounding_surface(collider.shape, f.x0).gap - most_margin(f, collider) <= reach;
}

// How far it can get, however colliders turn it.
real reach_of(Flight f) { return taxicab(f.x1 - f.x0) + 2.0 * taxicab(f.v1 - f.v0) * f.h; }

// The share of a flight that stops just short of a shape's surface, or from there just beyond it; NEVER if the whole
// flight is sure not to cross. Regions use it, so that a step cannot jump over one unseen.
real share_to_surface(Flight f, Shape shape) {
    shape.hollow = false;
    Surface surface = bounding_surface(shape, f.x0);
    // From inside, the way out is by the face that the flight ends nearest to, or beyond.
    Surface last = bounding_surface(shape, f.x1);
    mask inside = surface.gap <= 0.0;
    vec3 normal = select(inside, -last.normal, surface.normal);
    vec3 bend = (f.v1 - f.v0) * f.h;
    vec3 drift = f.x1 - f.x0 - bend * 0.5;
    real per_metre = guarded_ratio(real(1.0), taxicab(drift) + taxicab(bend));
    real gap = select(inside, max(dot(f.x1 - f.x0, last.normal) - last.gap, -surface.gap), surface.gap) * per_metre;
    real grain = 4.0 * EPSILON * (taxicab(f.x0) + taxicab(f.x1) + shape.radius) * per_metre;
    real speed = dot(drift, normal) * per_metre;
    real acceleration = dot(bend, normal) * per_metre;
    mask crosses = time_to_fall(gap + 2.0 * grain, speed, acceleration) < 1.0;
    real aim = select(gap > 4.0 * grain, 0.999 * gap, gap + grain);
    return select(crosses, time_to_fall(aim, speed, acceleration), real(NEVER));
}

// What stays the same through the step.
struct Setting {
    int at;  // where the colliders are packed
    int count;
    real speed_unit;  // m/s
    real metres;      // in the unit of length, which is one step at that speed
    real per_metre;
    real size;         // m
    real first_grain;  // m
    real skin;         // m
    vec3 pull;         // the acceleration in free flight
    real speed_noise;
    real pull_noise;
};

Setting setting_of(Flight f, int at, int count) {
    Setting s;
    s.at = at;
    s.count = count;
    s.speed_unit = power_of_two_below(taxicab(f.v0) + taxicab(f.v1) + SMALLEST);
    s.metres = s.speed_unit * f.h;
    s.per_metre = 1.0 / max(s.metres, real(SMALLEST));
    s.size = f.size;
    s.first_grain = grain_of(f, collider_at(at));
    s.skin = collider_at(at).seam_grain == 0.0 ? real(0.0) : SKIN * s.first_grain;
    s.pull = (f.v1 - f.v0) / s.speed_unit;
    s.speed_noise = real(8.0 * EPSILON);
    s.pull_noise = 8.0 * EPSILON * taxicab(s.pull);
    return s;
}

Collider collider_of(Setting s, int index) { return collider_at(s.at + index * COLLIDER_NUMBERS); }

// The surface that the particle's centre cannot pass. Its gap is in metres, and its curvature in the step's units.
Surface barrier(Setting s, Collider collider, vec3 x, real grain) {
    Surface surface = surface_of(collider.shape, x, FLUSH * grain);
    surface.gap = surface.gap - (collider.use_size * s.size + s.skin);
    surface.grain = grain + collider.own_grain;
    surface.curvature = surface.curvature * s.metres;
    if (HAS_EDGES) surface.axial_curvature = surface.axial_curvature * s.metres;
    return surface;
}

// Speeds along the normal below this are rounding. On a ball, that of the position turns the normal too.
real speed_noise_at(Setting s, Surface surface) {
    if (!HAS_CURVES) return s.speed_noise;
    return s.speed_noise +
           select(surface.encloses, 8.0 * surface.grain * s.per_metre * abs(surface.curvature), real(0.0));
}
