#include "support.hpp"
#include "viewer/document.hpp"
#include "viewer/playback.hpp"
#include "viewer/theatre.hpp"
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

TEST(Playback, KeepsItsPaceAtAnyFrameRateAndNeverBursts) {
    for (const int frames : {16, 64, 256}) {
        Playback playback;
        std::int64_t steps = 0;
        for (int frame = 0; frame < frames; ++frame) steps += playback.take(1.0 / frames, 100);
        EXPECT_EQ(steps, 100);
    }
    EXPECT_EQ(Playback().take(3600, 100), 10);
    EXPECT_EQ(Playback().take(3600, 2), 1);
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
    document.save(path, View());
    EXPECT_EQ(document.question_before_saving(path), "");
    EXPECT_FALSE(document.file_has_changed());
}

}  // namespace
}  // namespace motes
