// `closeness` is (sigma / r)^2, or 0 beyond the cutoff.

// Times 48 epsilon / sigma^2 and the way to the neighbour, this is the force.
real lennard_jones_pull(real closeness) {
    real cube = closeness * closeness * closeness;
    return (0.5 - cube) * (cube * closeness);
}

// Of the pair, in units of epsilon.
real lennard_jones_energy(real closeness) {
    real cube = closeness * closeness * closeness;
    return 4.0 * cube * (cube - 1.0);
}
