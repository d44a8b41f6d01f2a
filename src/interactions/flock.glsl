// The three rules of C. Reynolds, "Flocks, herds, and schools" (1987), as accelerations.

// `d` and `w` are the sums, over `count` neighbours, of their positions and velocities less the bird's own.
vec3 flock_steering(vec3 d, vec3 w, real count, scalar cohesion, scalar alignment) {
    return (d * cohesion + w * alignment) * guarded_ratio(real(1.0), count);
}

// Away from one neighbour.
real flock_push(real distance, scalar separation, scalar fading) {
    return max(separation - fading * distance, real(0.0));
}
