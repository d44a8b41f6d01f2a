// A leg is a stretch of a particle's path with one acceleration: in flight, or sliding on its supports.

// Radians. The error of sliding on a curved surface grows as the square of this.
#define MOST_TURN 0.0625

struct Path {
    vec3 x;
    vec3 v;
    vec3 a;          // on the last leg
    vec3 lag;        // how much faster than its own velocity the integrator moves it; nearly 0 above first order
    mask lag_falls;  // whether that takes it downhill, as under the methods that kick before they drift
    real left;       // the part of the step still to go
    real horizon;    // how far ahead a leg is planned
    real grain;      // m
    real dead_for;   // the part of the step after it was killed; negative while it lives
};

Path start_of(Setting s, Flight f) {
    Path path;
    path.x = f.x0;
    path.v = f.v0 / s.speed_unit;
    path.a = s.pull;
    path.lag = (f.x1 - f.x0) * s.per_metre - (path.v + s.pull * 0.5);
    path.lag_falls = 4.0 * dot(path.lag, s.pull) > dot(s.pull, s.pull);
    path.left = path.horizon = real(1.0);
    path.grain = s.first_grain;
    path.dead_for = real(-1.0);
    return path;
}

Contact contact_with(Setting s, int index, Path path) {
    Collider collider = collider_of(s, index);
    Contact contact;
    contact.surface = barrier(s, collider, path.x, path.grain);
    contact.restitution = real(collider.restitution);
    contact.friction = real(collider.friction);
    contact.index = real(scalar(index));
    return contact;
}

// Rounding would otherwise carry a particle off a flat surface, or into it. It stays put if it is as close as it can
// be.
vec3 onto_flat(vec3 x, Surface surface, mask meets, mask strikes) {
    real off = abs(surface.gap);
    mask moves = meets && (strikes || off > surface.grain) && off <= 2.0 * TOUCH * surface.grain;
    if (HAS_CURVES) moves = moves && surface.curvature == 0.0;
    return select(moves, x - surface.normal * surface.gap, x);
}

void lean(Setting s, INOUT(Path) path, INOUT(Supports) supports, Contact contact, mask leans) {
    // What speed it has away from a further surface goes, without taking it into the old ones.
    real speed = dot(path.v - contact.surface.velocity, contact.surface.normal);
    mask leaves = leans && supports.first.index >= 0.0 && speed > s.speed_noise;
    if (supports.any_first && any_lane(leaves)) {
        vec3 away = along_supports(supports, contact.surface.normal);
        real share = dot(away, contact.surface.normal);
        path.v = select(leaves && share > EPSILON, path.v - away * (speed / share), path.v);
    }
    add_support(supports, contact, leans, path.v, s.pull, s.pull_noise);
    vec3 carried = supports.first.surface.velocity;
    path.v = select(leans, along_supports(supports, path.v - carried) + carried, path.v);
    path.lag = select(leans, along_supports(supports, path.lag), path.lag);
    if (supports.any_second) path.v = select(supports.cornered, carried, path.v);
}

struct Leg {
    vec3 a;
    vec3 pushed;  // the part of it that the supports give along their normals
    vec3 lag;
    real grip;
    real time;
    mask stops;  // whether it ends at rest on its supports
    vec3 rest;   // their velocity
};

// Friction opposes the velocity of half-way, which is exact on a straight line and second order on a curve. The leg
// ends early where the particle stops or turns back.
void brake(INOUT(Leg) leg, vec3 v, mask rough) {
    vec3 drive = leg.a;
    real v2 = dot(v, v);
    real drive2 = dot(drive, drive);
    real grip2 = leg.grip * leg.grip;
    mask slow = rough && v2 > 0.0 && v2 <= 2.0 * (grip2 + drive2) * leg.time * leg.time;
    if (any_lane(slow)) {
        // It stops when |v + drive t| = grip t.
        real lead = dot(v, drive);
        real discriminant = lead * lead + (grip2 - drive2) * v2;
        real rate = sqrt(max(discriminant, real(0.0))) - lead;
        mask turns = slow && v2 < rate * leg.time;
        mask stops = turns && discriminant >= 0.0;
        leg.time = select(turns, v2 / rate, leg.time);
        leg.a = select(stops, v * -(rate / v2), leg.a);
        leg.stops = leg.stops || stops;
    }
    mask slides = rough && !leg.stops;
    vec3 middle = v + drive * (0.5 * leg.time);
    leg.a = select(slides, drive - middle * guarded_ratio(leg.grip, length(middle)), leg.a);
    // Along a surface the integrator keeps its own error, so that a stable one stays stable. Friction takes its share.
    mask lags = slides && 4.0 * dot(leg.lag, leg.lag) > grip2;
    leg.lag = select(rough && !lags, vec3(0.0), leg.lag);
    if (any_lane(lags)) leg.lag = select(lags, shortened(leg.lag, 0.5 * leg.grip), leg.lag);
}

// The squared rate at which a support's normal turns: now, as the particle gathers speed, and in a swing in a bowl.
real squared_turn_rate(Surface support, vec3 v, vec3 drive, real load) {
    vec3 turn = turning(support, v);
    return dot(turn, turn) + MOST_TURN * taxicab(turning(support, drive)) - load * min(support.curvature, real(0.0));
}

