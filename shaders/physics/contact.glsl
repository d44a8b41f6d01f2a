// Takes a particle through a step with colliders in the way. Its acceleration is the one that the integrator found, so
// its path is a chain of parabolas, called legs. Before each leg, impacts are resolved one by one, hardest first, and
// then the surfaces that it presses into become its supports. A leg ends where it could first reach any other surface.

// The surfaces that a particle touches.
struct Survey {
    Contact urgent;  // the one that it strikes hardest, or else the one that it presses hardest
    real closing;    // the speed at which it strikes; 0 if it does not
    real count;
    mask buried;
    mask killed;
};

Survey survey(Setting s, Path path, Supports supports) {
    vec3 a = s.pull;
    if (supports.any_first) {
        Reaction held = hold_up(supports, path.v, s.pull);
        a = held.along + held.across;
    }
    Survey found;
    found.urgent = no_contact();
    found.closing = found.count = real(0.0);
    found.buried = found.killed = mask(false);
    real hardest = real(0.0);
    for (int i = 0; i < s.count; ++i) {
        Contact contact = contact_with(s, i, path);
        real touch = TOUCH * contact.surface.grain;
        mask touching = path.left > 0.0 && contact.surface.gap <= touch;
        if (!any_lane(touching)) continue;
        real closing = -dot(path.v - contact.surface.velocity, contact.surface.normal);
        real load = pressing(contact.surface, path.v, a);
        real noise = speed_noise_at(s, contact.surface);
        mask strikes = touching && closing > noise;
        mask grazes = touching && abs(closing) <= noise;
        found.count = select(touching, found.count + 1.0, found.count);
        found.buried = found.buried || (touching && contact.surface.gap < -touch);
        if (collider_of(s, i).kill != 0.0) {
            mask inside = touching && contact.surface.gap < -(touch + s.skin);
            found.killed = found.killed || inside || strikes || (grazes && load >= -s.pull_noise);
            continue;
        }
        // Of two surfaces that differ only by rounding, the earlier counts.
        mask is_new = contact.index != supports.first.index && contact.index != supports.second.index &&
                      supports.changes < MOST_CHANGES;
        mask strikes_harder = strikes && closing > found.closing + s.speed_noise;
        // Sliding on one surface, it does not leave another for less than half a step.
        mask stays = grazes || (touching && !strikes && supports.first.index >= 0.0 && -closing < 0.25 * load);
        mask presses_harder = stays && is_new && found.closing == 0.0 && load > hardest + s.pull_noise;
        take_contact(found.urgent, strikes_harder || presses_harder, contact);
        found.closing = select(strikes_harder, closing, found.closing);
        hardest = select(presses_harder, load, hardest);
    }
    return found;
}

// The speed at which a particle leaves a surface that it strikes.
real bounce_speed(Setting s, Path path, Contact contact, real closing) {
    // Explicit Euler lags behind its own velocity, and so gains twice that lag in speed over any flight.
    real away =
        contact.restitution * max(closing - 2.0 * max(dot(path.lag, contact.surface.normal), real(0.0)), real(0.0));
    // Ever smaller bounces would never end, so one that the pull would end within half a step is not taken. Nor is a
    // skip of a thousandth of a radian round a bowl.
    real bend = fall(contact.surface, path.v);
    real pull = -min(dot(s.pull, contact.surface.normal), dot(path.a, contact.surface.normal));
    mask settles = away < 0.25 * (pull - max(bend, real(0.0)));
    if (HAS_CURVES) settles = settles || (away < -0.25 * bend && away * away < 1e-6 * dot(path.v, path.v));
    return select(settles, real(0.0), away);
}

// When a leg could first reach a surface, by the plane, sphere or cylinder that has the whole solid behind it.
real time_to_surface(Setting s, Surface surface, real gap, vec3 v, real speed, Leg leg) {
    real acceleration = dot(leg.a, surface.normal) + s.pull_noise;
    gap = gap * s.per_metre;
    if (HAS_CURVES && any_lane(surface.encloses)) {
        // Bounds the squared distance moved across the axis, over the squared time.
        vec3 w = HAS_EDGES ? across_axis(v, surface.axis) : v;
        vec3 b = (HAS_EDGES ? across_axis(leg.a, surface.axis) : leg.a) * leg.time;
        real least = max(dot(w, w) + min(dot(w, b), real(0.0)), real(0.0));
        real most = dot(w, w) + max(dot(w, b) + 0.25 * dot(b, b), real(0.0));
        real sweep = select(surface.curvature > 0.0, least, most);
        acceleration = select(surface.encloses, acceleration + surface.curvature * sweep, acceleration);
        gap = select(surface.encloses, gap * (1.0 - 0.5 * gap * surface.curvature), gap);
    }
    return time_to_fall(gap, speed, acceleration);
}

