// Light in fixed point, three words a pixel. A word that wraps around adds one to its carry, so nothing is lost.
#define SPLAT_UNITS 1048576.0
layout(std430, binding = 2) restrict buffer Sums { uint sums[]; };
layout(std430, binding = 3) restrict buffer Carries { uint carries[]; };
layout(std430, binding = 4) restrict buffer Overflow { uint any_carried; };
