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

TEST(Suggestions, AppearOnlyWhenNear) {
    const Texts known{"color", "pi",   "mass", "--input",  "--out", "velocity", "lifespan",
                      "x",     "rate", "sin",  "position", "size",  "count"};
    const auto message = [&](const char* word) { return std::string(unknown_word("key", word, known).what()); };
    for (const char* word : {"delay", "ln", "--transparent", "k", "singularity", "life_time", ""})
        EXPECT_EQ(message(word), fmt::format("unknown key '{}'", word));
    for (const auto& [word, meant] : std::vector<std::pair<const char*, const char*>>{{"colour", "color"},
                                                                                      {"rtae", "rate"},
                                                                                      {"vel", "velocity"},
                                                                                      {"X", "x"},
                                                                                      {"--output", "--out"},
                                                                                      {"postions", "position"}})
        EXPECT_THAT(message(word), testing::EndsWith(fmt::format("did you mean '{}'?", meant)));
    EXPECT_THAT(refusal([] { Integrator::named("adams"); }), HasSubstr("'adams'; choose from euler, midpoint"));
}

TEST(TomlFormat, PathsHoldInALinkedFolder) {
    const TemporaryFolder folder;
    std::filesystem::create_directories(folder.path / "deep/down");
    std::filesystem::create_directory_symlink("deep/down", folder.path / "link");
    Generator points = PointsGenerator({{"file", folder.write("a.csv", "1,2,3\n").string()}});
    load_points(points);
    save_scene(scene_of("rk4", 1, {points}), folder.path / "link/a.toml");
    EXPECT_EQ(load_scene(folder.path / "link/a.toml").scene.systems[0].generators[0].vector("positions"),
              Vec3(1, 2, 3));
}

TEST(TomlFormat, ASceneThatWouldNotOpenIsNotSaved) {
    const TemporaryFolder folder;
    const Generator points = PointsGenerator({{"positions", std::vector(1'000'000, Vec3(-1e-100 / 3))}});
    EXPECT_THAT(refusal([&] { save_scene(scene_of("rk4", 1, {points}), folder.path / "a.toml"); }),
                HasSubstr("64 MiB"));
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