// What lies along a leg.
struct Ahead {
    real time;     // for which it is clear
    mask stalls;   // a surface that it touches already cuts it far short, so it was planned too far ahead
    mask lagging;  // it must be planned again without the lag
};

Ahead look_ahead(Setting s, Path path, Supports supports, Leg leg, mask going) {
    Ahead ahead;
    ahead.time = leg.time;
    ahead.stalls = ahead.lagging = mask(false);
    for (int i = 0; i < s.count; ++i) {
        Collider collider = collider_of(s, i);
        mask in_the_way = going && supports.first.index != scalar(i) && supports.second.index != scalar(i);
        if (!has_edges(collider.shape) && !any_lane(in_the_way)) continue;
        Surface surface = barrier(s, collider, path.x, path.grain);
        real grain = surface.grain;
        mask touching = going && surface.gap <= TOUCH * grain;
        mask beside = going && surface.gap <= (TOUCH + FLUSH) * grain;
        if (has_edges(collider.shape) && any_lane(beside)) {
            real edge = time_to_edge(collider.shape, path.x, path.v + leg.lag, leg.a, s.per_metre, TOUCH * grain);
            ahead.time = select(beside, min(ahead.time, edge), ahead.time);
        }
        vec3 v = path.v - surface.velocity;
        real speed = dot(v, surface.normal);
        real lag_speed = dot(leg.lag, surface.normal);
        mask grazes = touching && speed <= speed_noise_at(s, surface);
        // Along a surface, or off an edge, a leg would take no time unless it may dip into the rounding.
        mask dips = grazes || (touching && surface.curvature > 0.0 && !surface.encloses);
        real gap = select(dips, max(surface.gap + grain, 0.25 * grain), max(surface.gap, real(0.0)));
        speed = select(grazes, real(0.0), select(touching, speed, speed + lag_speed));
        real time = time_to_surface(s, surface, gap, v + leg.lag, speed, leg);
        ahead.time = select(in_the_way, min(ahead.time, time), ahead.time);
        ahead.stalls = ahead.stalls || (in_the_way && touching && time < 0.25 * leg.time);
        // The lag goes where it would take the particle into a surface, or round a curve that its velocity does not
        // follow.
        real lag_turn = abs(surface.curvature) * taxicab(leg.lag);
        mask strays = (in_the_way && grazes && lag_turn > 0.0) || (!surface.encloses && lag_turn > MOST_TURN);
        ahead.lagging = ahead.lagging || (touching && (strays || (in_the_way && lag_speed * s.metres < -grain)));
    }
    return ahead;
}

// Whether moving by `lift` would enter a surface.
RARE mask is_blocked(Setting s, vec3 x, vec3 lift, real grain) {
    mask blocked = mask(false);
    for (int i = 0; i < s.count; ++i) {
        Surface surface = barrier(s, collider_of(s, i), x, grain);
        real deeper = dot(lift, surface.normal);
        blocked = blocked || max(deeper, surface.gap + deeper) < -surface.grain;
    }
    return blocked;
}

// Finds the supports again at the end of a curved leg, and the lift that puts the particle back on them. The result is
// false where that would take it into another surface, and the leg has strayed too far to go without.
mask find_seat(Setting s, Path path, INOUT(Supports) supports, INOUT(vec3) lift) {
    real first_gap = supports.first.surface.gap;
    real second_gap = supports.second.surface.gap;
    real room = real(INFINITE);
    for (int i = 0; i < s.count; ++i) {
        Surface surface = barrier(s, collider_of(s, i), path.x, path.grain);
        mask is_first = supports.first.index == scalar(i);
        mask is_second = supports.second.index == scalar(i);
        take_surface(supports.first.surface, is_first, surface);
        if (supports.any_second) take_surface(supports.second.surface, is_second, surface);
        room = select(is_first || is_second, room, min(room, surface.gap));
    }
    lift = lift_onto(supports);
    mask cramped = room < taxicab(lift);
    if (!any_lane(cramped)) return mask(true);
    mask blocked = cramped && is_blocked(s, path.x, lift, path.grain);
    lift = select(blocked, vec3(0.0), lift);
    real strayed = max(abs(supports.first.surface.gap - first_gap), abs(supports.second.surface.gap - second_gap));
    return !blocked || strayed <= TOUCH * max(supports.first.surface.grain, supports.second.surface.grain);
}

