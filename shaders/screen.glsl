// The vertex stage of a pass over the whole picture: one large triangle.
VARYING vec2 uv;
#ifdef VERTEX
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
#endif
