// When a parabola reaches a level. Time is counted in steps, and nothing later than one step matters.
#define NEVER 2.0

// When gap + speed t + acceleration t^2 / 2 next falls through 0. The gap is not negative.
real time_to_fall(real gap, real speed, real acceleration) {
    mask within_reach = gap + min(speed, real(0.0)) + min(0.5 * acceleration, real(0.0)) < 0.0;
    if (!any_lane(within_reach)) return real(NEVER);
    real discriminant = speed * speed - 2.0 * acceleration * gap;
    real root = sqrt(max(discriminant, real(0.0)));
    mask closing = speed < 0.0;
    // Of the two forms of the root, each takes the one that subtracts nothing.
    real time = select(closing, 2.0 * gap, speed + root) / select(closing, root - speed, -acceleration);
    return select(within_reach && discriminant >= 0.0, time, real(NEVER));
}

// When offset + speed t + acceleration t^2 / 2 has changed sign, and gone on by `past`. An offset that is 0 but for
// rounding has its change still to come.
real time_to_cross(real offset, real speed, real acceleration, real past) {
    real way = side_of(select(abs(offset) < 0.5 * past, speed + 0.5 * acceleration, -offset));
    return time_to_fall(past - way * offset, -way * speed, -way * acceleration);
}
