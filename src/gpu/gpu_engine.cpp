#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "core/life.hpp"
#include "core/storage.hpp"
#include "gpu/gpu_backend.hpp"
#include "gpu/shader_source.hpp"
#include "motes/limits.hpp"

namespace motes {
namespace {

constexpr const char* too_long_for_a_shader =
    "its contacts take longer than the GPU allows one step; shorten the step, or use the CPU back end";

glm::uvec2 split_id(std::uint64_t id) { return {id & 0xffffffffU, id >> 32U}; }

/// Slots are reused in no fixed order, but a particle's values depend only on its id, so every result repeats.
class GpuEngine final : public Engine {
public:
    using Clock = Simulation::Clock;

    GpuEngine(std::shared_ptr<GpuBackend> backend, int threads) : Engine(threads), backend_(std::move(backend)) {}
    GpuEngine(const GpuEngine& other)
        : Engine(other),
          backend_(other.backend_),
          layout_(other.layout_),
          step_source_(other.step_source_),
          birth_sources_(other.birth_sources_),
          mortal_(other.mortal_),
          energy_is_stale_(other.energy_is_stale_) {
        for (const auto& block : other.blocks_) {
            Block& copy = add_block(block->capacity);
            copy.buffer.copy_from(block->buffer);
            copy.used = block->used;
            copy.free = block->free;
        }
    }

    std::unique_ptr<Engine> clone() const override { return std::make_unique<GpuEngine>(*this); }
    bool on_gpu() const override { return true; }
    const std::vector<std::shared_ptr<Block>>& blocks() const { return blocks_; }
    std::size_t slots() const override {
        return total([](const Block& block) { return block.used; });
    }
    std::size_t count() override {
        return total([](const Block& block) { return block.used - block.free; });
    }
    std::size_t bytes() override {
        return total([](const Block& block) { return block.buffer.bytes(); });
    }

    void advance(const Clock& start, std::int64_t steps) override {
        for (Clock clock = start; steps > 0 && !failure_;) {
            // Slots that die in a launch are free only after it, so its births are kept to a small share of the whole.
            const auto before = static_cast<double>(count());
            const double affordable =
                std::max(4096.0, before / 32) / emitter_.births_per_step(*plan_, clock.time(), clock.dt);
            const auto most = static_cast<double>(std::min<std::int64_t>(steps, max_launch_steps));
            const auto batch = static_cast<std::int64_t>(
                std::max(std::min({affordable, most, 1024.0 / static_cast<double>(plan_->substeps)}), 1.0));
            emitter_.schedule(*plan_, clock, batch, births_);
            guard_memory(clock.time(1), [&] {
                give_birth();
                const double steps_of_all = static_cast<double>(batch) * static_cast<double>(count());
                launch(clock, batch);
                particle_steps_ += steps_of_all - steps_before_birth(clock) - steps_after_death();
            });
            clock.ticks += batch;
            steps -= batch;
        }
    }

    ParticleView select(const Selection& selection) override {
        const bool everything = selection.stride == 1 && !selection.only;
        if (everything && host_is_current_) return {host_, time_};
        Particles<float> loose;
        loose.optional = layout_.optional;
        resize(loose, 0, everything ? static_cast<double>(slots()) / 1.25 : 0);
        if (everything) {
            for (const auto& block : blocks_) block->download(loose);
        } else {
            download_selected(selection, loose);
        }
        std::vector<std::pair<std::uint64_t, std::uint32_t>> living;
        for (std::uint32_t i = 0; i < loose.count; ++i) {
            if (loose.lifespan[i] >= 0) living.emplace_back(loose.id[i], i);
        }
        if (!std::ranges::is_sorted(living)) std::ranges::sort(living);
        gather(host_, loose, living.size(), [&](std::size_t i) { return living[i].second; });
        host_is_current_ = everything;
        return {host_, time_};
    }

private:
    static constexpr std::size_t max_launch_steps = 64;
    static constexpr std::uint32_t nobody = 0xffffffffU;
    // Places in the counters of step.comp.
    static constexpr std::size_t dead_ticks = max_launch_steps;
    static constexpr std::size_t any_unfinished = dead_ticks + 2;
    static constexpr std::size_t free_counts = any_unfinished + 1;
    static constexpr int ticks_in_a_step = 4096;

