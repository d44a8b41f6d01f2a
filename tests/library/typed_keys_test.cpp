#include "support.hpp"

namespace motes {
namespace {

/// Whether the class takes these braces.
#define TAKES(Class, ...)                       \
    []<class Part>(Part*) {                     \
        return requires { Part(__VA_ARGS__); }; \
    }(static_cast<Class*>(nullptr))

TEST(TypedKeys, ThatAreMisspeltOrMistypedDoNotCompile) {
    EXPECT_TRUE(TAKES(HoseGenerator, {.rate = 100, .velocity = {0, 8, 0}}));
    EXPECT_FALSE(TAKES(HoseGenerator, {.rat = 100}));
    EXPECT_FALSE(TAKES(HoseGenerator, {.radius = 1}));
    EXPECT_FALSE(TAKES(HoseGenerator, {.rate = "fast"}));
    EXPECT_FALSE(TAKES(HoseGenerator, {.velocity = 8}));
    EXPECT_TRUE(TAKES(HoseGenerator, {.count = 2}));
    EXPECT_FALSE(TAKES(HoseGenerator, {.count = 1.5}));
    EXPECT_TRUE(TAKES(ChainGenerator, {.pinned = {0, 9}}));
    EXPECT_FALSE(TAKES(ChainGenerator, {.pined = {0, 9}}));
    EXPECT_FALSE(TAKES(ChainGenerator, {.pinned = {0.5}}));
    EXPECT_TRUE(TAKES(RadialForceField, {.power = 2}));
    EXPECT_FALSE(TAKES(RadialForceField, {.powr = 2}));
    EXPECT_FALSE(TAKES(GravityForceField, {.gravity = {0, 1, 0}}));
    EXPECT_FALSE(TAKES(SpringsForceField, {.pair = {{0, 1}}}));
    EXPECT_TRUE(TAKES(SphereCollider, {.radius = 2, .friction = 1}));
    EXPECT_FALSE(TAKES(SphereShape, {.radius = 2, .friction = 1}));
    EXPECT_TRUE(TAKES(System, {.substeps = "auto"}));
    EXPECT_FALSE(TAKES(System, {.substeps = 2.5}));
    EXPECT_FALSE(TAKES(Scene, {.title = 1.5}));
}

TEST(TypedKeys, MeanWhatTheirNamesDo) {
    const auto same = [](const Settings& typed, const Settings& named) { return typed == named; };
    const int side = 7;
    EXPECT_TRUE(same(
        DiscGenerator({.normal = {1, 2, 3}, .rotation = {0, 9, 0}, .count = side, .dead_color = {1, 0, 0}}),
        Generator("disc", {{"normal", {1, 2, 3}}, {"rotation", {0, 9, 0}}, {"count", 7}, {"dead_color", {1, 0, 0}}})));
    EXPECT_TRUE(
        same(ClothGenerator({.resolution = {3, side}, .stiffness = {1, 2, 3}, .pinned = {0, 2}}),
             Generator("cloth", {{"resolution", List({3, 7})}, {"stiffness", {1, 2, 3}}, {"pinned", List({0, 2})}})));
    EXPECT_TRUE(same(
        PointsGenerator({.positions = {{1, 2, 3}}, .masses = {4}, .columns = {"x", "y"}}),
        Generator("points", {{"positions", List({1, 2, 3}, 3)}, {"masses", List({4})}, {"columns", Texts{"x", "y"}}})));
    EXPECT_TRUE(same(SpringsForceField({.pairs = {{0, 1}}, .rest_length = 2}),
                     *Force("springs", {{"pairs", List({0, 1}, 2)}, {"rest_length", 2}})));
    EXPECT_TRUE(
        same(FormulaForceField({.acceleration = {"a", "0", "x"}, .parameters = {{"a", 1}}}),
             *Force("formula", {{"acceleration", Texts{"a", "0", "x"}}, {"parameters", NamedNumbers{{"a", 1}}}})));
    EXPECT_TRUE(same(BoxCollider({.max = {2, 3, 4}, .hollow = true, .kill = true}),
                     Collider("box", {{"max", {2, 3, 4}}, {"hollow", true}, {"kill", true}})));
    EXPECT_TRUE(same(WrapConstraint({.axes = {1, 0, 0}}), Constraint("wrap", {{"axes", {1, 0, 0}}})));
    EXPECT_TRUE(same(View({.camera = {0, 0, 20}}), View({{"camera", {0, 0, 20}}})));
    EXPECT_TRUE(same(RadialForceField({.magnitude = 2, .power = -2}), RadialForceField(2, -2)));
    EXPECT_TRUE(same(GravityForceField({.acceleration = {0, -1, 0}}), GravityForceField({0, -1, 0})));
    EXPECT_EQ(Scene({{"title", "text"}}).keys().title, "text");
    EXPECT_EQ(System({{"substeps", 4}}).keys().substeps, Value(4));
}

TEST(TypedKeys, OutOfRangeAreRefusedAndChangeNothing) {
    EXPECT_THAT(refusal([] { HoseGenerator({.count = -1}); }), HasSubstr("'count' must be at least 0, not -1"));
    EXPECT_THAT(refusal([] { View({.look = "fancy"}); }), HasSubstr("unknown look 'fancy'"));
    EXPECT_THAT(refusal([] { HoseGenerator({.rate = 1, .count = 1}).check(); }), HasSubstr("'rate' or 'count'"));
    Scene scene({.title = "kept"});
    EXPECT_THAT(refusal([&] { scene.set_keys({.title = "lost", .dt = 0}); }), HasSubstr("'dt' must be above 0"));
    EXPECT_EQ(scene.keys().title, "kept");
}

TEST(TypedKeys, ShareTheNumbersOfALongList) {
    const PointsKeys keys{.positions = std::vector<Vec3>(1000, Vec3(1))};
    EXPECT_EQ(PointsGenerator(keys).keys().positions.numbers().data(), keys.positions.numbers().data());
}

struct RowKeys {
    static constexpr About about{"row", "A row of particles in each step."};
    Whole count = 2;
    double spacing = 0.5;

