#include "support.hpp"

namespace motes {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view scene_top = "[[system]]\n[[system.generator]]\ntype = \"points\"\n";

struct Reading {
    std::vector<Particle> particles;
    Generator generator;
    Texts notes;
};

Reading read(std::string_view bytes, const std::string& keys = "", const std::string& name = "a.csv") {
    const TemporaryFolder folder;
    folder.write(name, bytes);
    const LoadedScene loaded =
        load_scene(folder.write("a.toml", fmt::format("{}file = \"{}\"\n{}", scene_top, name, keys)));
    return {all_of(Simulation(loaded.scene)), loaded.scene.systems[0].generators[0], loaded.notes};
}

std::vector<Particle> points_in(const std::string& name, std::string_view bytes) {
    return read(bytes, "", name).particles;
}

std::vector<Vec3> positions(const Reading& reading) {
    std::vector<Vec3> all;
    for (const Particle& particle : reading.particles) all.push_back(particle.position);
    return all;
}

std::string message(std::string_view bytes, const std::string& keys = "", const std::string& name = "a.csv") {
    return refusal([&] { read(bytes, keys, name); });
}

/// `properties` are each a type and a name.
std::string ply(const Texts& properties, int count, const std::string& rows, const char* format = "ascii") {
    std::string text = fmt::format(
        "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n", format, count);
    for (const std::string& property : properties) text += "property " + property + "\n";
    return text + "end_header\n" + rows;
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

TEST(PointFiles, OrdinaryLayoutsGiveTheSamePointsAndNoNote) {
    for (const char* text : {
             "//X,Y,Z\n2\n1.5,-2,3\n4,5,6\n",
             "2\n1.5 -2 3\n4 5 6\n",
             "# x, y, z\n1.5 -2 3\n4 5 6\n",
             "# x [m] y [m] z [m]\n1.5,-2,3\n4,5,6\n",
             "# x and y are in metres\n# columns: x y z\n1.5 -2 3 # the first\n#7 8 9\n4 5 6\n",
             "% x y z\n1.5D+00\t-2 3\n4\t5 6\n",
             "x,y,\xC2\xA0z\nm,m,m\n1.5,\u22122,3\n4,5,6\n",
             "x y\xC2\xA0z\n----- ---\n1,5 -2 3\n4 5 6\n",
             "Plot of x, y and z\nx,y,z\n1.5,-2,3\nx,y,z\n4,5,6\n",
             "sep=;\nx;y;z\n1,500;-2;3\n4;5;6\n",
             "x\ty\tz\n1,500\t-2,0\t3\n4\t5\t6\n",
             "x,y,z\n\"1,5\",-2,3\n4,5,6\n",
             "name,x,y,z\n\"two\nlines, \"\"quoted\"\"\",1.5,-2,3\n5\" nail,4,5,6\n",
             "\"x\" \"y\" \"z\"\n\"1\" 1.5 -2 3\n\"2\" 4 5 6\n",
             "Points\n\n1.5,-2,3\n4,5,6\n",
             "```\nx|y|z\n1.5|-2|3\n4|5|6\n```\n",
             ",0,1,2\n0,1.5,-2,3\n1,4,5,6\n",
         }) {
        SCOPED_TRACE(text);
        Reading reading{{}, PointsGenerator(), {}};
        EXPECT_EQ(refusal([&] { reading = read(text); }), "accepted");
        EXPECT_THAT(positions(reading), ElementsAre(Vec3(1.5, -2, 3), Vec3(4, 5, 6)));
        EXPECT_THAT(reading.notes, IsEmpty());
    }
}

TEST(PointFiles, TheUsualNamesMeanTheSameInATableAndInPly) {
    for (const Texts& names : std::vector<Texts>{
             {"x", "y", "z", "v_x", "v_y", "v_z", "m", "radius", "r", "g", "b"},
             {"X_m", "Y_m", "Z_m", "vx_m_per_s", "vy_m_per_s", "vz_m_per_s", "mass_kg", "size", "Rf", "Gf", "Bf"},
             {"Points:0", "Points:1", "Points:2", "velocity:0", "velocity:1", "velocity:2", "Mass", "pscale", "RGB:0",
              "RGB:1", "RGB:2"},
             {"pos_1", "pos_2", "pos_3", "vel[0]", "vel[1]", "vel[2]", "scalar_mass", "Radius (m)", "color_r",
              "color_g", "color_b"},
             {"Position X", "Position Y", "Position Z", "xVelocity", "yVelocity", "zVelocity", "M (10^24 kg)", "radii",
              "diffuse_red", "diffuse_green", "diffuse_blue"}}) {
        std::string table;
        std::string mesh = "ply\nformat ascii 1.0\nelement vertex 1\n";
        for (const std::string& name : names) {
            table += name + ",";
            mesh += "property float " + name + "\n";
        }
        for (const Reading& reading : {read(table + "\n1,2,3,4,5,6,7,8,255,51,0\n"),
                                       read(mesh + "end_header\n1 2 3 4 5 6 7 8 255 51 0\n", "", "a.ply")}) {
            const Particle p = reading.particles.at(0);
            EXPECT_EQ(std::tuple(p.position, p.velocity, p.mass, p.size),
                      std::tuple(Vec3(1, 2, 3), Vec3(4, 5, 6), 7, 8))
                << table;
            EXPECT_EQ(reading.generator.vector("colors"), Vec3(1, 0.2, 0)) << table;
            EXPECT_THAT(reading.notes, IsEmpty());
        }
    }
}

TEST(PointFiles, ADiameterIsHalvedAndKeysOverruleColumns) {
    constexpr std::string_view table = "x,y,diameter,mass\n0,0,3,5\n";
    EXPECT_EQ(read(table).particles[0].size, 1.5);
    EXPECT_EQ(read(table, "size = 0.05").particles[0].size, 0.05);
    EXPECT_EQ(read(table, "total_mass = 2").particles[0].mass, 2);
    EXPECT_EQ(read("x,y\n0,0\n").particles[0].size, 0.05);
    EXPECT_THAT(message(table, "size = 1\nsizes = [1]"), HasSubstr("not both"));
    EXPECT_THAT(read("x,y,size\n0,0,large\n").notes, ElementsAre(HasSubstr("Ignored 'size': 'large' at line 2")));
}

TEST(PointFiles, ColoursComeInEveryUsualForm) {
    const auto colors = [](const Reading& reading) { return reading.generator.list("colors"); };
    const List expected({1, 0, 0, 0, 1, 0.2, 1, 0, 0}, 3);
    EXPECT_EQ(colors(read("color,x,y\n#ff0000,1,2\n#0F3,4,5\n# a note\nRed,7,8\n")), expected);
    EXPECT_EQ(colors(read("x y hex\n1 2 #ff000080\n4 5 00ff33\n7 8 0xff0000\n")), expected);
    EXPECT_EQ(colors(read("x,y,red,green,blue\n1,2,65535,0,0\n4,5,0,65535,13107\n7,8,65535,0,0\n")), expected);
    EXPECT_EQ(colors(read("1 2 3 255 0 0\n4 5 6 0 255 51\n7 8 9 255 0 0\n", "", "a.xyz")), expected);
    EXPECT_EQ(colors(read("x,y,r,g,b\n1,2,1.5,0,0\n4,5,0,1,0.2\n7,8,1,0,0\n")), expected);
    EXPECT_EQ(colors(read(ply({"uchar red", "uchar green", "uchar blue"}, 1, "0 0 0 1 1 1"), "", "a.ply")),
              List({Vec3(1.0 / 255)}));
    EXPECT_EQ(read("fill,x,y\n#ff0000,1,2\n#00ff00,4,5\n").particles.size(), 2);
    for (const Reading& reading :
         {read(ply({"float r"}, 1, "1 2 3 0.05"), "", "a.ply"), read("x,y,color\n1,2,red\n3,4,0.5\n")}) {
        EXPECT_FALSE(reading.generator.has("colors"));
        EXPECT_THAT(reading.notes, ElementsAre(HasSubstr("Ignored")));
    }
}

TEST(PointFiles, WhatIsLeftOutIsCounted) {
    for (const auto& [text, note] : std::vector<std::pair<const char*, const char*>>{
             {"x,y,z\n1,2,3\nnan,2,3\n1,,3\n#DIV/0!,2,3\n1,2,-inf\nNA,NA,NA\n4,5,6\n",
              "5 rows with a value that is missing or not finite, the first at line 3"},
             {"7.0,,\n1,2,3\n4,5,6\n", "1 row with a value"},
             {"x y z\n1 2 3\n7  9\n4 5 6\n", "1 row with a value"},
             {"x,y,z\n1,2,3\n,,\n4,5,6\n", "1 row of empty cells, at line 3"},
             {"name,x,y,z\na,1,2,3\nb,4,5,6\nTotal,5,7,9\n", "1 row named as a total or a mean, at line 4"},
             {"x,y,z\n1,2,3\n4,5,6\n\nSource: a survey\n", "1 row of text below the table"},
             {"id,x,y,z\n1,1,2,3\n#2,0,0,0\n3,4,5,6\n", "1 row behind the sign of a comment"},
             {"7,8,9\nx,y,z\n1,2,3\n4,5,6\n", "1 line of numbers above the table"},
             {"//X Y Z\n3\n1 2 3\n4 5 6\n", "as 3, but has 2 rows"},
             {"0,1,2\n1.0,2.0,3.0\n4.0,5.0,6.0\n", "'0,1,2' as the columns' names"},
             {"x,y,z,u,\xB5\n1,2,3,0,0\n4,5,6,0,0\n", "Ignored 'u', '\\xb5'"},
             {"x (km),y (km),z (m)\n1,2,3\n4,5,6\n", "in km and m, and were not converted"}}) {
        SCOPED_TRACE(text);
        Reading reading{{}, PointsGenerator(), {}};
        EXPECT_EQ(refusal([&, bytes = text] { reading = read(bytes); }), "accepted");
        EXPECT_THAT(positions(reading), ElementsAre(Vec3(1, 2, 3), Vec3(4, 5, 6)));
        EXPECT_THAT(reading.notes, ElementsAre(HasSubstr(note)));
    }
    const Reading mesh = read(ply({"int64 id", "bool index"}, 2, "nan 0 0 7 True\n1 2 3 8 False\n"), "", "a.ply");
    EXPECT_THAT(positions(mesh), ElementsAre(Vec3(1, 2, 3)));
    EXPECT_THAT(describe_points(mesh.generator),
                ElementsAre("Used x, y, z.", "Ignored 'id', 'index'.", HasSubstr("1 row")));
    EXPECT_EQ(read("name,x,y\nmean,1,2\nmean,3,4\n").particles.size(), 2);
}

TEST(PointFiles, TheRestOfAFileSettlesThousands) {
    for (const char* text : {"x\ty\n1,200\t3\n0.5\t0\n", "x,y\n\"1,200.0\",3\n", "x;y\n1.200,0;3\n",
                             "x;y\n1.200;3\n1.000,5;0\n", "x;y\n1\u00A0200;3\n"})
        EXPECT_EQ(read(text).particles[0].position, Vec3(1200, 3, 0)) << text;
}

TEST(PointFiles, AmbiguityAndDamageAreNamed) {
    for (const auto& [text, cause] : std::vector<std::pair<const char*, const char*>>{
             {"1,2,3,4,5,6\n", "a.csv:1: add a header row"},
             {"x;y\n1,5;2\n1.234;2\n", "a.csv:3: '1.234' is ambiguous"},
             {"x;y\n1.234;2\n", "a.csv:2: '1.234' is ambiguous"},
             {"x\ty\tz\n1,200\t3,400\t5\n", "a.csv:2: '1,200' is ambiguous"},
             {"x;y\n1,5;2.5\n", "a.csv:2: '2.5' has another decimal mark"},
             {"x,y\n1,5,2,5\n", "a.csv:2: this row has 4 values"},
             {"x,y,z\n1,2\n", "a.csv:2: this row has 2 values"},
             {"Point ID x y z age\n7 1 2 3 0\n", "a.csv:2: this row has 5 values"},
             {"x  y  z  age\n1  2  3  9\n1     3  9\n", "a.csv:3: this row has 3 values"},
             {"1,2,oops\n4,5,6\n", "a.csv:1: 'oops' is not"},
             {"x,y\n1 m,2 m\n3 m,4 m\n", "a.csv:2: '1 m' is not a number, under 'x'"},
             {"0,1,2\n3,4,5\n", "a.csv:1: '0,1,2' may be a point"},
             {"0,0.5,1.5\n1,0.5,2.5\n2,1.5,0.5\n", "a.csv:1: the first column may be x"},
             {"lon,lat,h\n1,2,3\n", "a.csv:1: there is no x and y in 'lon,lat,h'"},
             {"# t x v\n1 2 3\n", "a.csv:1: there is no x and y"},
             {"t,x,v\n-----\n1,2,3\n", "a.csv:1: there is no x and y"},
             {"x,y\n\"0,1\n1,2,3\n", "a.csv:2: a quote is not closed"},
             {"x,y,X\n1,2,3\n", "a.csv:1: x stands twice"},
             {"x,y\n1,2\ny,x\n3,4\n", "a.csv:3: another header"},
             {"x,y\n1,2\na,b\n3,4\n", "a.csv:3: this line of text"},
             {"n,x,y\n\"a,1,2\n\"b\",3,4\n", "a.csv:2: a quote is not closed"},
             {"x,y,mass\n1,2,\n", "no points. Used x, y, mass. Left out 1 row"},
             {"x,y,m\n1,2,-1\n", "must be at least 0, not -1. Used x, y, 'm' as mass"},
             {"PK\3\4", "save it as CSV"},
             {"", "a.csv:1: there is no header"}})
        EXPECT_THAT(message(text), HasSubstr(cause));
    for (const char* rows : {"1 2 3 0 0 1\n", "1 2 3 0 0 9\n1 2 3 0.5 0 9\n"})
        EXPECT_THAT(message(rows, "", "a.xyz"), HasSubstr("add a header row"));
    for (const auto& [bytes, cause] : std::vector<std::pair<std::string, const char*>>{
             {ply({}, 2, "0 0 0 255\n1 2 3 255\n"), "a.ply:8: this line has more values"},
             {ply({}, 2, "0 0\n0 1 2 3\n"), "a.ply:8: this line has fewer values"},
             {ply({}, 1, "0 0 0\n1 2 3\n"), "goes on after the 1 vertices"},
             {ply({}, 2, std::string(26, 'A'), "binary_little_endian"), "goes on after the 2 vertices"},
             {ply({}, 999999999, "1"), "the file ends"}})
        EXPECT_THAT(message(bytes, "", "a.ply"), HasSubstr(cause));
}

TEST(PointFiles, ColumnsSettleWhatEachIs) {
    for (const char* text : {"7 3 9 2 1\n", "a,b,c,d,e\n7,3,9,2,1\n", "A title\nx,y,z,x,y\n7,3,9,2,1\n",
                             "7;3;a name;2;1\n", "0,1,2,3,4\n7.0,3.0,9.0,2.0,1.0\n"}) {
        for (const char* columns : {R"(columns = ["mass", "z", "", "Y", "x"])", R"(columns = "m, z, , y, x")"}) {
            const auto particles = read(text, columns).particles;
            ASSERT_EQ(particles.size(), 1) << text;
            EXPECT_EQ(std::pair(particles[0].position, particles[0].mass), std::pair(Vec3(1, 2, 3), 7.0)) << text;
        }
    }
    EXPECT_EQ(read("0,1,2\n3,4,5\n", "columns = 'x,y,z'").particles.size(), 2);
    EXPECT_EQ(read(ply({"float r"}, 1, "1 2 3 0.5"), "columns = 'x,y,z,radius'", "a.ply").particles[0].size, 0.5);
    EXPECT_THAT(message("1,2,3\n", "columns = 'x,y'"), HasSubstr("3 values, but 'columns' names 2"));
    EXPECT_THAT(message("1,2,3\n", "columns = 'x,y,z,mass'"), HasSubstr("3 values, but 'columns' names 4"));
    EXPECT_THAT(message("1,2,3\n", "columns = 'x,y,mas'"), HasSubstr("did you mean 'mass'"));
    EXPECT_THAT(message("1,2,3\n", "columns = 'x,y,r'"), HasSubstr("only part of a colour"));
    EXPECT_THAT(message("1,2,3\n", "columns = 'x,y,x'"), HasSubstr("repeats another name"));
    EXPECT_THAT(message("1,2,3\n", "columns = ['x', 1]"), HasSubstr("'columns' must be a list of texts"));
}

TEST(PointFiles, ReportsOfHorizonsGiveTheirStateVectors) {
    const auto report = [](const std::string& names, const std::string& rows) {
        const std::string rule = std::string(79, '*') + "\n";
        std::string text = rule;
        for (int i = 0; i < 30; ++i)
            text += " Center radii : 1.0, 2.0, 3.0 km\n   X= 9.0E+00  Y= 9.0E+00  Z=-9.0E+00\n";
        return text + rule + names + rule + "$$SOE\n" + rows + "$$EOE\n" + rule +
               "\n  X, Y and Z are in km\n 4800 1 2\n" + rule;
    };
    const std::string date = "2460000.5 = A.D. 2023-Feb-25 00:00:00.0000 TDB \n";
    const std::string stacked = "JDTDB\n   X     Y     Z\n   VX    VY    VZ\n";
    for (const std::string& text :
         {report(
              "  JDTDB,  Calendar Date (TDB),  X,  Y,  Z,  VX,  VY,  VZ,\n",
              "2460000.5, A.D. 2023-Feb-25 00:00:00.0000,  1.0E+00, -2.0E+00, 3.0E+00, 4.0E+00, 5.0E+00, 6.0E+00,\n"),
          report(stacked, date + " X = 1.0E+00 Y =-2.0E+00 Z = 3.0E+00\n VX= 4.0E+00 VY= 5.0E+00 VZ= 6.0E+00\n"),
          report(stacked, date + "   1.0E+00 -2.0E+00  3.0E+00\n   4.0E+00  5.0E+00  6.0E+00\n")}) {
        const auto particles = read(text + text).particles;
        ASSERT_EQ(particles.size(), 2);
        for (const Particle& p : particles)
            EXPECT_EQ(std::pair(p.position, p.velocity), std::pair(Vec3(1, -2, 3), Vec3(4, 5, 6)));
    }
    EXPECT_THAT(message(report("JDTDB, X, Y, Z,\n", "1.5, 1.0, 2.0, 3.0,\n2.5, oops, 2.0, 3.0,\n")),
                HasSubstr("a.csv:67: 'oops'"));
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

class PointsWithAFile : public testing::Test {
protected:
    PointsWithAFile() { load_points(points); }

    Scene scene() const { return scene_of("rk4", 1, {points}); }
    /// Checks that the saved scene is the same.
    Particle particle() const {
        save_scene(scene(), folder.path / "a.toml");
        EXPECT_TRUE(load_scene(folder.path / "a.toml").scene == scene()) << to_toml(scene());
        return Simulation(scene()).particles()[0];
    }

    const TemporaryFolder folder;
    Generator points = PointsGenerator({{"file", folder.write("a.csv", "x,y,vx,mass,radius\n1,2,3,4,5\n").string()}});
};

TEST_F(PointsWithAFile, SaveOnlyTheListsThatWereChanged) {
    EXPECT_THAT(to_toml(scene()), testing::Not(HasSubstr("positions")));
    points.set("velocities", std::vector{Vec3(7, 8, 9)});
    points.set("masses", {});
    EXPECT_EQ(std::pair(particle().velocity, particle().mass), std::pair(Vec3(7, 8, 9), 1.0));
    EXPECT_THAT(to_toml(scene()), testing::Not(HasSubstr("positions")));
    points.set("positions", std::vector{Vec3(5)});
    EXPECT_EQ(particle().position, Vec3(5));
    points.source = nullptr;
    EXPECT_EQ(particle().mass, 1);
    points.set("file", "");
    EXPECT_EQ(particle().position, Vec3(5));
}

TEST_F(PointsWithAFile, FollowTheKeysThatOverruleColumns) {
    points.set("total_mass", 2);
    points.set("size", 6);
    EXPECT_EQ(std::pair(particle().mass, particle().size), std::pair(2.0, 6.0));
    points.set("total_mass", {});
    EXPECT_EQ(particle().mass, 4);
    points.set("sizes", List({1}));
    EXPECT_THAT(refusal([&] { scene().validate(); }), HasSubstr("'size' or 'sizes', not both"));
}

TEST(PointFiles, WhatPandasLeavesOfItsLabelsIsNeverTakenForPointsInSilence) {
    EXPECT_THAT(message("0,3.4,8.2\n2,-5.3,5.8\n3,2.9,0.2\n"), HasSubstr("may be x, or the rows' numbers"));
    EXPECT_THAT(message(",0,1,2\nx,3.4,-13.1,-5.3\ny,8.2,9.1,5.8\nz,3.3,4.4,3.6\n"), HasSubstr("transpose"));
    EXPECT_THAT(read("1,2,3\n3.4,8.2,3.3\n-13.1,9.1,4.4\n").notes, ElementsAre(HasSubstr("if it numbers the columns")));
}

TEST(PointFiles, AccelerationsAndSummariesAreNoPositions) {
    EXPECT_THAT(message("Time (s),Acceleration x (m/s^2),Acceleration y (m/s^2),Acceleration z (m/s^2)\n1,2,3,4\n"),
                HasSubstr("no x and y"));
    EXPECT_THAT(positions(read("Name,x,y\nAda,1,2\nMax,3,4\nTotal:,4,6\nAvg,2,3\nMax,3,4\n")),
                ElementsAre(Vec3(1, 2, 0), Vec3(3, 4, 0)));
    EXPECT_EQ(read("x,y,r,g,b\n1,2,256,128,0\n").generator.list("colors").vector(0), Vec3(1, 0.5, 0));
}

TEST_F(PointsWithAFile, AreRefusedUntilNewColumnsAreLoaded) {
    points.set("velocities", std::vector{Vec3(7, 8, 9)});
    points.set("columns", "y,x,vx,mass,");
    EXPECT_THAT(refusal([&] { scene().validate(); }), HasSubstr("has not been read"));
    load_points(points);
    EXPECT_EQ(std::pair(particle().position, particle().velocity), std::pair(Vec3(2, 1, 0), Vec3(7, 8, 9)));
}

}  // namespace
}  // namespace motes
