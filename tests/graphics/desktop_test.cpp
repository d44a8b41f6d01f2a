#include "motes/viewer.hpp"
#include "support.hpp"
#include "viewer/document.hpp"
#include "viewer/host.hpp"
#include "viewer/step_clock.hpp"
#include "viewer/theme.hpp"

namespace motes {
namespace {

TEST(HiDpi, TextDoublesOnceWhicheverWayTheDesktopScales) {
    EXPECT_EQ(Scaling::of({800, 600}, {1600, 1200}, 2), (Scaling{2, 1}));
    EXPECT_EQ(Scaling::of({1600, 1200}, {1600, 1200}, 2), (Scaling{1, 2}));
    EXPECT_EQ(Scaling::of({0, 0}, {0, 0}, 1), (Scaling{1, 1}));
}

TEST(HiDpi, AClickInWindowUnitsPicksWhatIsDrawnThere) {
    const Simulation simulation(scene_of("rk4", 1, {point({2, 2, 0}, Vec3(0)), point({0, 0, 0}, Vec3(0))}));
    const Camera camera(View({{"camera", {0, 0, 20}}}));
    EXPECT_EQ(pick_particle(simulation, {camera, {800, 600}, {400, 300}}).value().first.id, 1);
    const glm::dvec4 clip = camera.to_clip({1600, 1200}) * glm::dvec4(2, 2, 0, 1);
    EXPECT_EQ(
        pick_particle(simulation, {camera, {800, 600}, {400 + 400 * clip.x / clip.w, 300 - 300 * clip.y / clip.w}})
            .value()
            .first.id,
        0);
    EXPECT_FALSE(pick_particle(simulation, {camera, {800, 600}, {200, 150}}));
}

TEST(StepClock, KeepsItsPaceAtAnyFrameRateAndNeverBursts) {
    for (const int frames : {16, 64, 256}) {
        StepClock step_clock;
        std::int64_t steps = 0;
        for (int frame = 0; frame < frames; ++frame) steps += step_clock.take(1.0 / frames, 100);
        EXPECT_EQ(steps, 100);
    }
    EXPECT_EQ(StepClock().take(3600, 100), 10);
    EXPECT_EQ(StepClock().take(3600, 2), 1);
}

TEST(Document, UndoesAGestureAsOneAndRefusesABadDraft) {
    Document document(load_scene("fountain"), {});
    for (const double dt : {0.02, 0.03}) {
        document.draft.set("dt", dt);
        document.commit();
    }
    document.undo();
    EXPECT_EQ(document.scene().real("dt"), 0.01);
    EXPECT_FALSE(document.has_unsaved_edits() || document.can_undo());
    document.redo();
    document.draft.systems[0].set("conserve_energy", true);
    EXPECT_THROW(document.commit(), InputError);
    EXPECT_TRUE(document.draft == document.scene() && document.has_unsaved_edits());
    EXPECT_EQ(document.scene().real("dt"), 0.03);
}

TEST(Document, AsksBeforeReplacingCommentsOrAnotherFile) {
    const TemporaryFolder folder;
    const auto path = folder.write("a.toml", "# mine\n[[system]]\n");
    Document document(load_scene(path), {});
    EXPECT_THAT(document.question_before_saving(path), HasSubstr("drop the comments"));
    EXPECT_THAT(document.question_before_saving(folder.write("b.toml", "")), HasSubstr("exists"));
    EXPECT_EQ(document.question_before_saving(folder.path / "c.toml"), "");
    document.save(path);
    EXPECT_EQ(document.question_before_saving(path), "");
    EXPECT_FALSE(document.file_has_changed());
}

void quick_look(Scene& scene) {
    scene.set("dt", 0.5);
    scene.view.set("speed", 3);
    scene.view.set("refresh", {});
    scene.scale_particles(4);
    for (System& system : scene.systems) system.integrator = EulerIntegrator();
}

Scene two_hoses() {
    Scene scene =
        scene_of("rk4", 0.01, {HoseGenerator({{"rate", 10}}), HoseGenerator({{"rate", 20}})}, {GravityForceField()});
    scene.view.set("refresh", 0.2);
    return scene;
}

void change(Document& document, const std::function<void(Scene&)>& edit) {
    edit(document.draft);
    document.commit();
    document.end_gesture();
}

TEST(Document, KeepsEveryKindOfEditAndNoOption) {
    const std::vector<std::function<void(Scene&)>> edits{
        [](Scene& scene) { scene.set("seed", 7); },
        [](Scene& scene) { scene.view.set("bloom", 2); },
        [](Scene& scene) { scene.systems[0].set("name", "mine"); },
        [](Scene& scene) { scene.systems[0].generators[1].set("lifespan", 3); },
        [](Scene& scene) { scene.systems[0].generators.erase(scene.systems[0].generators.begin()); },
        [](Scene& scene) { scene.systems[0].generators.emplace_back("ring"); },
        [](Scene& scene) { scene.systems[0].generators[0].set("rate", 33); },
        [](Scene& scene) { scene.systems[0].forces[0]->region = Shape("sphere"); },
        [](Scene& scene) { scene.systems[0].colliders.emplace_back("plane"); },
        [](Scene& scene) { scene.systems[0].constraints.emplace_back("speed_limit"); },
        [](Scene& scene) { scene.systems[0].integrator = MidpointIntegrator(); },
        [](Scene& scene) { scene.systems.emplace_back(); },
        [](Scene& scene) { scene.systems.erase(scene.systems.begin()); }};
    Scene expected = two_hoses();
    Document document({expected, {}, {}}, quick_look);
    EXPECT_FALSE(document.has_unsaved_edits());
    for (const auto& edit : edits) {
        edit(expected);
        change(document, edit);
        EXPECT_EQ(to_toml(document.own_scene()), to_toml(expected));
    }
    EXPECT_EQ(document.scene().real("dt"), 0.5);
    while (document.can_undo()) document.undo();
    EXPECT_TRUE(document.own_scene() == two_hoses() && !document.has_unsaved_edits());
}

TEST(Document, AnEditOfAnOptionsKeyIsTheUsersEvenAtTheOptionsValue) {
    Document document({two_hoses(), {}, {}}, quick_look);
    change(document, [](Scene& scene) { scene.set("dt", 0.25); });
    change(document, [](Scene& scene) { scene.set("dt", 0.5); });
    change(document, [](Scene& scene) { scene.view.set("speed", 2); });
    EXPECT_EQ(document.own_scene().real("dt"), 0.5);
    EXPECT_TRUE(document.own_scene().view == View({{"speed", 2}}));
}

TEST(Document, OptionsThatAddOrRemovePartsStayOutOfTheFile) {
    Document document({two_hoses(), {}, {}}, [](Scene& scene) {
        scene.systems[0].generators.pop_back();
        scene.systems[0].forces.emplace_back("drag");
    });
    const auto edit = [](Scene& scene) {
        scene.systems[0].generators[0].set("rate", 5);
        scene.systems[0].forces[0]->set("acceleration", {0, -1, 0});
    };
    Scene expected = two_hoses();
    edit(expected);
    change(document, edit);
    EXPECT_EQ(to_toml(document.own_scene()), to_toml(expected));
}

TEST(Document, ACameraAndOptionsThatWereSavedStayInLaterSaves) {
    const TemporaryFolder folder;
    const auto path = folder.path / "a.toml";
    Document document({two_hoses(), {}, {}}, quick_look);
    document.save(path, {Camera(View({{"camera", {0, 0, 8}}})), true});
    EXPECT_FALSE(document.has_unsaved_edits() || document.options());
    change(document, [](Scene& scene) { scene.set("seed", 7); });
    document.save(path);
    const Scene saved = load_scene(path).scene;
    EXPECT_EQ(saved.view.vector("camera"), Vec3(0, 0, 8));
    EXPECT_EQ(saved.systems[0].generators[0].real("rate"), 40);
    EXPECT_EQ(saved.real("seed"), 7);
}

TEST(Fonts, APictureDrawsANameInAnyScriptAtTheFirstTry) {
    const auto picture = [](const std::string& name) {
        Scene scene = scene_of("rk4", 1, {point(Vec3(0), Vec3(0))});
        scene.view.set("color_by", "integrator");
        scene.systems[0].integrator.name = name;
        return render(Simulation(scene), 200, 100).pixels;
    };
    EXPECT_NE(picture("Ș"), picture("ệ"));
    EXPECT_NE(picture("中"), picture("文"));
}

}  // namespace
}  // namespace motes
