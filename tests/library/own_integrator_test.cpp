#include <complex>

#include "integrators/dormand_prince.hpp"
#include "integrators/implicit_euler.hpp"
#include "integrators/order.hpp"
#include "integrators/symplectic_euler.hpp"
#include "integrators/taylor.hpp"
#include "integrators/trapezoid.hpp"
#include "integrators/verlet.hpp"
#include "integrators/yoshida.hpp"
#include "support.hpp"

namespace motes {
namespace {

using Method = Integrator::Method;

/// A student's class, with a lambda for its step.
struct Written : Integrator {
    explicit Written(Step written, const std::string& own_name = "") : Integrator(own_name), body(std::move(written)) {}
    State step(State s, double t, double h, const Acceleration& a) const override { return body(s, t, h, a); }

    Step body;
};

#define STEP \
    [](State s, [[maybe_unused]] double t, [[maybe_unused]] double h, [[maybe_unused]] const Acceleration& a) -> State

struct Ralston : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        const State k1 = slope(s, t, a);
        const State k2 = slope(s + 2 * h / 3 * k1, t + 2 * h / 3, a);
        return s + h * (k1 + 3 * k2) / 4;
    }
};

struct VelocityVerlet : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        s.v += h / 2 * a(s, t);
        s.x += h * s.v;
        s.v += h / 2 * a(s, t + h);
        return s;
    }
};

struct ForgottenH : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        return {s.x + h * s.v, s.v + a(s, t)};
    }
};

struct Clamped : Integrator {
    explicit Clamped(double speed) : Integrator("clamped"), limit(speed) {}
    State step(State s, double t, double h, const Acceleration& a) const override {
        s.v += h * a(s, t);
        for (Vec3& v : s.v) v *= std::min(1.0, limit / glm::length(v));
        s.x += h * s.v;
        return s;
    }

    double limit;
};

constexpr Vec3 x0{1, -2, 0.5};
constexpr Vec3 v0{0.3, 0.7, -1.1};

Scene spring(const std::derived_from<Integrator> auto& integrator, double dt = 0.01) {
    Scene scene = scene_of("rk4", dt, {point(x0, v0)}, {formula("-x", "-y", "-z")});
    scene.systems[0].integrator = integrator;
    return scene;
}

/// On that spring, a Runge-Kutta step multiplies x + i v by a polynomial of -i h.
Vec3 position_after(std::complex<double> factor, int steps) {
    const std::complex<double> all = std::pow(factor, steps);
    return all.real() * x0 - all.imag() * v0;
}

Vec3 end_of(const Scene& scene, double time, std::size_t system = 0) {
    return after(scene, time).particles(system)[0].position;
}

Scene reloaded(const Scene& scene) { return parse_toml(to_toml(scene)); }

TEST(BuiltInSteps, AreTheirTableauxAndHaveTheOrdersThatTheyClaim) {
    const auto check = [](const Integrator& written) {
        const Step step = std::bind_front(&Integrator::step, &written);
        EXPECT_EQ(written, Integrator::named(written.name));
        if (written.method != Method::implicit) {
            EXPECT_EQ(mismatch(step, written.tableau), "") << written.name;
        }
        EXPECT_EQ(measure(step).order, written.order) << written.name;
        EXPECT_EQ(measure(step).order_with_velocity, written.order_with_velocity) << written.name;
    };
    std::apply([&](const auto&... each) { (check(each), ...); },
               std::tuple<EulerIntegrator, MidpointIntegrator, RungeKuttaIntegrator, TrapezoidIntegrator,
                          TaylorIntegrator, SymplecticEulerIntegrator, VerletIntegrator, YoshidaIntegrator,
                          DormandPrinceIntegrator, ImplicitEulerIntegrator>());
}

TEST(BuiltInSteps, GiveTheClosedFormOnASpring) {
    const double h = 0.1;
    const std::complex<double> z(0, -h);
    const auto stepped = [&](const char* name) {
        return Integrator::named(name).step({{x0}, {v0}}, 3, h, [](const State& s, double) { return -s.x; }).x[0];
    };
    EXPECT_VECTOR(stepped("rk4"), position_after(1.0 + z + z * z / 2.0 + z * z * z / 6.0 + z * z * z * z / 24.0, 1),
                  1e-14);
    EXPECT_VECTOR(stepped("implicit_euler"), position_after(1.0 / (1.0 - z), 1), 1e-14);
}

