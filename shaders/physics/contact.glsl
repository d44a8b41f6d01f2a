// Within a step, a particle is taken to follow the parabola through the integrator's two ends. A convex solid lies
// wholly behind the tangent plane at its nearest point, so moving only as far as that plane, again and again, finds the
// time of impact and cannot tunnel.

struct Collider {
    Shape shape;
    scalar restitution;
    scalar friction;
    scalar kill;
    scalar use_size;
};
#define COLLIDER_NUMBERS 14

Collider collider_at(int at) {
    Collider collider;
    collider.shape = shape_at(at);
    collider.restitution = number(at + SHAPE_NUMBERS);
    collider.friction = number(at + SHAPE_NUMBERS + 1);
    collider.kill = number(at + SHAPE_NUMBERS + 2);
    collider.use_size = number(at + SHAPE_NUMBERS + 3);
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

// Whether a parabola may reach a plane, from its gap at both ends and its change of normal speed. An eighth would bound
// its bulge; a half also covers a first-order step that has not yet moved.
mask may_reach(real first_gap, real last_gap, real speed_change, real h) {
    return min(first_gap, last_gap) <= 0.5 * h * abs(speed_change) && h > 0.0;
}

// Most steps need only this.
mask may_touch(Flight f, Collider collider) {
    Surface surface = surface_of(collider.shape, f.x0);
    real gap = surface.gap - collider.use_size * f.size;
    return may_reach(gap, gap + dot(f.x1 - f.x0, surface.normal), dot(f.v1 - f.v0, surface.normal), f.h);
}

// When gap + speed t + acceleration t^2 / 2 next falls through 0.
real time_to_plane(real gap, real speed, real acceleration) {
    real discriminant = speed * speed - 2.0 * acceleration * gap;
    real root = sqrt(max(discriminant, real(0.0)));
    mask closing = speed < 0.0;
    mask arrives = select(closing, discriminant, -acceleration) > 0.0;
    return select(arrives, select(closing, 2.0 * gap, speed + root) / select(closing, root - speed, -acceleration),
                  real(1e30));
}

struct Path {
    vec3 x;
    vec3 v;
    vec3 a;
    vec3 support;  // the normal of the surface that it slides on, or 0
    real left;     // of the step
    real dead_for;  // the part of the step after it was killed; negative while it lives
};

real taxicab(vec3 d) { return abs(d.x) + abs(d.y) + abs(d.z); }

vec3 shortened(vec3 v, real amount) { return v * max(1.0 - guarded_ratio(amount, length(v)), real(0.0)); }

// A hop shorter than half a step is not worth taking, and ends what would be an endless series of bounces.
real settling_speed(real normal_acceleration, real h) { return -0.25 * normal_acceleration * h; }

// Motion along a surface, for the rest of a step.
struct Slide {
    vec3 v;
    vec3 a;
};

// Pressed into a second surface, it can only run along the crease between the two.
Slide along_crease(Slide slide, mask propped, vec3 n, vec3 support, real h) {
    vec3 across = cross(n, support);
    vec3 crease = unit_or_zero(across);
    mask wedged = propped && dot(slide.v, support) < settling_speed(dot(slide.a, support), h) && dot(across, across) > 1e-6;
    slide.v = select(wedged, crease * dot(slide.v, crease), slide.v);
    slide.a = select(wedged, crease * dot(slide.a, crease), slide.a);
    return slide;
}

// Friction that stops it does so early. Where it would turn, it starts again from rest, since one push against the final
// direction would speed it up before the turn.
Slide braked(Slide slide, mask rough, real deceleration, real time) {
    real braking = deceleration * time;
    vec3 downhill = slide.a * time;
    vec3 last = shortened(slide.v + downhill, braking);
    mask stops = rough && dot(last, last) == 0.0;
    last = select(stops, vec3(0.0), last);  // it may only be too small to square
    mask turns = rough && dot(slide.v, last) < 0.0;
    if (any_lane(turns)) {
        last = select(turns, shortened(downhill, braking), last);
        slide.v = select(turns, vec3(0.0), slide.v);
    }
    if (any_lane(stops && taxicab(slide.v) > 0.0)) {
        real share = min(guarded_ratio(length(slide.v), length(downhill) + braking), real(1.0));
        slide.v = select(stops, slide.v * share, slide.v);
    }
    slide.a = select(rough, (last - slide.v) * guarded_ratio(real(1.0), time), slide.a);
    return slide;
}

// `pull` is the acceleration in free flight. Explicit Euler lags behind its own velocity, and so gains twice that lag in
// speed over any flight; `lag` takes it back.
Path rebound(Path path, vec3 n, vec3 pull, vec3 lag, real restitution, real friction, real h) {
    real vn = dot(path.v, n);
    real an = dot(pull, n);
    real impact = max(-vn, real(0.0));
    real away = restitution * max(impact - 2.0 * max(dot(lag, n), real(0.0)), real(0.0));
    mask settles = away < settling_speed(an, h);
    away = select(settles, real(0.0), away);
    vec3 sliding = path.v - n * vn;
    mask rough = friction > 0.0;
    if (any_lane(rough)) sliding = select(rough, shortened(sliding, friction * (impact + away)), sliding);
    path.a = pull;
    if (any_lane(settles)) {
        Slide slide;
        slide.v = sliding;
        slide.a = pull - n * an;
        mask propped = settles && dot(slide.a, path.support) < 0.0;
        if (any_lane(propped)) slide = along_crease(slide, propped, n, path.support, h);
        if (any_lane(rough)) slide = braked(slide, rough && settles, -friction * an, path.left);
        sliding = slide.v;
        path.a = select(settles, slide.a, pull);
        path.support = select(settles, n, path.support);
    }
    path.v = sliding + n * away;
    return path;
}

// The step again, with `count` colliders packed from `at` in the way.
Path collide(Flight f, int at, int count) {
    Path path;
    path.x = f.x0;
    path.v = f.v0;
    vec3 pull = (f.v1 - f.v0) / f.h;
    path.a = pull;
    path.support = vec3(0.0);
    path.left = f.h;
    path.dead_for = real(-1.0);
    // Until the first contact, a low-order integrator's path differs from its own velocity by this much.
    vec3 lag = (f.x1 - f.x0) / f.h - (f.v0 + f.v1) * 0.5;
    real reach = taxicab(f.x0) + taxicab(f.x1) + taxicab(f.v1) * f.h;
    real speed_noise = 8.0 * EPSILON * (taxicab(f.v0) + taxicab(f.v1));
    real acceleration_noise = 8.0 * EPSILON * taxicab(path.a);
    mask touched = f.h < 0.0;

    for (int pass = 0; pass < 64 && any_lane(path.left > 0.0); ++pass) {
        mask moving = path.left > 0.0;
        real when = path.left;
        mask hit = f.h < 0.0;
        vec3 normal = vec3(0.0);
        real restitution = real(0.0);
        real friction = real(0.0);
        real kill = real(0.0);
        for (int i = 0; i < count; ++i) {
            Collider collider = collider_at(at + i * COLLIDER_NUMBERS);
            Surface surface = surface_of(collider.shape, path.x);
            real gap = surface.gap - collider.use_size * f.size;
            mask touching = moving && gap <= 8.0 * EPSILON * (reach + collider.shape.scale);
            touched = touched || touching;
            real vn = dot(path.v, surface.normal);
            real an = dot(path.a, surface.normal);
            mask pressed = an < -acceleration_noise;
            mask strikes = touching && !hit &&
                           (vn < -speed_noise || (pressed && vn < settling_speed(an, f.h)) || real(collider.kill) > 0.0);
            mask approaches = moving && !strikes && (pressed || !touching);
            if (any_lane(approaches)) {
                real speed = vn + select(touched, real(0.0), dot(lag, surface.normal));
                when = select(approaches, min(when, time_to_plane(max(gap, real(0.0)), speed, an)), when);
            }
            when = select(strikes, real(0.0), when);
            normal = select(strikes, surface.normal, normal);
            restitution = select(strikes, real(collider.restitution), restitution);
            friction = select(strikes, real(collider.friction), friction);
            kill = select(strikes, real(collider.kill), kill);
            hit = hit || strikes;
        }
        path.x += (path.v + select(touched, vec3(0.0), lag) + path.a * (0.5 * when)) * when;
        path.v += path.a * when;
        path.left = path.left - when;
        if (any_lane(hit)) {
            Path after = rebound(path, normal, pull, lag, restitution, friction, f.h);
            path.v = select(hit, after.v, path.v);
            path.a = select(hit, after.a, path.a);
            path.support = select(hit, after.support, path.support);
            path.dead_for = select(kill > 0.0, path.left, path.dead_for);
            path.left = select(kill > 0.0, real(0.0), path.left);
        }
    }
    // Time is left over only in a corner that holds it fast.
    path.v = select(path.left > 0.0, vec3(0.0), select(touched, path.v, f.v1));
    path.x = select(touched || path.left > 0.0, path.x, f.x1);

    // Rounding, or a birth inside, may leave it below a surface. Leaving one solid may enter its neighbour.
    mask buried = f.h > 0.0;
    for (int pass = 0; pass < 32 && any_lane(buried); ++pass) {
        buried = f.h < 0.0;
        for (int i = 0; i < count; ++i) {
            Collider collider = collider_at(at + i * COLLIDER_NUMBERS);
            Surface surface = surface_of(collider.shape, path.x);
            real gap = surface.gap - collider.use_size * f.size;
            real lift = 2.0 * EPSILON * (taxicab(path.x) + collider.shape.scale) - gap;
            path.x = select(gap < 0.0, path.x + surface.normal * lift, path.x);
            buried = buried || gap < 0.0;
        }
    }
    return path;
}
