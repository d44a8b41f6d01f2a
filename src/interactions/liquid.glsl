// Weakly compressible smoothed particle hydrodynamics (J. Monaghan, Reports on Progress in Physics 68 (2005), 1703).
// A particle's density is a sum over its neighbours, its potential grows with that, and the force is minus the slope of
// all the potentials. Densities are shares of that at rest.

// 1 at a particle, and 0 from its reach on.
real liquid_nearness(vec3 d, scalar per_reach) { return max(1.0 - length(d) * per_reach, real(0.0)); }

// Wendland's kernel, with which particles do not pair up (W. Dehnen and H. Aly, MNRAS 425 (2012), 1068).
real liquid_bump(real nearness) { return nearness * nearness * (nearness * nearness) * (5.0 - 4.0 * nearness); }

// Times 20 d / reach^2, this is the acceleration towards a neighbour: both pushes down the slope of the bump, and a
// drag against their parting. The drag's lower power gives a lattice and a jumble about the same viscosity.
real liquid_pull(real nearness, real pushes, real drag) { return nearness * nearness * (drag - pushes * nearness); }

// The most by which a squeeze may exceed the usual one. Only a jump makes more, as when a wall is moved in an edit.
#define LIQUID_SHOCK 0.1

// Particles that are put too close together must not burst. So each has a rest density of its own, which takes up
// what a birth or a jump adds, and then returns to 1.
struct Parcel {
    real rest;
    real squeeze;  // density / rest - 1, and never negative: a liquid does not pull
    real quick;    // what it has more than usual
};

Parcel liquid_parcel(real density, real rest, real usual, mask meets_newborn) {
    real most = 1.0 + usual + select(meets_newborn, real(0.0), real(LIQUID_SHOCK));
    Parcel parcel;
    parcel.rest = max(clamp(rest, density / most, density), real(1.0));
    parcel.squeeze = max(density / parcel.rest - 1.0, real(0.0));
    parcel.quick = parcel.squeeze - usual;
    return parcel;
}

// Over the stiffness. The second term is a spring behind a dashpot, which deadens sound (C. Zener's standard solid).
real liquid_energy(Parcel parcel, scalar lag) {
    return 0.5 * (parcel.squeeze * parcel.squeeze + lag * parcel.quick * parcel.quick);
}

// The slope of that by the density.
real liquid_push(Parcel parcel, scalar lag) {
    return max(parcel.squeeze + lag * parcel.quick, real(0.0)) / parcel.rest;
}

// A part of the density that walls give, in place of the liquid that would lie behind them.
struct Share {
    real value;
    vec3 slope;
};

Share liquid_share(real value, vec3 slope) {
    Share share;
    share.value = value;
    share.slope = slope;
    return share;
}

Share liquid_product(Share a, Share b) {
    return liquid_share(a.value * b.value, a.slope * b.value + b.slope * a.value);
}

// That of the liquid's mirror image. It is `touching` at a gap of `radius`, and ends at one of `range`.
Share liquid_wall(Surface wall, scalar touching, scalar radius, scalar range) {
    scalar per_depth = 1.0 / (range - radius);
    real depth = clamp((range - wall.gap) * per_depth, real(0.0), real(2.0));
    return liquid_share(touching * depth * depth * depth, wall.normal * (-3.0 * touching * per_depth * depth * depth));
}

// Of the angle between two walls.
Share liquid_cosine(Surface a, Surface b) {
    return liquid_share(dot(a.normal, b.normal), turning(a, b.normal) + turning(b, a.normal));
}

// Walls that face the same way, such as the tiles of a floor, hide each other.
Share liquid_hidden(Share hidden, Share other, Share cosine) {
    real alike = clamp(2.0 * cosine.value, real(0.0), real(1.0));
    Share behind = liquid_product(
        other, liquid_share(alike * alike * (3.0 - 2.0 * alike), cosine.slope * (12.0 * alike * (1.0 - alike))));
    mask more = behind.value > hidden.value;
    return liquid_share(select(more, behind.value, hidden.value), select(more, behind.slope, hidden.slope));
}

// Walls that cross would both count the corner behind them.
Share liquid_uncounted(Share uncounted, Share other, Share cosine, scalar corner) {
    Share crossing = liquid_share(1.0 - cosine.value * cosine.value, cosine.slope * (-2.0 * cosine.value));
    Share both = liquid_product(other, crossing);
    return liquid_share(uncounted.value - corner * both.value, uncounted.slope - both.slope * corner);
}

// Of all the packed colliders together.
Share liquid_walls(vec3 x, int count, scalar touching, scalar radius, scalar range, scalar corner) {
    Share sum = liquid_share(real(0.0), vec3(0.0));
    for (int i = 0; i < count; ++i) {
        Surface wall = surface_of(shape_at(i * COLLIDER_NUMBERS), x, real(0.0));
        if (!any_lane(wall.gap < range)) continue;
        Share hidden = liquid_share(real(0.0), vec3(0.0));
        Share uncounted = liquid_share(real(1.0), vec3(0.0));
        for (int j = 0; j < i; ++j) {
            Surface earlier = surface_of(shape_at(j * COLLIDER_NUMBERS), x, real(0.0));
            if (!any_lane(earlier.gap < range)) continue;
            Share other = liquid_wall(earlier, touching, radius, range);
            hidden = liquid_hidden(hidden, other, liquid_cosine(wall, earlier));
            uncounted = liquid_uncounted(uncounted, other, liquid_cosine(wall, earlier), corner);
        }
        Share whole = liquid_wall(wall, touching, radius, range);
        Share own = liquid_product(liquid_share(whole.value - hidden.value, whole.slope - hidden.slope), uncounted);
        mask counts = whole.value > hidden.value && uncounted.value > 0.0;
        sum.value = sum.value + select(counts, own.value, real(0.0));
        sum.slope += select(counts, own.slope, vec3(0.0));
    }
    return sum;
}