TEST(Tracing, GivesAStudentsRungeKuttaOurBitsHoweverItIsGrouped) {
    const Integrator mine = Written(STEP {
        const Vec3Array a1 = a(s, t);
        const State s2{s.x + 0.5 * h * s.v, s.v + a1 * h * 0.5};
        const Vec3Array a2 = a(s2, t + 0.5 * h);
        const State s3{s.x + s2.v * h / 2, s.v + a2 * h / 2};
        const Vec3Array a3 = a(s3, t + h - h / 2);
        const State s4{s.x + h * s3.v, s.v + h * a3};
        s.x += h * 0.1 * (s.v / 0.6 + s2.v / 0.3 + s3.v / 0.3 + s4.v / 0.6);
        s.v += h * (a1 + a(s4, t + h)) / 6 + (h - 2 * h / 3) * (a2 + a3);
        return s;
    });
    EXPECT_EQ(mine.tableau, Tableau::runge_kutta({{0.5}, {0, 0.5}, {0, 0, 1}}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}));
    EXPECT_EQ(end_of(spring(mine), 3), end_of(spring(RungeKuttaIntegrator()), 3));
    EXPECT_EQ(mine.order, 4);
}

TEST(Tracing, FindsTheTableauAndOrderOfTextbookMethods) {
    const Integrator ralston = Ralston();
    EXPECT_EQ(ralston.tableau, Tableau::runge_kutta({{2.0 / 3}}, {0.25, 0.75}));
    EXPECT_EQ(std::pair(ralston.order, ralston.order_with_velocity), std::pair(2, 2));
    EXPECT_VECTOR(end_of(spring(ralston, 0.1), 5), position_after({1 - 0.005, -0.1}, 50), 1e-13);

    const Integrator verlet = VelocityVerlet();
    EXPECT_EQ(verlet.tableau, Tableau::splitting({0, 1, 0}, {0.5, 0.5}));
    EXPECT_EQ(std::pair(verlet.order, verlet.order_with_velocity), std::pair(2, 1));
    const double angle = std::acos(1 - 0.005);
    EXPECT_VECTOR(end_of(spring(verlet, 0.1), 5),
                  x0 * std::cos(50 * angle) + v0 * 0.1 * std::sin(50 * angle) / std::sin(angle), 1e-12);
}

TEST(TypedIntegrator, HasThePublishedOrder) {
    const auto orders = [](const Tableau& tableau) {
        const Integrator typed(IntegratorFields{.tableau = tableau});
        return std::pair(typed.order, typed.order_with_velocity);
    };
    // Kutta's 3/8 rule, Butcher's sixth order (1964), Ruth's third (1983), and two of Omelyan, Mryglod and Folk (2002).
    EXPECT_EQ(orders(Tableau::runge_kutta({{1.0 / 3}, {-1.0 / 3, 1}, {1, -1, 1}}, {0.125, 0.375, 0.375, 0.125})),
              std::pair(4, 4));
    EXPECT_EQ(orders(Tableau::runge_kutta({{1.0 / 3},
                                           {0, 2.0 / 3},
                                           {1.0 / 12, 1.0 / 3, -1.0 / 12},
                                           {-1.0 / 16, 9.0 / 8, -3.0 / 16, -3.0 / 8},
                                           {0, 9.0 / 8, -3.0 / 8, -3.0 / 4, 0.5},
                                           {9.0 / 44, -9.0 / 11, 63.0 / 44, 18.0 / 11, 0, -16.0 / 11}},
                                          {11.0 / 120, 0, 27.0 / 40, 27.0 / 40, -4.0 / 15, -4.0 / 15, 11.0 / 120})),
              std::pair(6, 6));
    EXPECT_EQ(orders(Tableau::splitting({0, 2.0 / 3, -2.0 / 3, 1}, {7.0 / 24, 0.75, -1.0 / 24})), std::pair(3, 1));
    const double edge = 0.1931833275037836;
    EXPECT_EQ(orders(Tableau::splitting({edge, 1 - 2 * edge, edge}, {0.5, 0.5})), std::pair(2, 1));
    const double xi = 0.1786178958448091;
    const double lambda = -0.2123418310626054;
    const double chi = -0.06626458266981849;
    EXPECT_EQ(orders(Tableau::splitting({xi, chi, 1 - 2 * (chi + xi), chi, xi},
                                        {0.5 - lambda, lambda, lambda, 0.5 - lambda})),
              std::pair(4, 1));
}

