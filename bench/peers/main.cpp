#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "peers.hpp"

int main(int argc, char** argv) {
    if (argc != 4) return std::fputs("usage: motes_peers odeint|objects|eigen SIZE STEPS\n", stderr), 2;
    const std::string_view name = argv[1];
    const auto run = name == "odeint"    ? peers::stars_odeint
                     : name == "objects" ? peers::stars_objects
                                         : peers::sheet_eigen;
    const peers::Result result = run(std::atol(argv[2]), std::atoi(argv[3]));
    std::printf("{\"seconds\": %.9f, \"hash\": \"y=%.5f\"}\n", result.seconds, result.checksum);
}