    /// The steps of the launch from `clock` that its newborn missed.
    double steps_before_birth(const Clock& clock) const {
        double steps = 0;
        for (const Brood& brood : births_.broods) {
            const double mean_birth = (brood.birth(0) + brood.birth(brood.count - 1)) / 2;
            steps += static_cast<double>(brood.count) * (mean_birth - clock.time()) / clock.dt;
        }
        return steps;
    }

    /// The steps of the last launch that its dead missed.
    double steps_after_death() const {
        return (counters_[dead_ticks] + 0x1p32 * counters_[dead_ticks + 1]) / ticks_in_a_step;
    }

    template <class Measure>
    std::size_t total(const Measure& measure) const {
        std::size_t sum = 0;
        for (const auto& block : blocks_) sum += measure(*block);
        return sum;
    }

    Block& add_block(std::size_t capacity) {
        auto block = std::make_shared<Block>();
        block->reset(layout_, capacity);
        return *blocks_.emplace_back(std::move(block));
    }

    /// Allocates before anything is written, so that running out of memory changes nothing.
    void make_room(std::size_t births, bool reuse_slots) {
        const std::size_t capacity = total([](const Block& block) { return block.capacity; });
        const std::size_t taken = reuse_slots ? count() : slots();
        if (taken + births <= capacity) return;
        // The memory of a software renderer is the machine's, which would be granted and then not be there.
        require_memory(taken + births - capacity, backend_->capabilities.is_software ? 4 * layout_.columns() : 0);
        const auto expected = static_cast<std::size_t>(1.03 * Emitter::steady_population(plan_->system(), 0));
        const std::size_t blocks_before = blocks_.size();
        try {
            for (std::size_t room = capacity; room < taken + births;) {
                const std::size_t wanted =
                    std::max({taken + births, expected, room + 1024, room + room / (expected > room / 2 ? 64 : 4)});
                room += add_block(std::min(wanted - room, layout_.max_capacity(backend_->capabilities))).capacity;
            }
        } catch (const RunError& error) {
            blocks_.resize(blocks_before);
            throw RunError(fmt::format("there is no room for {} particles: {}", taken + births, error.what()));
        }
    }

    void upload(const ParticleView& view) {
        make_room(view.size(), false);
        HostBlock host;
        for (std::size_t done = 0; const auto& block : blocks_) {
            host.pack(view, done, std::min(view.size() - done, block->capacity - block->used), ~0U, threads_);
            block->append(host);
            done += host.count;
        }
        host_is_current_ = false;
    }

    void load(const ParticleView& view) override {
        Particles<float> copy;
        view.visit([&](const auto& from) { gather(copy, from, from.count, std::identity{}); });
        use_optional_columns(copy, plan_->optional);
        blocks_.clear();
        layout_ = {plan_->optional};
        upload({copy, time_});
        mortal_ = true;
    }

    void rearrange(const std::vector<int>& new_indices, const Plan* /*before*/) override {
        const auto unchanged = [&, index = 0](int new_index) mutable { return new_index == index++; };
        const bool renumbered = !std::ranges::all_of(new_indices, unchanged);
        if (std::ranges::count(new_indices, Emitter::removed) == std::ssize(new_indices)) blocks_.clear();
        if (blocks_.empty()) layout_ = {plan_->optional};
        if (layout_.optional != plan_->optional) load(particles());
        step_source_ = step_source(*plan_);
        birth_sources_.clear();
        for (const Generator& generator : plan_->system().generators) {
            birth_sources_.push_back(generator.is_body() ? ShaderSource{} : birth_source(generator, layout_.optional));
        }
        if (renumbered && !blocks_.empty()) renumber(new_indices);
        mortal_ |= plan_->mortal;
        energy_is_stale_ = true;
        give_birth();
        if (mortal_ && (renumbered || births_.count > 0)) launch({time_, 1}, 0);
    }

