#include <set>

#include "graphics/context.hpp"
#include "graphics/driver_faults.hpp"
#include "render/renderer.hpp"
#include "viewer/host.hpp"

/// What a software renderer forgives and a card does not, found in the order of the calls.
namespace motes {
namespace {

using testing::IsEmpty;

struct Call {
    enum Kind { dispatch, draw, indirect_draw, transfer, barrier, fence, wait, read };
    Kind kind;
    std::uintptr_t value = 0;  ///< A barrier's bits, which fence, or a buffer's usage.
};
using Calls = std::vector<Call>;

class Recorder {
public:
    Calls calls;

private:
    template <auto& slot>
    Hook<slot> noting(Call::Kind kind) {
        return Hook<slot>::watching([=, this](auto...) { calls.push_back({kind}); });
    }

    Hook<glad_glDispatchCompute> dispatch_ = noting<glad_glDispatchCompute>(Call::dispatch);
    Hook<glad_glDrawArrays> arrays_ = noting<glad_glDrawArrays>(Call::draw);
    Hook<glad_glDrawElements> elements_ = noting<glad_glDrawElements>(Call::draw);
    Hook<glad_glDrawArraysIndirect> indirect_ = noting<glad_glDrawArraysIndirect>(Call::indirect_draw);
    Hook<glad_glBufferSubData> write_ = noting<glad_glBufferSubData>(Call::transfer);
    Hook<glad_glCopyBufferSubData> copy_ = noting<glad_glCopyBufferSubData>(Call::transfer);
    Hook<glad_glClearBufferData> clear_ = noting<glad_glClearBufferData>(Call::transfer);
    Hook<glad_glMemoryBarrier> barrier_ = Hook<glad_glMemoryBarrier>::watching([this](GLbitfield bits) {
        calls.push_back({Call::barrier, bits});
    });
    Hook<glad_glFenceSync> fence_{[this](GLenum condition, GLbitfield flags) {
        GLsync fence = Hook<glad_glFenceSync>::real(condition, flags);
        calls.push_back({Call::fence, reinterpret_cast<std::uintptr_t>(fence)});
        return fence;
    }};
    Hook<glad_glClientWaitSync> wait_ = Hook<glad_glClientWaitSync>::watching([this](GLsync fence, auto...) {
        calls.push_back({Call::wait, reinterpret_cast<std::uintptr_t>(fence)});
    });
    Hook<glad_glGetBufferSubData> read_ = Hook<glad_glGetBufferSubData>::watching([this](GLenum target, auto...) {
        GLint usage = 0;
        glGetBufferParameteriv(target, GL_BUFFER_USAGE, &usage);
        calls.push_back({Call::read, static_cast<std::uintptr_t>(usage)});
    });
};

/// By section 7.12.2 of the OpenGL 4.3 specification, taking any two commands to share a buffer. Barriers count only
/// with the bits in `kept`.
std::set<std::string> missing_barriers(const Calls& calls, GLbitfield kept = GL_ALL_BARRIER_BITS) {
    constexpr GLbitfield storage = GL_SHADER_STORAGE_BARRIER_BIT;
    std::set<std::string> missing;
    GLbitfield since_write = GL_ALL_BARRIER_BITS;
    GLbitfield since_draw = GL_ALL_BARRIER_BITS;
    const auto need = [&](GLbitfield had, GLbitfield bits, const char* what) {
        if ((had & bits) != bits) missing.insert(what);
    };
    for (const Call& call : calls) {
        if (call.kind == Call::barrier) {
            since_write |= call.value & kept;
            since_draw |= call.value & kept;
        } else if (call.kind == Call::dispatch) {
            need(since_write, storage, "dispatch after dispatch");
            need(since_draw, storage, "dispatch after draw");
            since_write = 0;
        } else if (call.kind == Call::draw || call.kind == Call::indirect_draw) {
            need(since_write, storage | GL_TEXTURE_FETCH_BARRIER_BIT, "draw after dispatch");
            if (call.kind == Call::indirect_draw) need(since_write, GL_COMMAND_BARRIER_BIT, "command after dispatch");
            since_draw = 0;
        } else if (call.kind == Call::transfer) {
            need(since_write, GL_BUFFER_UPDATE_BARRIER_BIT, "transfer after dispatch");
        }
    }
    return missing;
}

std::ptrdiff_t count_of(const Calls& calls, Call::Kind kind) { return std::ranges::count(calls, kind, &Call::kind); }

class CallOrder : public GraphicsTest {
protected:
    CallOrder() {
        target.use(size);
        order.view = scene.view;
        order.steps = 1;
        order.plots = true;
        order.pick = Pick{0, 3};
    }

