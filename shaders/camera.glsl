uniform mat4 to_clip;
uniform vec2 viewport;      // in pixels
uniform float pixel_scale;  // pixels for each metre, where w is 1
uniform float near_w;

vec2 pixel_of(vec4 clip) { return (clip.xy / clip.w * 0.5 + 0.5) * viewport; }
vec4 moved_by_pixels(vec4 clip, vec2 pixels) { return vec4(clip.xy + pixels * 2.0 / viewport * clip.w, clip.zw); }

// Corner `vertex` of two triangles that cover [-1, 1]^2.
vec2 quad_corner(int vertex) { return vec2((0x2c >> vertex & 1) * 2 - 1, (0x32 >> vertex & 1) * 2 - 1); }

// Colours are written for the screen. Light adds up as their squares, which is near enough to sRGB and much cheaper.
vec3 light_of(vec3 color) { return color * color; }

const vec4 offscreen = vec4(2.0, 2.0, 2.0, 1.0);
