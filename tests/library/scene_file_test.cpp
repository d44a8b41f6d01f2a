#include "support.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace motes {
namespace {

constexpr std::string_view course =
    "num_systems 1\nsystem\nhose_generator {\n  velocity .5 +1 1e-2\n  mass 2\n}\n"
    "midpoint_integrator {\n}\nradial_forcefield {\n  magnitude 3\n}\n";

std::string replaced(std::string_view source, const std::string& from, const std::string& to) {
    std::string text(source);
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text.replace(at, from.size(), to);
    return text;
}

TEST(CourseFormat, IsReadAsPeopleSaveAndTypeIt) {
    const Scene clean = parse_course(course);
    EXPECT_EQ(clean.systems[0].generators[0].vector("velocity"), Vec3(0.5, 1, 0.01));
    EXPECT_EQ(clean.systems[0].integrator.name, "midpoint");
    EXPECT_EQ(clean.systems[0].forces[0]->real("magnitude"), 3);
    for (const auto& [from, to] :
         std::vector<std::pair<std::string, std::string>>{{"\n", "\r\n"},
                                                          {"\n", "\r"},
                                                          {" ", "\t"},
                                                          {" ", "\xC2\xA0"},
                                                          {"\n", " # note\n\n"},
                                                          {"\n", "// note\n"},
                                                          {" {\n}", "{}"},
                                                          {"num_systems", "\xEF\xBB\xBFNum_Systems"},
                                                          {"mass 2", "MASS 9 mass 2"},
                                                          {"magnitude", "force 1 2 3 gravity 0 1 0 magnitude"}}) {
        EXPECT_TRUE(parse_course(replaced(course, from, to)) == clean) << to;
    }
}

TEST(CourseFormat, ColorAlsoSetsAnEarlierDeadColor) {
    const auto dead = [](const char* keys) {
        return parse_course(replaced(course, "mass 2", keys)).systems[0].generators[0].vector("dead_color");
    };
    EXPECT_EQ(dead("dead_color 0 0 1 color 1 0 0"), Vec3(1, 0, 0));
    EXPECT_EQ(dead("color 1 0 0 dead_color 0 0 1"), Vec3(0, 0, 1));
}

TEST(CourseFormat, SaysWhatItLeftUnread) {
    Texts notes;
    parse_course(std::string(course) + "}\n", "a.txt", &notes);
    EXPECT_THAT(notes, testing::ElementsAre(HasSubstr("a.txt:12: left unread from '}'")));
}

TEST(CourseFormat, ErrorsNameTheLineAndCause) {
    const auto message = [](const char* from, const char* to) {
        return refusal([&] { parse_course(replaced(course, from, to), "a.txt"); });
    };
    EXPECT_EQ(message("mass", "mas"), "a.txt:5: unknown generator key 'mas'; did you mean 'mass'?");
    EXPECT_EQ(message("mass 2", "mass -1"), "a.txt:5: 'mass' must be at least 0, not -1");
    EXPECT_EQ(message("mass 2", "mass 2,5"), "a.txt:5: 'mass' needs a finite number, not '2,5'");
    EXPECT_THAT(message("magnitude 3", "magnitude nan"), HasSubstr("a.txt:10:"));
    EXPECT_THAT(message("num_systems 1", "num_systems 2"), HasSubstr("the file ends where it needs 'system'"));
    EXPECT_THAT(message("num_systems 1", "num_systems 1e9"), HasSubstr("from 1 to 100000"));
    EXPECT_THAT(refusal([] { parse_course(std::string_view("\xFF\xFEn\0u\0", 6)); }), HasSubstr("UTF-16"));
}

constexpr std::string_view toml =
    "dt = 0.01\n[[system]]\nintegrator = \"rk4\"\n[[system.generator]]\ntype = \"hose\"\nmass = 2\n"
    "velocity = [0, 1, 0]\n[[system.force]]\ntype = \"gravity\"\n";

TEST(TomlFormat, ErrorsNameTheLineTheCauseAndTheNearestKey) {
    const auto message = [](const char* from, const std::string& to) {
        return refusal([&] { parse_toml(replaced(toml, from, to), "a.toml"); });
    };
    EXPECT_EQ(message("velocity", "veloctiy"), "a.toml:7: unknown hose key 'veloctiy'; did you mean 'velocity'?");
    EXPECT_EQ(message("system.force", "system.forces"), "a.toml:8: unknown system key 'forces'; did you mean 'force'?");
    EXPECT_EQ(message("gravity", "gravty"), "a.toml:9: unknown force 'gravty'; did you mean 'gravity'?");
    EXPECT_EQ(message("rk4", "rk5"), "a.toml:3: unknown integrator 'rk5'; did you mean 'rk4'?");
    EXPECT_EQ(message("mass = 2", "mass = -1"), "a.toml:6: 'mass' must be at least 0, not -1");
    EXPECT_EQ(message("mass = 2", "mass = nan"), "a.toml:6: 'mass' must be a number, not NaN");
    EXPECT_EQ(message("mass = 2", "mass = \"2\""), "a.toml:6: 'mass' must be a number");
    EXPECT_EQ(message("0.01", "-1"), "a.toml:1: 'dt' must be above 0, not -1");
    EXPECT_EQ(message("[0, 1, 0]", "[0, 1]"), "a.toml:7: 'velocity' must be a list of 3 numbers");
    EXPECT_EQ(message("mass = 2", "rate = 1\ncount = 1"), "a.toml:7: give 'rate' or 'count', not both");
    EXPECT_THAT(message("mass = 2", "count = 1e10"), HasSubstr("at most 1000000000"));
    EXPECT_THAT(message("mass = 2", "mass = 2,5"), HasSubstr("a.toml:6:"));
    EXPECT_THAT(message("dt", replaced(std::string(100000, 'a'), "a", "a.") + "a"), HasSubstr("nested deeper"));
    EXPECT_THAT(refusal([] {
                    Generator("cloth", {{"resolution", List({1e5, 1e5})}}).check();
                }),
                HasSubstr("the limit is 50000000"));
}

TEST(TomlFormat, ASlipOfSyntaxIsAnError) {
    for (const char* text :
         {"[[[system]]", "[&", "[[=", "dt = [}", "dt = 1e999", "dt = {,}", "précision = 1", "dt = шаг"})
        EXPECT_THAT(refusal([&] { parse_toml(text); }), HasSubstr("scene.toml:1: ")) << text;
}

TEST(TomlFormat, IsReadAsPeopleSaveAndTypeIt) {
    for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{{"\n", "\r\n"},
                                                                                   {" ", "\t"},
                                                                                   {"dt",
                                                                                    "\xEF\xBB\xBF"
                                                                                    "dt"},
                                                                                   {"hose", "Hose"},
                                                                                   {"rk4", "RK4"},
                                                                                   {"[[system]]", "[system]"},
                                                                                   {"= 2", "= 2.0"}}) {
        EXPECT_TRUE(parse_toml(replaced(toml, from, to)) == parse_toml(toml)) << to;
    }
}