// Takes one leg, in the lanes that are `going`.
void travel(Setting s, INOUT(Path) path, Supports supports, mask going) {
    Leg leg = plan_leg(s, path, supports);
    Ahead ahead = look_ahead(s, path, supports, leg, going);
    real time = select(ahead.lagging, real(0.0), ahead.time);
    Path next = along_leg(s, path, leg, time);
    mask curved = going && is_curved(supports, leg);
    mask taken = going;
    if (HAS_CURVES && any_lane(curved)) {
        vec3 lift = vec3(0.0);
        mask seated = find_seat(s, next, supports, lift);
        taken = going && (seated || !curved);
        reseat(s, next, path.v, leg, time, supports, lift, curved);
    }
    path.x = select(taken, next.x, path.x);
    path.v = select(taken, next.v, path.v);
    path.a = select(taken, leg.a, path.a);
    path.left = select(taken, path.left - time, path.left);
    path.lag = select(ahead.lagging, vec3(0.0), path.lag);
    real horizon = select(ahead.stalls, max(4.0 * time, 0.25 * leg.time), 2.0 * path.horizon);
    path.horizon = select(going, min(select(taken, horizon, 0.5 * time), real(1.0)), path.horizon);
    path.grain = max(path.grain, EPSILON * taxicab(path.x));
}

// `struck` is the surface that it struck last, at this same place.
void strike(Setting s, INOUT(Path) path, INOUT(Contact) struck, Contact contact, real closing, mask strikes) {
    real away = bounce_speed(s, path, contact, closing);
    contact.restitution = select(away > 0.0, contact.restitution, real(0.0));
    mask together = strikes && struck.index >= 0.0;
    if (any_lane(together))
        together = together && collapses(struck, dot(path.v, struck.surface.normal) - s.speed_noise, contact, closing);
    path.v = select(strikes, rebound(path.v, contact, away, together, struck), path.v);
    path.lag = select(strikes, across_axis(path.lag, contact.surface.normal), path.lag);
    take_contact(struck, strikes, contact);
}

// The step again, with `count` colliders packed from `at` in the way. The result is in metres and seconds. It has
// time `left` only if it ran out of passes.
Path collide(Flight f, int at, int count) {
    Setting s = setting_of(f, at, count);
    Path path = start_of(s, f);
    Supports supports = no_supports();
    Contact struck = no_contact();
    mask touched = mask(false);
    // Each pass deals with one surface, and then takes a leg if no other is left to deal with.
    for (int pass = 0; pass < MOST_PASSES; ++pass) {
        Survey found = survey(s, path, supports);
        touched = touched || found.count > 0.0;
        path.dead_for = select(found.killed, path.left * f.h, path.dead_for);
        path.left = select(found.killed, real(0.0), path.left);
        mask ready = path.left > 0.0;
        if (pass == 0 && any_lane(ready && found.buried)) {
            mask buried = ready && found.buried;
            path.x = select(buried, unburied(s, path.x, buried, path.grain), path.x);
            path.lag = select(buried, vec3(0.0), path.lag);
            ready = ready && !buried;
        }
        mask meets = ready && found.urgent.index >= 0.0;
        mask strikes = meets && found.closing > 0.0;
        mask leans = meets && !strikes;
        mask alone = found.count == 1.0;
        if (any_lane(meets)) path.x = onto_flat(path.x, found.urgent.surface, meets, strikes);
        if (any_lane(strikes)) {
            strike(s, path, struck, found.urgent, found.closing, strikes);
            drop_supports(supports, strikes);
            mask settles = strikes && alone && struck.restitution == 0.0;
            leans = leans || (settles && pressing(found.urgent.surface, path.v, s.pull) > s.pull_noise);
        }
        if (any_lane(leans)) lean(s, path, supports, found.urgent, leans);
        mask going = ready && (!meets || alone || (leans && found.count == 2.0 && supports.second.index >= 0.0));
        if (any_lane(going)) travel(s, path, supports, going);
        if (!any_lane(path.left > 0.0)) break;
        drop_supports(supports, going);
        struck.index = select(going, real(-1.0), struck.index);
    }
    path.x = select(touched, path.x, f.x1);
    path.v = select(touched, path.v * s.speed_unit, f.v1);
    return path;
}
