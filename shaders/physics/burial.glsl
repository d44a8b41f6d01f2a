// A birth, a constraint or an edit may leave a particle inside a solid. These move it to the nearest open place.

// The surface with the least gap, and the axes of its shape.
struct Deepest {
    real gap;  // m
    vec3 normal;
    mask buried;
    mask edged;
    vec3 first;
    vec3 second;
};

Deepest deepest_at(Setting s, vec3 x, real grain) {
    Deepest deepest;
    deepest.gap = real(INFINITE);
    deepest.normal = deepest.first = deepest.second = vec3(0.0);
    deepest.buried = deepest.edged = mask(false);
    grain = max(grain, EPSILON * taxicab(x));
    for (int i = 0; i < s.count; ++i) {
        Collider collider = collider_of(s, i);
        Surface surface = barrier(s, collider, x, grain);
        mask deeper = surface.gap < deepest.gap;
        deepest.gap = select(deeper, surface.gap, deepest.gap);
        deepest.normal = select(deeper, surface.normal, deepest.normal);
        deepest.first = select(deeper, collider.shape.first, deepest.first);
        deepest.second = select(deeper, collider.shape.second, deepest.second);
        deepest.edged = has_edges(collider.shape) ? deepest.edged || deeper : deepest.edged && !deeper;
        deepest.buried = deepest.buried || surface.gap < -surface.grain;
    }
    return deepest;
}

// Where leaving one solid leads straight into its neighbour, the way out of both lies along another of its axes. This
// looks along all of them, a little farther each time, and returns the first open place.
vec3 open_place(Setting s, vec3 x, Deepest start, mask lost, real grain) {
    vec3 found = x;
    real reach = max(-start.gap, grain);
    real farthest = 4.0 * (collider_of(s, 0).seam_extent + reach);
    while (any_lane(lost)) {
        real clearest = real(0.0);
        reach = 1.3 * reach;
        for (int way = 0; way < 6; ++way) {
            vec3 axis = way < 2 ? start.first : way < 4 ? start.second : cross(start.first, start.second);
            vec3 place = x + axis * (way % 2 == 0 ? reach : -reach);
            Deepest there = deepest_at(s, place, grain);
            mask clearer = lost && there.gap > clearest;
            clearest = select(clearer, there.gap, clearest);
            found = select(clearer, place - there.normal * there.gap, found);
        }
        lost = lost && clearest == 0.0 && reach < farthest;
    }
    return found;
}

// A particle for which there is no room stays where it is.
RARE vec3 unburied(Setting s, vec3 start, mask buried, real grain) {
    Deepest first = deepest_at(s, start, grain);
    Deepest now = first;
    vec3 x = start;
    vec3 last_normal = vec3(0.0);
    mask stuck = mask(false);
    mask roundabout = mask(false);  // whether one move was not enough
    for (int pass = 0; pass < 64 && any_lane(buried && !stuck); ++pass) {
        // Out of this solid, but not back into the last. Tangents hold only nearby, so a long way is taken in parts.
        vec3 wall = select(dot(now.normal, last_normal) < 0.0, last_normal, vec3(0.0));
        vec3 way =
            react_too(react(vec3(0.0), now.normal, now.gap), vec3(0.0), now.normal, now.gap, wall, real(0.0)).across;
        real most = 2.0 * (taxicab(x - start) - now.gap);
        stuck = stuck || dot(now.normal, last_normal) < 64.0 * EPSILON - 1.0;
        x = select(buried && !stuck, x + way * min(guarded_ratio(most, taxicab(way)), real(1.0)), x);
        last_normal = now.normal;
        now = deepest_at(s, x, grain);
        buried = buried && now.buried;
        roundabout = roundabout || buried;
    }
    if (!any_lane(roundabout)) return x;
    // Between two endless walls that only their skins bring too close, it is as well placed as it can be.
    mask lost = buried && (first.edged || first.gap < -3.0 * s.skin);
    x = select(buried, open_place(s, start, first, lost, grain), x);
    // It may have gone sideways through an inner wall, where straight out would do.
    vec3 outward = deepest_at(s, x, grain).normal;
    vec3 straight = start + outward * dot(x - start, outward);
    return select(roundabout && !deepest_at(s, straight, grain).buried, straight, x);
}