    void renumber(const std::vector<int>& new_indices) {
        const gl::Program& program = backend_->programs.use("renumber.comp", layout_.defines());
        program.set("new_indices", std::span(new_indices));
        for (const auto& block : blocks_) {
            block->bind(program);
            program.run(block->used);
        }
        mortal_ = true;
    }

    const gl::Program& use(const std::string& file, const ShaderSource& source, const std::string& defines = {}) {
        numbers_.reserve(max_shader_numbers * sizeof(float));
        numbers_.write(std::span(source.numbers));
        numbers_.bind_uniforms(0);
        return backend_->programs.use(file, defines + source.preamble);
    }

    void give_birth() {
        if (births_.count == 0) return;
        if (births_.count > limits::particles) require_memory(births_.count, 0);
        make_room(births_.count, true);
        host_is_current_ = false;
        const std::span<const std::uint32_t> order = births_.order();
        std::vector<std::uint32_t> ranks(order.size());
        for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
        for (std::size_t done = 0; const Brood& brood : births_.broods) {
            const Generator& generator = plan_->system().generators[brood.generator];
            if (generator.is_body()) {
                upload_body(generator, brood, births_.first_id + done);
            } else {
                deliver(brood, births_.first_id + (ranks.empty() ? done : 0),
                        std::span(ranks).subspan(ranks.empty() ? 0 : done));
            }
            done += brood.count;
        }
    }

    void upload_body(const Generator& body, const Brood& brood, std::uint64_t first_id) {
        Particles<float> particles;
        particles.optional = layout_.optional;
        resize(particles, brood.count);
        place_body(particles, 0, body, brood, threads_);
        std::iota(particles.id.begin(), particles.id.end(), first_id);
        start_optional_columns(particles, particles.optional, 0);
        upload({particles, time_});
    }

    /// Ids count on from `first_id`, or by `ranks` where the births of several generators interleave.
    void deliver(const Brood& brood, std::uint64_t first_id, std::span<const std::uint32_t> ranks) {
        const gl::Program& program =
            use("birth.comp", birth_sources_[brood.generator], ranks.empty() ? "" : "#define RANKED\n");
        program.set("stream", brood.stream);
        program.set("generator", brood.generator);
        program.set("course_dt", brood.course_dt);
        std::size_t done = 0;
        for (const auto& block : blocks_) {
            const std::size_t reused = std::min(brood.count - done, block->free);
            const std::size_t count = reused + std::min(brood.count - done - reused, block->capacity - block->used);
            if (count == 0) continue;
            if (!ranks.empty()) {
                side_.assign(ranks.subspan(done, count));
                side_.bind_storage(1);
            }
            block->bind(program);
            program.set("first_serial", static_cast<unsigned>(brood.first_serial + done));
            program.set("first_id", split_id(first_id + (ranks.empty() ? done : 0)));
            program.set("schedule",
                        glm::dvec3(brood.origin, brood.first_offset + static_cast<double>(done), 1 / brood.rate));
            program.set("free_count", static_cast<unsigned>(block->free));
            program.set("first_fresh", static_cast<unsigned>(block->used));
            program.run(count);
            block->free -= reused;
            block->used += count - reused;
            done += count;
        }
    }

    /// Takes some of a launch's steps. Returns whether every particle finished them.
    bool dispatch(const gl::Program& program, std::int64_t first_step, std::int64_t end_step, bool only_unfinished) {
        counters_[any_unfinished] = 0;
        side_.assign(counters_);
        side_.bind_storage(1);
        program.set("first_step", static_cast<int>(first_step));
        program.set("end_step", static_cast<int>(end_step));
        program.set("only_unfinished", static_cast<int>(only_unfinished));
        program.set("energy_is_stale", static_cast<int>(energy_is_stale_ && first_step == 0));
        for (std::size_t i = 0; i < blocks_.size(); ++i) {
            blocks_[i]->bind(program);
            program.set("block_index", static_cast<int>(i));
            program.run(blocks_[i]->used);
        }
        side_.read(std::span(counters_));
        gl::check_errors();
        return counters_[any_unfinished] == 0;
    }

