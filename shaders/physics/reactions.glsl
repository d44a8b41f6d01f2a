// The laws of contact, for a particle that touches one or two surfaces: bouncing, being held up, and friction.

// A collider where a particle touches it.
struct Contact {
    Surface surface;
    real restitution;
    real friction;
    real index;  // of the collider; -1 for none, and then all else is 0
};

Contact no_contact() {
    Contact contact;
    contact.surface = flat_surface(real(0.0), vec3(0.0));
    contact.restitution = real(0.0);
    contact.friction = real(0.0);
    contact.index = real(-1.0);
    return contact;
}

// These overwrite some lanes.
void take_surface(INOUT(Surface) to, mask lanes, Surface from) {
    to.gap = select(lanes, from.gap, to.gap);
    to.grain = select(lanes, from.grain, to.grain);
    to.normal = select(lanes, from.normal, to.normal);
    to.velocity = select(lanes, from.velocity, to.velocity);
    if (HAS_CURVES) to.curvature = select(lanes, from.curvature, to.curvature);
    if (HAS_EDGES) {
        to.axis = select(lanes, from.axis, to.axis);
        to.axial_curvature = select(lanes, from.axial_curvature, to.axial_curvature);
    }
}

void take_contact(INOUT(Contact) to, mask lanes, Contact from) {
    take_surface(to.surface, lanes, from.surface);
    to.restitution = select(lanes, from.restitution, to.restitution);
    to.friction = select(lanes, from.friction, to.friction);
    to.index = select(lanes, from.index, to.index);
}

// A velocity, acceleration or displacement that surfaces have changed by pushing along their normals.
struct Reaction {
    vec3 along;   // the part that they leave alone
    vec3 across;  // the part that they set
    real push;
    real second_push;
};

// The least change of `w` that makes dot(w, n) + b zero. A normal of 0 stands for no surface.
Reaction react(vec3 w, vec3 n, real b) {
    Reaction r;
    real wn = dot(w, n);
    r.along = w - n * wn;
    r.across = n * -b;
    r.push = -(wn + b);
    r.second_push = real(0.0);
    return r;
}

// That reaction, once dot(w, m) + c must be zero too. A second surface that is parallel to the first adds nothing.
Reaction react_too(Reaction r, vec3 w, vec3 n, real b, vec3 m, real c) {
    vec3 crease = cross(n, m);
    mask paired = dot(crease, crease) > 256.0 * EPSILON * EPSILON;
    if (!any_lane(paired)) return r;
    real per_sine = 1.0 / length(crease);
    crease = crease * per_sine;
    vec3 aside = cross(crease, n);
    real cosine = dot(n, m);
    real sideways = (cosine * b - c) * per_sine;
    r.along = select(paired, crease * dot(w, crease), r.along);
    r.across = select(paired, r.across + aside * sideways, r.across);
    r.second_push = select(paired, (sideways - dot(w, aside)) * per_sine, real(0.0));
    r.push = select(paired, r.push - cosine * r.second_push, r.push);
    return r;
}

vec3 shortened(vec3 v, real amount) { return v * max(1.0 - guarded_ratio(amount, length(v)), real(0.0)); }

// Coulomb's limit on friction.
real grip_of(Reaction r, Contact first, Contact second) {
    return first.friction * max(r.push, real(0.0)) + second.friction * max(r.second_push, real(0.0));
}

// Whether bounces between two surfaces that both touch the particle would never end. Each bounce maps the ratio of
// the speed `leaving` the last surface to the speed `closing` on the next. If the wedge is narrow enough, that map has
// fixed points, and a ratio below them stays there. The bounces then add up to one impact that leaves no speed across.
mask collapses(Contact last, real leaving, Contact next, real closing) {
    real cosine = -dot(last.surface.normal, next.surface.normal) * (1.0 + 8.0 * EPSILON);
    real roots = sqrt(last.restitution) + sqrt(next.restitution);
    real gain = (1.0 + next.restitution) * cosine;
    return cosine > 0.0 && gain * (1.0 + last.restitution) * cosine >= roots * roots &&
           leaving * roots <= closing * gain * sqrt(last.restitution);
}