TEST(Tracing, LeavesAsWrittenWhatIsNoTableau) {
    const std::vector<std::pair<Integrator, const char*>> cases{
        {Clamped(100), "its result"},
        {Clamped(1e-3), "its result"},
        {Clamped(3e8), "its result"},
        {ForgottenH(), "its result"},
        {Written(STEP { return s + h * slope(s + h / 2 * slope(s, t, a), t, a); }),
         "evaluation 2 takes the positions of t + 0.5 h"},
        {Written(STEP { return s + h * slope(s, 0, a); }), "another time"},
        {Written(STEP { return s + h * slope(s + 0.5 * slope(s, t, a), t + h / 2, a); }),
         "the state of its evaluation 2"},
        {Written(STEP {
             return {s.x + h * s.v, 0.999999 * s.v + h * a(s, t)};
         }),
         "its result"},
        {Written(STEP {
             return {h * s.v, s.v + h * a(s, t)};
         }),
         "its result"},
        {Written(STEP {
             s += h * slope(s, t, a);
             for (Vec3& v : s.v) std::swap(v.y, v.z);
             return s;
         }),
         "its result"},
        {Written(STEP {
             s += h * slope(s, t, a);
             s.v[0] = s.v[s.v.size() - 1];
             return s;
         }),
         "its result"},
        {Written(STEP {
             s += h * slope(s, t, a);
             for (Vec3& x : s.x) x.y = std::abs(x.y);
             return s;
         }),
         "its result"},
        {Written(STEP { return t > 100 ? s : s + h * slope(s, t, a); }), "more often"},
        {Written(STEP {
             for (int i = 0; i < 8; ++i) s += h / 8 * slope(s, t + i * h / 8, a);
             return s;
         }),
         "more than 7 times"},
        {Written(STEP {
             return {s.x + h * s.v, s.v};
         }),
         "never evaluates"},
        {Written(STEP {
             return s + h * slope({s.x, Vec3Array(100)}, t, a);
         }),
         "arrays of"}};
    for (const auto& [integrator, cause] : cases) {
        EXPECT_EQ(integrator.method, Method::as_written) << cause;
        EXPECT_THAT(integrator.why_as_written(), HasSubstr(cause));
    }
    EXPECT_EQ(cases[3].first.order, 0);
    EXPECT_EQ(cases[4].first.order, 1);
    EXPECT_EQ(cases[13].first.evaluations(), 8U);
}

TEST(Tracing, DoesNotDisturbAStepThatKeepsState) {
    struct AdamsBashforth : Integrator {
        State step(State s, double t, double h, const Acceleration& a) const override {
            const State now = slope(s, t, a);
            const State before = last.value_or(now);
            last = now;
            return s + h * (1.5 * now - 0.5 * before);
        }
        mutable std::optional<State> last;
    };
    const Integrator stored = AdamsBashforth();
    EXPECT_EQ(stored.method, Method::as_written);
    EXPECT_VECTOR(stored.step({{x0}, {v0}}, 0, 0.5, [](const State& s, double) { return -s.x; }).x[0], x0 + 0.5 * v0,
                  1e-15);
}

TEST(Tracing, KeepsWrongWeights) {
    const Integrator wrong = Written(STEP {
        const State k1 = slope(s, t, a);
        return s + h / 3 * (k1 + slope(s + h * k1, t + h, a));
    });
    ASSERT_EQ(wrong.method, Method::fixed_step);
    EXPECT_EQ(wrong.order, 0);
    const std::complex<double> z(0, -0.1);
    EXPECT_VECTOR(end_of(spring(wrong, 0.1), 2), position_after(1.0 + z / 3.0 * (2.0 + z), 20), 1e-13);

    Scene fall = spring(wrong, 0.5);
    const Vec3 g(1, -9, 2);
    fall.systems[0].forces = {Force("gravity", {{"acceleration", g}})};
    EXPECT_VECTOR(end_of(fall, 0.5), x0 + v0 / 3.0 + g / 12.0, 1e-14);
    EXPECT_EQ(reloaded(fall).systems[0].integrator.tableau, wrong.tableau);
}