    /// Takes the steps and frees the slots of the dead. Only a few counters come back.
    void launch(const Clock& clock, std::int64_t steps) {
        counters_.assign(max_launch_steps, nobody);
        counters_.resize(free_counts, 0);
        for (const auto& block : blocks_) counters_.push_back(static_cast<std::uint32_t>(block->free));
        const bool young = emitter_.births_per_step(*plan_, clock.time(), clock.dt) > 0;
        const gl::Program& program =
            use("step.comp", step_source_,
                fmt::format("#define MORTAL {:d}\n#define YOUNG {:d}\n#define TICKS_IN_A_STEP {}.0\n", mortal_, young,
                            ticks_in_a_step));
        std::array<glm::vec2, max_launch_steps + 1> times{};
        for (std::int64_t step = 0; step <= steps; ++step) times.at(step) = split_time(clock.time(step));
        program.set("times", std::span<const glm::vec2>(times));
        program.set("step_length", clock.dt / static_cast<double>(plan_->substeps));
        program.set("substeps", static_cast<int>(plan_->substeps));
        program.set("steps", static_cast<int>(steps));
        program.set("first_salt", slices_);
        program.set("held", static_cast<unsigned>(plan_->held.value_or(nobody)));
        program.set("two", 2);
        bool out_of_passes = false;
        if (!dispatch(program, 0, steps, false)) {
            for (std::int64_t step = 0; step < steps; ++step) out_of_passes |= !dispatch(program, step, step + 1, true);
        }

        for (std::size_t i = 0; i < blocks_.size(); ++i) blocks_[i]->free = counters_[free_counts + i];
        for (std::int64_t step = steps; step-- > 0;) {
            if (counters_[step] == nobody) continue;
            const std::uint64_t next_id = births_.first_id + births_.count;
            const std::uint64_t id = next_id - static_cast<std::uint32_t>(next_id - counters_[step]);
            failure_ = {plan_->index, clock.time(step + 1), id, out_of_passes ? too_long_for_a_shader : not_finite};
        }
        time_ = clock.time(steps);
        slices_ += static_cast<std::uint32_t>(steps * plan_->substeps);
        energy_is_stale_ = host_is_current_ = false;
    }

    void download_selected(const Selection& selection, Particles<float>& particles) {
        const gl::Program& program = backend_->programs.use("select.comp", layout_.defines());
        program.set("stride_bits", static_cast<unsigned>(std::countr_zero(selection.stride)));
        program.set("only", split_id(selection.only.value_or(~std::uint64_t{0})));
        const std::size_t room = selection.only ? 1 : 2 * count() / selection.stride + 1024;
        selected_.reset(layout_, std::min(room, layout_.max_capacity(backend_->capabilities)));
        selected_.buffer.bind_storage(2);
        program.set("selected_capacity", static_cast<unsigned>(selected_.capacity));
        counters_.assign(1, 0);
        side_.assign(counters_);
        side_.bind_storage(1);
        for (const auto& block : blocks_) {
            block->bind(program);
            program.run(block->used);
        }
        side_.read(std::span(counters_));
        selected_.used = std::min<std::size_t>(counters_[0], selected_.capacity);
        selected_.download(particles);
    }

    std::shared_ptr<GpuBackend> backend_;
    BlockLayout layout_;
    std::vector<std::shared_ptr<Block>> blocks_;
    ShaderSource step_source_;
    std::vector<ShaderSource> birth_sources_;
    bool mortal_ = false;
    bool energy_is_stale_ = true;

    gl::Buffer numbers_;
    gl::Buffer side_;  ///< Counters or ranks.
    std::vector<std::uint32_t> counters_;
    Block selected_;
    Particles<float> host_;
    bool host_is_current_ = false;
};

}  // namespace

std::unique_ptr<Engine> make_gpu_engine(std::shared_ptr<GpuBackend> backend, int threads) {
    return std::make_unique<GpuEngine>(std::move(backend), threads);
}

const std::vector<std::shared_ptr<Block>>& blocks_of(const Engine& engine) {
    return dynamic_cast<const GpuEngine&>(engine).blocks();
}

}  // namespace motes