// The velocity after an impact on `next` that sends the particle off at the speed `away`, or that `last` takes together
// with it.
vec3 rebound(vec3 v, Contact next, real away, mask together, Contact last) {
    v -= next.surface.velocity;
    Reaction r = react(v, next.surface.normal, select(together, real(0.0), -away));
    if (any_lane(together))
        r = react_too(r, v, next.surface.normal, real(0.0), select(together, last.surface.normal, vec3(0.0)),
                      real(0.0));
    real grip = grip_of(r, next, last);
    if (any_lane(grip > 0.0)) r.along = select(grip > 0.0, shortened(r.along, grip), r.along);
    return r.along + r.across + next.surface.velocity;
}

// The surfaces that hold a particle against its pull.
struct Supports {
    Contact first;
    Contact second;
    bool any_first;  // in any lane; plain flags, so that the compiler can follow them
    bool any_second;
    mask cornered;  // whether a third surface holds it too, and leaves it no way to move
    // Of the set. Each lowers the acceleration, so the solve ends, unless rounding sets two surfaces taking turns.
    real changes;
};

#define MOST_CHANGES 32.0

Supports no_supports() {
    Supports supports;
    supports.first = no_contact();
    supports.second = no_contact();
    supports.any_first = supports.any_second = false;
    supports.changes = real(0.0);
    supports.cornered = mask(false);
    return supports;
}

void drop_supports(INOUT(Supports) s, mask lanes) {
    if (!s.any_first) return;
    take_contact(s.first, lanes, no_contact());
    s.any_first = any_lane(s.first.index >= 0.0);
    s.changes = select(lanes, real(0.0), s.changes);
    if (!s.any_second) return;
    take_contact(s.second, lanes, no_contact());
    s.any_second = any_lane(s.second.index >= 0.0);
    s.cornered = s.cornered && !lanes;
}

// How hard a particle with this motion presses into a surface.
real pressing(Surface surface, vec3 v, vec3 a) {
    return -(dot(a, surface.normal) + fall(surface, v - surface.velocity));
}

Reaction react_to(Supports s, vec3 w, real first_offset, real second_offset) {
    Reaction r = react(w, s.first.surface.normal, first_offset);
    if (!s.any_second) return r;
    return react_too(r, w, s.first.surface.normal, first_offset, s.second.surface.normal, second_offset);
}

Reaction hold_up(Supports s, vec3 v, vec3 pull) {
    return react_to(s, pull, fall(s.first.surface, v), s.any_second ? fall(s.second.surface, v) : real(0.0));
}

vec3 along_supports(Supports s, vec3 w) { return react_to(s, w, real(0.0), real(0.0)).along; }

// How far an acceleration along the surface with the normal `n` must change, within that surface, to stop pressing into
// another.
real overreach(Surface other, vec3 v, vec3 a, vec3 n, real noise) {
    real excess = pressing(other, v, a);
    return select(excess > noise, excess / max(length(cross(n, other.normal)), real(EPSILON)), real(0.0));
}

// One step of an active-set solve: `next` takes load, and of the old supports only those that are still needed stay.
void add_support(INOUT(Supports) s, Contact next, mask lanes, vec3 v, vec3 pull, real noise) {
    Contact old = s.first;
    take_contact(s.first, lanes, next);
    s.changes = select(lanes, s.changes + 1.0, s.changes);
    bool had_any = s.any_first;
    s.any_first = true;
    if (!had_any) return;
    vec3 n = next.surface.normal;
    vec3 a = pull + n * pressing(next.surface, v, pull);
    if (!s.any_second) {
        take_contact(s.second, lanes && pressing(old.surface, v, a) > noise, old);
        s.any_second = any_lane(s.second.index >= 0.0);
        return;
    }
    real first = overreach(old.surface, v, a, n, noise);
    real second = overreach(s.second.surface, v, a, n, noise);
    Surface third = old.surface;
    take_surface(third, first > second, s.second.surface);
    take_contact(s.second, lanes && second == 0.0, no_contact());
    take_contact(s.second, lanes && first > second, old);
    Reaction r = hold_up(s, v, pull);
    mask full = lanes && s.second.index >= 0.0 && pressing(third, v, r.along + r.across) > noise;
    // Three surfaces that share a line still let it run along that line.
    vec3 crease = cross(n, s.second.surface.normal);
    real blocking = dot(crease, third.normal);
    s.changes = select(full, real(MOST_CHANGES), s.changes);
    s.cornered = s.cornered || (full && blocking * blocking > EPSILON * dot(crease, crease));
}