TEST(OwnIntegrator, IsNeverSliced) {
    const Tableau ralston = Tableau::runge_kutta({{2.0 / 3}}, {0.25, 0.75});
    std::vector<Integrator> list{Ralston(), Clamped(2)};
    list.push_back(Ralston());
    list.emplace_back(Clamped(2));
    list.resize(100, list[1]);
    EXPECT_EQ(list[0].tableau, ralston);
    EXPECT_EQ(list[2].tableau, ralston);
    const auto pull = [](const State&, double) { return Vec3Array{{0, 50, 0}}; };
    for (const std::size_t i : {1, 3, 99}) EXPECT_EQ(list[i].step({{x0}, {Vec3(0)}}, 0, 1, pull).v[0], Vec3(0, 2, 0));

    const std::vector copies(1, Clamped(2));
    const Integrator& base = copies[0];
    EXPECT_THAT(refusal([&] { list.push_back(base); }), HasSubstr("must run as written"));
    EXPECT_THAT(refusal([&] { list[0] = base; }), HasSubstr("must run as written"));
    EXPECT_EQ(list[0].tableau, ralston);

    struct Halved : RungeKuttaIntegrator {
        State step(State s, double t, double h, const Acceleration& a) const override {
            return RungeKuttaIntegrator::step(s, t, h / 2, a);
        }
    };
    const Integrator halved = Halved();
    EXPECT_EQ(halved.tableau.result.time, 0.5);
    EXPECT_NE(halved.color, RungeKuttaIntegrator().color);
}

TEST(OwnIntegrator, MayBeGivenATableau) {
    const Tableau tableau = Tableau::runge_kutta({{0.5}, {-1, 2}}, {0.1666667, 0.6666667, 0.1666667});
    Integrator by_fields;
    by_fields.tableau = tableau;
    Integrator designated;
    designated = {.name = "kutta", .tableau = tableau};
    struct Kutta : Integrator {
        explicit Kutta(const Tableau& given) { tableau = given; }
    };
    const std::complex<double> z(0, -0.1);
    for (const Integrator& kutta : {by_fields, designated, Integrator(Kutta(tableau)),
                                    Integrator{"k", "", Vec3(0.5), Vec3(0.5), 3, 3, tableau}}) {
        EXPECT_EQ(kutta.order, 3);
        EXPECT_VECTOR(end_of(spring(kutta, 0.1), 1), position_after(1.0 + z + z * z / 2.0 + z * z * z / 6.0, 10), 1e-6);
    }
}

TEST(OwnIntegrator, IsToldApartInARace) {
    const Scene scene = Race{{"rk4", Ralston(), VelocityVerlet(),
                              Written(
                                  STEP { return s + h * slope(s, t, a); }, "rk4")},
                             true}
                            .applied_to(spring(EulerIntegrator()));
    const Texts names{"rk4", "own", "own_2", "rk4_2"};
    const std::array substeps{1U, 2U, 2U, 4U};
    for (std::size_t i = 0; i < names.size(); ++i) {
        const Integrator& runner = scene.systems.at(i).integrator;
        EXPECT_EQ(runner.name, names[i]);
        EXPECT_EQ(scene.systems[i].substeps(scene), substeps.at(i));
        EXPECT_EQ(std::ranges::count(integrators_of(scene), runner.color, &Integrator::color), 1);
    }
    EXPECT_EQ(integrator_named(scene, "own_2").tableau, Integrator(VelocityVerlet()).tableau);
}

TEST(AsWritten, ARaceShowsAForgottenH) {
    Scene fall = spring(EulerIntegrator(), 0.1);
    const Vec3 g(1, -9, 2);
    fall.systems[0].forces = {Force("gravity", {{"acceleration", g}})};
    const Scene race = Race{{"euler", ForgottenH()}}.applied_to(fall);
    EXPECT_VECTOR(end_of(race, 1, 0), x0 + v0 + 0.45 * g, 1e-13);
    EXPECT_VECTOR(end_of(race, 1, 1), x0 + v0 + 4.5 * g, 1e-13);
    EXPECT_THAT(race.systems[1].notes(), testing::Contains(HasSubstr("runs as written")));
}

TEST(AsWritten, IsComparedBesideTableaux) {
    const auto rows = compare(spring(Clamped(100)), {.integrators = {Ralston(), "clamped"}, .until = 2});
    EXPECT_NEAR(rows.at(0).order.value_or(0), 2, 0.1);
    EXPECT_NEAR(rows.at(1).order.value_or(0), 1, 0.1);
    EXPECT_EQ(rows[1].force_evaluations, 200);
    EXPECT_THAT(rows[1].note, HasSubstr("runs as written"));
}

TEST(AsWritten, TakesTheSubstepsThatAClothNeeds) {
    Scene scene = scene_of("symplectic_euler", 0.02, {Generator("cloth")}, {Force("gravity")});
    const std::size_t needed = scene.systems[0].substeps(scene);
    scene.systems[0].integrator = Clamped(100);
    EXPECT_GT(needed, 1U);
    EXPECT_EQ(scene.systems[0].substeps(scene), needed);
}

