// A particle lives while its age is below this share of its lifespan, so that rounding cannot grant an extra step.
#define LIFE_SHARE 0.9999995