Leg plan_leg(Setting s, Path path, Supports supports) {
    Leg leg;
    leg.rest = supports.first.surface.velocity;
    leg.time = min(path.left, path.horizon);
    // Surfaces that turn the lag must not make a method gain energy that would lose it.
    leg.lag = select(path.lag_falls && dot(path.lag, s.pull) < 0.0, vec3(0.0), path.lag);
    leg.a = s.pull;
    leg.pushed = vec3(0.0);
    leg.grip = real(0.0);
    leg.stops = mask(false);
    if (!supports.any_first) return leg;
    vec3 v = path.v - leg.rest;
    Reaction r = hold_up(supports, v, s.pull);
    leg.a = r.along;
    leg.pushed = r.along + r.across - s.pull;
    leg.grip = grip_of(r, supports.first, supports.second);
    mask sticks =
        supports.cornered || (leg.grip > 0.0 && dot(v, v) == 0.0 && dot(r.along, r.along) <= leg.grip * leg.grip);
    leg.stops = sticks;
    if (HAS_CURVES) {
        real rate = squared_turn_rate(supports.first.surface, v, r.along, r.push);
        if (supports.any_second) rate = rate + squared_turn_rate(supports.second.surface, v, r.along, r.second_push);
        mask too_long = !sticks && rate * leg.time * leg.time > MOST_TURN * MOST_TURN;
        if (any_lane(too_long)) leg.time = select(too_long, MOST_TURN / sqrt(rate), leg.time);
    }
    mask rough = leg.grip > 0.0 && !sticks;
    if (any_lane(rough)) brake(leg, v, rough);
    leg.a = select(sticks, vec3(0.0), leg.a + r.across);
    leg.lag = select(sticks, vec3(0.0), leg.lag);
    return leg;
}

Path along_leg(Setting s, Path path, Leg leg, real time) {
    path.x += (path.v + leg.lag + leg.a * (0.5 * time)) * (time * s.metres);
    path.v = select(leg.stops && time == leg.time, leg.rest, path.v + leg.a * time);
    return path;
}

mask is_curved(Supports supports, Leg leg) {
    mask resting = leg.stops && taxicab(leg.a) == 0.0;
    return (supports.first.surface.curvature != 0.0 || supports.second.surface.curvature != 0.0) && !resting;
}

vec3 lift_onto(Supports supports) {
    return react_to(supports, vec3(0.0), supports.first.surface.gap, supports.second.surface.gap).across;
}

// A parabola only nearly follows a curve. Given the supports at the end of a leg, this lifts the particle back onto
// them. They push half at each end, as in RATTLE (Andersen, 1983), and the speed is then set by the work of the pull
// and of friction, so that a curve neither adds energy nor takes any.
void reseat(Setting s, INOUT(Path) end, vec3 first_v, Leg leg, real time, Supports supports, vec3 lift, mask lanes) {
    vec3 moved = (first_v + end.v) * (0.5 * time);
    // A lift within rounding is not work.
    real lifting =
        select(taxicab(lift) > TOUCH * supports.first.surface.grain, dot(s.pull, lift) * s.per_metre, real(0.0));
    real energy = 0.5 * dot(end.v, end.v) - dot(leg.pushed, moved) + lifting;
    vec3 v = along_supports(supports, end.v - leg.pushed * (0.5 * time));
    if (any_lane(leg.grip > 0.0)) {
        real last_grip = grip_of(hold_up(supports, v, s.pull), supports.first, supports.second);
        energy = select(leg.grip > 0.0, energy - 0.5 * (last_grip - leg.grip) * length(moved), energy);
    }
    end.x = select(lanes, end.x + lift, end.x);
    end.v = select(lanes && !(leg.stops && time == leg.time), with_kinetic_energy(v, energy), end.v);
}

// A short cut for most steps of a particle that slides or rests: one leg, on the only collider within its reach. It has
// time `left` if its step is not of that kind.
Path glide(Flight f, int at) {
    Setting s = setting_of(f, at, 1);
    Path path = start_of(s, f);
    Contact contact = contact_with(s, 0, path);
    mask steady =
        abs(contact.surface.gap) <= TOUCH * contact.surface.grain &&
        abs(dot(path.v - contact.surface.velocity, contact.surface.normal)) <= speed_noise_at(s, contact.surface) &&
        pressing(contact.surface, path.v, s.pull) > s.pull_noise;
    if (collider_at(at).kill != 0.0 || !any_lane(steady)) return path;
    path.x = onto_flat(path.x, contact.surface, mask(true), mask(false));
    Supports supports = no_supports();
    lean(s, path, supports, contact, mask(true));
    Leg leg = plan_leg(s, path, supports);
    real edge = time_to_edge(collider_at(at).shape, path.x, path.v + leg.lag, leg.a, s.per_metre, TOUCH * path.grain);
    Path end = along_leg(s, path, leg, real(1.0));
    mask curved = steady && is_curved(supports, leg);
    if (HAS_CURVES && any_lane(curved)) {
        supports.first = contact_with(s, 0, end);
        reseat(s, end, path.v, leg, real(1.0), supports, lift_onto(supports), curved);
    }
    end.v = end.v * s.speed_unit;
    end.left = select(steady && min(leg.time, edge) == 1.0, real(0.0), real(1.0));
    return end;
}
