// The stars workload as a hand-written CUDA kernel: stars COUNT STEPS STEPS_PER_LAUNCH
#include <chrono>
#include <cstdio>
#include <cstdlib>

__device__ float3 add(float3 a, float3 b, float s) { return {a.x + b.x * s, a.y + b.y * s, a.z + b.z * s}; }

__device__ float3 acceleration(float3 p) {
    float3 sum{};
    for (const float star : {10.0F, -10.0F}) {
        const float3 d{star - p.x, -p.y, -p.z};
        const float r2 = d.x * d.x + d.y * d.y + d.z * d.z;
        sum = add(sum, d, 50 / (r2 * sqrtf(r2)));
    }
    return sum;
}

__global__ void start(float* s, size_t n) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const float values[6]{5 + sinf(i), 5 + sinf(1.7F * i), 0.1F + sinf(2.3F * i), 0, 2, 0};
    for (int k = 0; k < 6; ++k) s[k * n + i] = values[k];
}

__global__ void advance(float* s, size_t n, int steps) {
    constexpr float h = 0.001F;
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float3 x{s[i], s[n + i], s[2 * n + i]};
    float3 v{s[3 * n + i], s[4 * n + i], s[5 * n + i]};
    for (int step = 0; step < steps; ++step) {
        const float3 a1 = acceleration(x);
        const float3 a2 = acceleration(add(x, v, h / 2));
        const float3 a3 = acceleration(add(x, add(v, a1, h / 2), h / 2));
        const float3 a4 = acceleration(add(x, add(v, a2, h / 2), h));
        const float3 middle = add(a2, a3, 1);
        x = add(x, add(v, add(a1, middle, 1), h / 6), h);
        v = add(v, add(add(a1, a4, 1), middle, 2), h / 6);
    }
    const float values[6]{x.x, x.y, x.z, v.x, v.y, v.z};
    for (int k = 0; k < 6; ++k) s[k * n + i] = values[k];
}

int main(int, char** argv) {
    const size_t n = atol(argv[1]);
    float* state = nullptr;
    if (cudaMalloc(&state, 6 * n * sizeof(float)) != cudaSuccess) return fputs("no CUDA device\n", stderr), 1;
    const unsigned groups = (n + 255) / 256;
    start<<<groups, 256>>>(state, n);
    advance<<<groups, 256>>>(state, n, 0);
    cudaDeviceSynchronize();
    const auto begin = std::chrono::steady_clock::now();
    for (int step = 0; step < atoi(argv[2]); step += atoi(argv[3])) advance<<<groups, 256>>>(state, n, atoi(argv[3]));
    float y = 0;
    cudaMemcpy(&y, state + n, sizeof y, cudaMemcpyDeviceToHost);
    printf("{\"seconds\": %.9f, \"hash\": \"y=%.5f\"}\n",
           std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count(), y);
}