    /// Splats behind a solid, sorted quads, births, deaths, trails, vectors and colour by speed.
    static Scene busy_scene() {
        const Generator hose =
            HoseGenerator({{"rate", 60'000}, {"lifespan", 0.4}, {"velocity_randomness", 3}, {"size", 0.01}});
        Scene scene = scene_of("rk4", 0.01, {hose, Generator("sphere", {{"count", 10}})}, {GravityForceField()},
                               {Collider("sphere", {{"center", {0, -2, 0}}})});
        scene.set("precision", "float");
        scene.view = View({{"camera", {0, 0, 6}}, {"color_by", "speed"}, {"vectors", 0.1}});
        System sorted = scene_of("euler", 1, {hose}).systems[0];
        sorted.set("blend", "alpha");
        sorted.set("trail", 0.1);
        scene.systems.push_back(sorted);
        return scene;
    }

    void draw() { renderer.draw(report.frame, camera, {target.framebuffer(), {0, 0}, size}); }

    void play(int frames) {
        for (int i = 0; i < frames; ++i) {
            host.perform(order, report);
            ASSERT_EQ(report.error, "");
            draw();
        }
    }

    static constexpr glm::ivec2 size{96, 96};
    const Scene scene = busy_scene();
    Camera camera{scene.view};
    Host host{scene, 1, gpu};
    Renderer renderer{can};
    gl::Target target{GL_RGBA8, false};
    Request order;
    Reply report;
};

TEST_F(CallOrder, NoBarrierIsMissingAndTheCheckWouldSeeOne) {
    const Recorder recorder;
    play(40);
    order.goal = 20;
    play(1);
    order.restart = scene;
    order.wants_hash = true;
    play(1);
    const Calls& calls = recorder.calls;
    EXPECT_THAT(missing_barriers(calls), IsEmpty());

    for (const GLbitfield bit : {GL_SHADER_STORAGE_BARRIER_BIT, GL_TEXTURE_FETCH_BARRIER_BIT, GL_COMMAND_BARRIER_BIT,
                                 GL_BUFFER_UPDATE_BARRIER_BIT}) {
        EXPECT_FALSE(missing_barriers(calls, ~bit).empty()) << bit;
    }
    Calls only_after_dispatches;
    for (std::size_t i = 1; i < calls.size(); ++i) {
        if (calls[i].kind != Call::barrier || calls[i - 1].kind == Call::dispatch)
            only_after_dispatches.push_back(calls[i]);
    }
    EXPECT_THAT(missing_barriers(only_after_dispatches), testing::ElementsAre("dispatch after draw"));
}

TEST_F(CallOrder, InPlayAFrameWaitsOnlyForWhatCameBeforeTheLastDrawing) {
    play(50);
    Recorder recorder;
    int frames_that_stall = 0;
    constexpr int frames = 40;
    for (int frame = 0; frame < frames; ++frame) {
        recorder.calls.clear();
        play(1);
        std::set<std::uintptr_t> own_fences;
        bool stalls = false;
        for (const Call& call : recorder.calls) {
            if (call.kind == Call::fence) own_fences.insert(call.value);
            stalls |= call.kind == Call::wait && own_fences.contains(call.value);
            ASSERT_TRUE(call.kind != Call::read || call.value == GL_STREAM_READ) << "a shader's own buffer was read";
        }
        ASSERT_GT(count_of(recorder.calls, Call::read), 0);
        frames_that_stall += stalls ? 1 : 0;
    }
    // A snapshot is taken at most every 32 steps, and needs its step to be over.
    EXPECT_LE(frames_that_stall, frames / 32 + 1);
    EXPECT_EQ(report.step, 90);
}

TEST_F(CallOrder, LateReadsChangeNoParticleAndAPauseShowsTheVeryStep) {
    play(45);
    // A step late; or more, since the plots skip a frame when they have used up their time.
    EXPECT_LE(report.plots.at(1).series.at(0).points.back().x, 0.44);
    order.steps = 0;
    order.idle = order.wants_hash = true;
    order.pick = Pick{0, 26'000};
    play(1);
    Simulation unwatched(scene, {.keep_previous = true, .backend = gpu});
    unwatched.step(45);
    EXPECT_EQ(report.hash, unwatched.hash());
    EXPECT_EQ(report.particles, unwatched.particle_count());
    EXPECT_EQ(report.picked.value().position, unwatched.particles()[unwatched.particles().find(26'000)].position);
}

TEST_F(CallOrder, DepthIsNeverFetchedWhileItIsAttached) {
    play(10);
    int fetches = 0;
    const auto hook = Hook<glad_glDispatchCompute>::watching([&](auto...) {
        GLint program = 0;
        GLint framebuffer = 0;
        glGetIntegerv(GL_CURRENT_PROGRAM, &program);
        glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
        if (glGetUniformLocation(program, "depth") < 0) return;
        ++fetches;
        EXPECT_NE(framebuffer, renderer.light().framebuffer());
    });
    draw();
    EXPECT_GT(fetches, 0);
}

TEST_F(CallOrder, ParticlesAreSortedOnlyWhenTheyOrTheViewHaveMoved) {
    play(40);
    const auto dispatches = [&] {
        const Recorder recorder;
        draw();
        return count_of(recorder.calls, Call::dispatch);
    };
    EXPECT_EQ(dispatches(), 1) << "the splats alone";
    camera.orbit(0.1, 0);
    // 24,000 entries take 15 merges: 4 of one pass, 4 of two, 4 of three and 3 of four.
    EXPECT_EQ(dispatches(), 1 + 1 + 36);
}

}  // namespace
}  // namespace motes