TEST(TomlFormat, KeepsAnyTextAndEveryDigit) {
    Scene scene = parse_toml(toml);
    scene.set("title", "\"\\\n[[system]] # \xE9\x9B\xAA '''\t");
    scene.set("dt", 1.0 / 3);
    scene.systems[0].generators[0].set("position", {1e21, -1e-300, 123456789012345678.0});
    EXPECT_TRUE(parse_toml(to_toml(scene)) == scene);
}

std::vector<Particle> points_in(const std::string& name, std::string_view bytes) {
    const TemporaryFolder folder;
    folder.write(name, bytes);
    const auto scene =
        folder.write("a.toml", fmt::format("[[system]]\n[[system.generator]]\ntype = \"points\"\nfile = \"{}\"", name));
    return all_of(Simulation(load_scene(scene).scene));
}

TEST(PointFiles, AreReadAsPeopleSaveThem) {
    for (const char* text :
         {"x,y,z\n1.5,2,3\n4,5,6\n", "\xEF\xBB\xBFX;Y;Z\r\n1,5;2;3\r\n\r\n4;5;6\r\n;;\r\n", "1.5 2  3\n4 5 6",
          "My points, 2 of them\n\n\"z\",\"name\",\"x (m)\",\"y (m)\"\n3,\"a, b\",1.5,2\n6,c,4,5,\n",
          "# x y z\n1.5 2 3\n# more\n4 5 6\n", "time\tsystem\tx\ty\tz\r0\t0\t9\t9\t9\r1\t0\t1.5\t2\t3\r1\t0\t4\t5\t6\r",
          "time,x,y,z\n9:00,1.5,2,3\n9:01,4,5,6\n"}) {
        const auto particles = points_in("\xD1\x81\xD0\xBD\xD0\xB5\xD0\xB3.CSV", text);
        ASSERT_EQ(particles.size(), 2) << text;
        EXPECT_EQ(particles[0].position, Vec3(1.5, 2, 3)) << text;
        EXPECT_EQ(particles[1].position, Vec3(4, 5, 6)) << text;
    }
    const std::string header =
        "element vertex 1\r\nproperty short x\r\nproperty list uchar uchar junk\r\nproperty uchar y\r\nend_header\r\n";
    EXPECT_EQ(points_in("a.ply", "ply\r\nformat ascii 1.0\r\n" + header + "258 1 9 3\r\n")[0].position,
              Vec3(258, 3, 0));
    EXPECT_EQ(points_in("a.ply", "ply\r\nformat binary_big_endian 1.0\r\n" + header + "\1\2\1\7\3")[0].position,
              Vec3(258, 3, 0));
}