TEST(SavedIntegrator, ReloadsToTheSameBits) {
    Integrator adaptive = Integrator::named("rk45");
    adaptive.name = "my \"dopri\", #5 中";
    Integrator yoshida = Integrator::named("yoshida4");
    yoshida.name = "Yoshida";
    for (const Integrator& own : {Integrator(Ralston()), Integrator(VelocityVerlet()), adaptive, yoshida}) {
        const Scene scene = reloaded(spring(own));
        const Integrator& read = scene.systems[0].integrator;
        EXPECT_EQ(std::tie(read.name, read.tableau, read.method, read.order),
                  std::tie(own.name, own.tableau, own.method, own.order));
        EXPECT_EQ(end_of(scene, 1), end_of(spring(own), 1));
        EXPECT_EQ(reloaded(scene), scene);
    }
    EXPECT_THAT(to_toml(spring(Ralston())), HasSubstr("a = [[0.6666666666666666]]\nb = [0.25, 0.75]\n"));
    EXPECT_THAT(refusal([] { to_toml(spring(Clamped(5))); }),
                HasSubstr("'clamped' is code, which a scene file cannot hold: it is no tableau"));
}

Scene typed(const std::string& keys) {
    return parse_toml("[[system]]\nintegrator = 'heun'\n[[integrator]]\n" + keys, "a.toml");
}

TEST(TypedIntegrator, IsReadAsTextbooksPrintIt) {
    const Tableau three_eighths = Tableau::runge_kutta({{0.25}, {-0.25, 1}}, {0.25, 0.375, 0.375});
    for (const char* a :
         {"[[0.25], [-0.25, 1]]", "[[], [0.25], [-0.25, 1]]", "[[0, 0, 0], [0.25, 0, 0], [-0.25, 1, 0]]"}) {
        const Scene scene =
            typed(fmt::format("name = 'Heun'\na = {}\nb = [0.25, 0.375, 0.375]\nc = [0, 0.25, 0.75]", a));
        EXPECT_EQ(scene.systems[0].integrator.tableau, three_eighths) << "the scene's own comes before an alias";
    }
    EXPECT_EQ(typed("name = 'heun'\nb = [1]").integrators[0].tableau, EulerIntegrator().tableau);
    const Integrator split =
        typed("name = 'v'\ndrifts = [0, 1, 0]\nkicks = [0.5, 0.5]\ncolor = [1, 0, 0]").integrators[0];
    EXPECT_EQ(std::pair(split.order, split.color), std::pair(2, Vec3(1, 0, 0)));
}

TEST(TypedIntegrator, IsRefusedWithItsLine) {
    for (const auto& [keys, message] : std::vector<std::pair<std::string, std::string>>{
             {"b = [1]", "3: this integrator needs a 'name'"},
             {"name = 'rk4'\nb = [1]", "4: there is already an integrator named 'rk4'"},
             {"name = 'm'\nb = [1]\n[[integrator]]\nname = 'm'\nb = [1]", "7: there is already"},
             {"name = 'm'\na = [[1]]", "3: this integrator needs the key 'b'"},
             {"name = 'm'\na = [[1]]\nb = [0.5, 0.6]", "6: the weights must sum to 1"},
             {"name = 'm'\na = [[1]]\nb = [0.5, 0.25, 0.25]", "6: A gives 2 stages"},
             {"name = 'm'\na = [[1]]\nb = [1]", "5: row 1 of 'a' is not 0 from the diagonal on"},
             {"name = 'm'\na = [[0, 0], [0.5, 0.5]]\nb = [0.5, 0.5]", "5: row 2 of 'a' is not 0"},
             {"name = 'm'\na = [1]\nb = [0.5, 0.5]", "5: 'a' must be rows"},
             {"name = 'm'\nb = [nan]", "5: 'b' must be a list of finite numbers"},
             {"name = 'm'\na = [[1]]\nb = [0.5, 0.5]\nc = [0, 0.5]", "7: 'c' gives stage 2 the time 0.5"},
             {"name = 'm'\ndrifts = [0, 1]\nkicks = [1]\nb = [1]", "7: 'b' does not go with 'kicks'"},
             {"name = 'm'\nb = [1, 1]\nb_position = [1, 1]\nc = [0]", "3: what follows 1 stages"},
             {"name = 'm'\na = [[1], [1], [1], [1], [1], [1], [1]]\nb = [1, 0, 0, 0, 0, 0, 0, 0]",
              "3: an integrator needs 1 to 7 stages"},
             {"name = 'm'\nkick = [1]", "5: unknown integrator key 'kick'"}}) {
        EXPECT_THAT(refusal([&text = keys] { typed(text); }), HasSubstr("a.toml:" + message));
    }
}

}  // namespace
}  // namespace motes
