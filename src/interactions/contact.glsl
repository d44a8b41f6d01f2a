// Balls that overlap a little push each other apart through a spring and a dashpot, and rub through a second pair that
// slips by Coulomb's law (P. Cundall and O. Strack, Geotechnique 29 (1979), 47). Forces are in metres: times the
// stiffness they are newtons. `lag` is the dashpot over the spring, in s. `normal` points to the other ball, and `w` is
// the other's velocity less this one's.

// A dashpot takes hold at once, which a step would miss or overcount. So it acts for the share of the step in which the
// balls touch, and may begin this share of their radii early.
#define CONTACT_MARGIN 0.01

// How many steps ago they touched, if they close at this speed.
real contact_age(real overlap, real closing, real radii, scalar h) {
    return overlap / clamp(abs(closing) * h, real(SMALLEST), 2.0 * CONTACT_MARGIN * radii);
}

real contact_share(real age) { return clamp(0.5 + age, real(0.0), real(1.0)); }

// The way to the other ball at that time.
vec3 contact_start(vec3 d, vec3 w, real age, scalar h) { return d - w * (clamp(age, real(0.0), real(1.0)) * h); }

// As they part, the dashpot pulls. Clamping that would make them bounce too well.
real contact_push(real overlap, real closing, real lag) { return max(overlap, real(0.0)) + lag * closing; }

// `anchor` is the way to the other ball when the two stuck. It is dragged along while they slip. This spring has half
// the stiffness of the first.
vec3 contact_friction(vec3 d, vec3 normal, vec3 w, real lag, real limit, INOUT(vec3) anchor) {
    vec3 stretch = across_axis(d - anchor, normal);
    vec3 force = stretch + across_axis(w, normal) * lag;
    real needed = length(force);
    mask slips = needed > 2.0 * limit;
    real held = select(slips, limit / needed, real(0.5));
    anchor = select(slips, d - stretch * (2.0 * held), anchor);
    return force * held;
}