TEST(PointFiles, AmbiguityAndDamageAreNamed) {
    const auto message = [](const char* name, const char* text) { return refusal([&] { points_in(name, text); }); };
    EXPECT_THAT(message("a.csv", "1,2,3,4,5,6\n"), HasSubstr("a.csv:1: add a header row"));
    EXPECT_THAT(message("a.csv", "x;y\n1,5;2\n1.234;2\n"), HasSubstr("a.csv:3: '1.234' is ambiguous"));
    EXPECT_THAT(message("a.csv", "x,y\n1,5,2,5\n"), HasSubstr("a.csv:2: this row has 4 values"));
    EXPECT_THAT(message("a.csv", "x,y,z\n1,2\n"), HasSubstr("a.csv:2: a value is missing"));
    EXPECT_THAT(message("a.csv", "1,2,oops\n4,5,6\n"), HasSubstr("a.csv:1: 'oops' is not"));
    EXPECT_THAT(message("a.csv", "x,y\n#DIV/0!,2\n1,2\n"), HasSubstr("a.csv:2: '#DIV/0!' is not"));
    EXPECT_THAT(message("a.csv", "x,y,mass\n1,2,-1\n"), HasSubstr("must be at least 0"));
    EXPECT_THAT(message("a.ply", "ply\nformat ascii 1.0\nelement vertex 99999999999\nproperty float x\nend_header\n1"),
                HasSubstr("the file ends"));
}

TEST(PointFiles, OurOwnExportsComeBackExactly) {
    const Simulation simulation = after(load_scene("weight").scene, 0.3);
    for (const char* name : {"a.csv", "a.ply"}) {
        std::string bytes;
        {
            const TemporaryFolder folder;
            const auto exporter = open_exporter(folder.path / name);
            exporter->add(simulation);
            exporter->finish();
            std::ifstream file(folder.path / name, std::ios::binary);
            bytes.assign(std::istreambuf_iterator<char>(file), {});
        }
        const auto particles = points_in(name, bytes);
        ASSERT_EQ(particles.size(), simulation.particle_count());
        const Particle last = all_of(simulation, 1).back();
        EXPECT_EQ(std::tie(particles.back().position, particles.back().velocity, particles.back().mass),
                  std::tie(last.position, last.velocity, last.mass));
    }
}

TEST(PointFiles, AnExportOfManyStepsGivesTheLastHoweverItIsSorted) {
    for (const char* rows :
         {"0,0,0,1,0\n0,0,1,2,0\n5,0,0,3,0\n5,0,1,4,0\n", "0,0,0,1,0\n5,0,0,3,0\n0,0,1,2,0\n5,0,1,4,0\n",
          "5,0,0,3,0\n5,0,1,4,0\n0,0,0,1,0\n0,0,1,2,0\n"}) {
        const auto particles = points_in("a.csv", std::string("time,system,id,x,y\n") + rows);
        ASSERT_EQ(particles.size(), 2);
        EXPECT_EQ(particles[0].position.x, 3);
        EXPECT_EQ(particles[1].position.x, 4);
    }
}

TEST(Fuzzing, TheSavedInputsAreReadOrRefused) {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(TEST_FOLDER "/fuzz/corpus")) {
        std::ifstream file(entry.path(), std::ios::binary);
        const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
        EXPECT_NO_THROW(LLVMFuzzerTestOneInput(bytes.data(), bytes.size())) << entry.path();
        ++count;
    }
    EXPECT_GE(count, 5);
}

}  // namespace
}  // namespace motes