    void describe(Table& table) {
        table.add(count, "count", "", "In a row.");
        table.add(spacing, "spacing", "m", "Between them.", positive);
    }
};

/// Each row lies one metre above the last.
struct Row : Generator {
    Row() : Generator(schema_of<RowKeys>()) {}
    NewParticles emit(double /*t*/, double /*h*/) override {
        NewParticles made;
        const auto [count, spacing] = keys<RowKeys>();
        for (std::size_t i = 0; i < count; ++i) made.positions.emplace_back(spacing * static_cast<double>(i), rows, 0);
        ++rows;
        return made;
    }
    int rows = 0;
};

TEST(TypedKeys, ServeAPartOfOnesOwn) {
    Generator row = Row();
    row.set_keys(RowKeys{.count = 3, .spacing = 2});
    EXPECT_EQ(row.emit(0, 1).positions.back(), Vec3(4, 0, 0));
    EXPECT_EQ(row.initial_count(), 0);
    EXPECT_THAT(refusal([&] { row.set("count", -1); }), HasSubstr("at least 0"));
    EXPECT_THAT(refusal([] { HoseGenerator().keys<RowKeys>(); }), HasSubstr("'count' of the hose does not fit"));
}

TEST(Slicing, SparesAGeneratorHoweverItIsAdded) {
    Row row;
    row.rows = 5;
    System system;
    system.generators = {row, HoseGenerator()};
    system.generators[1] = row;
    system.generators.push_back(row);
    system.generators.push_back(Row(row));
    system.generators.emplace_back(row);
    system.generators.insert(system.generators.begin(), row);
    for (const Generator& generator : system.generators) EXPECT_EQ(generator.instance().emit(0, 1).positions[0].y, 5);
}

TEST(Slicing, SparesAGeneratorWithACopyConstructorOfItsOwn) {
    struct Copied : Generator {
        Copied() = default;
        Copied(const Copied& other) : Generator(other), height(other.height) {}
        NewParticles emit(double /*t*/, double /*h*/) override { return {.positions = {{0, *height, 0}}}; }
        std::shared_ptr<double> height = std::make_shared<double>(3);
    };
    EXPECT_EQ(Generator(Copied()).instance().emit(0, 1).positions[0].y, 3);
}

TEST(Slicing, LeavesEachCopyOfAGeneratorItsOwnState) {
    Generator first = Row();
    first.emit(0, 1);
    Generator second = first;
    first.emit(1, 1);
    EXPECT_EQ(first.emit(2, 1).positions[0].y, 2);
    EXPECT_EQ(second.emit(1, 1).positions[0].y, 1);
}

TEST(Slicing, OfAGeneratorThroughItsBaseIsRefused) {
    struct Silent : Row {
        NewParticles emit(double /*t*/, double /*h*/) override { return {}; }
    };
    const Silent silent;
    const auto run = [](const auto& base) { return refusal([&] { after(scene_of("euler", 1, {base}), 1); }); };
    EXPECT_EQ(run(silent), "accepted");
    EXPECT_THAT(run(static_cast<const Row&>(silent)), HasSubstr("not through a reference"));
    EXPECT_THAT(run(static_cast<const Generator&>(silent)), HasSubstr("not through a reference"));
}

struct Push : LocalForceField<Push> {
    Vec3 acceleration(Vec3 /*position*/, Vec3 /*velocity*/, double /*mass*/, double /*time*/) const { return push; }
    Vec3 push{1, 0, 0};
};

struct PreparedPush : Push {
    void prepare() override { push = {0, 0, 7}; }
};

template <class Base>
struct OtherLaw : Base {
    static Vec3 acceleration(Vec3 position, Vec3 /*velocity*/, double /*mass*/, double /*time*/) { return -position; }
};

struct AddedPotential : Push {
    double potential(Vec3 position, double /*mass*/) const { return -glm::dot(push, position); }
};

struct Moon : GravityForceField {
    Moon() : GravityForceField({0, -1.62, 0}) {}
};

Vec3 first_kick(const Force& force) {
    return after(scene_of("euler", 1, {point({1, 2, 3}, {0, 0, 0})}, {force}), 1).particles()[0].velocity;
}

TEST(Slicing, SparesASubclassOfAForce) {
    EXPECT_EQ(first_kick(PreparedPush()), Vec3(0, 0, 7));
    EXPECT_EQ(first_kick(Moon()), Vec3(0, -1.62, 0));
    EXPECT_EQ(first_kick(static_cast<const ForceField&>(Moon())), Vec3(0, -1.62, 0));
    EXPECT_EQ(first_kick(static_cast<const ForceField&>(Push())), Vec3(1, 0, 0));
}

TEST(Slicing, OfAForceIsRefused) {
    EXPECT_FALSE((std::is_constructible_v<Force, OtherLaw<Push>>));
    EXPECT_FALSE((std::is_constructible_v<Force, OtherLaw<GravityForceField>>));
    EXPECT_FALSE((std::is_constructible_v<Force, AddedPotential>));
    EXPECT_THAT(refusal([] { first_kick(static_cast<const Push&>(PreparedPush())); }), HasSubstr("lose its subclass"));
}

}  // namespace
}  // namespace motes
