#include "io/checkpoint.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <cmath>
#include <cstring>
#include <fstream>
#include <mutex>
#include <utility>

#include "io/scene_archive.hpp"
#include "motes/limits.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

using Checksum = std::uint32_t;
/// Few enough bytes to stay in the cache between the checksum and the copy.
constexpr std::size_t piece_bytes = std::size_t{1} << 18U;

Checksum checksum_after(Checksum before, std::string_view bytes) {
    return static_cast<Checksum>(crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

using Sink = std::function<void(std::string_view)>;

/// With no sink it only counts.
class Writer final : public Archive {
public:
    explicit Writer(Sink sink = {}) : Archive(false), sink_(std::move(sink)) {}

    std::uint64_t written = 0;
    Checksum checksum = 0;

    void transfer(void* data, std::size_t bytes) override {
        written += bytes;
        for (std::size_t done = 0; sink_ && done < bytes; done += piece_bytes) {
            const std::string_view piece(static_cast<char*>(data) + done, std::min(piece_bytes, bytes - done));
            checksum = checksum_after(checksum, piece);
            sink_(piece);
        }
    }
    std::size_t remaining() override { return 0; }

private:
    Sink sink_;
};

enum class Contents { scene_and_state, state_alone };

/// Measures the parts before it writes them, since a sink cannot go back to the header.
void write(const Simulation& simulation, Contents contents, const Sink& sink) {
    CheckpointHeader header{.time = simulation.time(), .steps = simulation.steps()};
    std::ranges::copy(CheckpointHeader::our_magic, header.magic.begin());
    Writer counter;
    if (contents == Contents::scene_and_state) write_scene(counter, simulation.scene());
    header.scene_bytes = std::exchange(counter.written, 0);
    simulation.save(counter);
    header.state_bytes = counter.written;

    Writer writer(sink);
    writer.transfer(&header, sizeof header);
    if (contents == Contents::scene_and_state) write_scene(writer, simulation.scene());
    simulation.save(writer);
    if (writer.written != sizeof header + header.scene_bytes + header.state_bytes)
        throw RunError("the run changed while its checkpoint was written");
    Checksum checksum = writer.checksum;
    writer.transfer(&checksum, sizeof checksum);
}

std::string to_bytes(const Simulation& simulation, Contents contents) {
    std::string bytes;
    write(simulation, contents, [&](std::string_view piece) { bytes += piece; });
    return bytes;
}

/// The bytes of a checkpoint, wherever they are. Copies may read them on several threads.
struct Source {
    std::string name;
    std::uint64_t size;
    std::function<void(std::uint64_t offset, char* to, std::size_t count)> read;
};

Source source_in_memory(std::string_view bytes, std::string name, const std::shared_ptr<const void>& owner = {}) {
    return {std::move(name), bytes.size(),
            [bytes, owner](std::uint64_t offset, char* to, std::size_t count) { bytes.copy(to, count, offset); }};
}

/// The file stays open, so a new one may take its name meanwhile.
Source source_in_file(const fs::path& path) {
    struct File {
        std::ifstream stream;
        std::uint64_t position = 0;  ///< Seeking would empty the stream's buffer.
        std::mutex mutex;
    };
    const auto file = std::make_shared<File>();
    file->stream.open(path, std::ios::binary | std::ios::ate);
    if (!file->stream) throw InputError(fmt::format("{}: {}", path.string(), std::strerror(errno)));
    file->position = static_cast<std::uint64_t>(file->stream.tellg());
    return {path.string(), file->position, [file](std::uint64_t offset, char* to, std::size_t count) {
                const std::lock_guard lock(file->mutex);
                if (offset != file->position) file->stream.seekg(static_cast<std::streamoff>(offset));
                file->position = offset + count;
                if (!file->stream.read(to, static_cast<std::streamsize>(count)))
                    throw InputError("the file could not be read to its end");
            }};
}

/// Reads one part of a source.
class Reader final : public Archive {
public:
    Reader(const Source& source, std::uint64_t start, std::uint64_t length)
        : Archive(true), source_(source), next_(start), end_(start + length) {}

    void transfer(void* data, std::size_t bytes) override {
        require(bytes <= remaining(), "length");
        if (bytes > 0) source_.read(next_, static_cast<char*>(data), bytes);
        next_ += bytes;
    }
    std::size_t remaining() override { return end_ - next_; }

private:
    const Source& source_;
    std::uint64_t next_;
    std::uint64_t end_;
};

/// Returns read(archive), which must take the whole part.
template <class Read>
auto read_part(const Source& source, std::uint64_t start, std::uint64_t length, const Read& read) {
    try {
        Reader reader(source, start, length);
        auto result = read(reader);
        reader.require(reader.remaining() == 0, "length");
        return result;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", source.name, error.what()));
    }
}

bool has_its_checksum(Archive& whole) {
    Checksum found = 0;
    std::string piece;
    while (whole.remaining() > sizeof(Checksum)) {
        piece.resize(std::min(piece_bytes, whole.remaining() - sizeof(Checksum)));
        whole.transfer(piece.data(), piece.size());
        found = checksum_after(found, piece);
    }
    Checksum stored = 0;
    whole.transfer(&stored, sizeof stored);
    return found == stored;
}

/// Nothing else is read, and nothing allocated, until the file is known to be whole.
CheckpointHeader checked_header(const Source& source) {
    const auto refuse = [&](const std::string& cause) { return InputError(source.name + ": " + cause); };
    CheckpointHeader header;
    const std::size_t present = std::min<std::uint64_t>(source.size, sizeof header);
    source.read(0, reinterpret_cast<char*>(&header), present);
    const std::string_view magic(header.magic.data(), std::min(present, header.magic.size()));
    if (magic.empty()) throw refuse("it is empty, and so no checkpoint");
    if (!CheckpointHeader::our_magic.starts_with(magic)) throw refuse("it is not a Motes checkpoint");
    constexpr std::size_t frame = sizeof header + sizeof(Checksum);
    if (source.size < frame) throw refuse(fmt::format("the checkpoint is cut short, at {} bytes", source.size));
    if (header.version > CheckpointHeader::latest_version) {
        throw refuse(fmt::format("the checkpoint is of version {}, from a later Motes; this one reads up to version {}",
                                 header.version, CheckpointHeader::latest_version));
    }
    constexpr std::int64_t most = std::int64_t{1} << 60;  // so that sums cannot overflow
    const bool is_sane = header.version > 0 && std::cmp_less(std::max(header.scene_bytes, header.state_bytes), most) &&
                         std::isfinite(header.time) && header.time >= 0 && header.steps >= 0 && header.steps < most;
    if (!is_sane) throw refuse("the checkpoint is damaged: its header makes no sense");
    if (const std::uint64_t size = frame + header.scene_bytes + header.state_bytes; size != source.size) {
        throw refuse(fmt::format("the checkpoint is {}: it has {} bytes, and should have {}",
                                 source.size < size ? "cut short" : "too long", source.size, size));
    }
    if (!read_part(source, 0, source.size, has_its_checksum))
        throw refuse("the checkpoint is damaged: its checksum does not match");
    return header;
}

Simulation read_run(const Source& source, const CheckpointHeader& header, Scene scene,
                    const SimulationOptions& options) {
    return read_part(source, sizeof header + header.scene_bytes, header.state_bytes, [&](Archive& archive) {
        Simulation simulation(std::move(scene), archive, options);
        archive.require(simulation.time() == header.time && simulation.steps() == header.steps, "time");
        return simulation;
    });
}

/// A sprite is no part of the run, so the run goes on without it.
void drop_missing_sprites(LoadedScene& loaded) {
    for (System& system : loaded.scene.systems) {
        const std::string sprite = system.keys().sprite;
        std::error_code ignored;
        if (sprite.empty() || fs::is_regular_file(sprite, ignored)) continue;
        loaded.notes.push_back(fmt::format("the sprite {} is gone; snowflakes take its place", sprite));
        system.set("sprite", "");
    }
}

LoadedScene open(const Source& source) {
    const CheckpointHeader header = checked_header(source);
    if (header.scene_bytes == 0) throw InputError(source.name + ": it holds the state of a run, but not its scene");
    LoadedScene loaded{read_part(source, sizeof header, header.scene_bytes, read_scene), {}, {}};
    drop_missing_sprites(loaded);
    const auto resume = [source, header, saved = loaded.scene](Scene wanted, const SimulationOptions& options) {
        if (wanted.keys().seed != saved.keys().seed)
            throw InputError(source.name + ": another seed would draw its particles anew; run from the start", "seed");
        // Another view is no edit of the run.
        Scene scene = saved;
        scene.view = wanted.view;
        Simulation simulation = read_run(source, header, std::move(scene), options);
        if (wanted != simulation.scene()) simulation.apply(command::Edit{std::make_shared<Scene>(std::move(wanted))});
        return simulation;
    };
    loaded.run = {header.time, header.steps, resume};
    return loaded;
}

}  // namespace

void write_checkpoint(OutputFile& file, const Simulation& simulation) {
    write(simulation, Contents::scene_and_state, [&](std::string_view piece) { file.write(piece); });
}

void save_checkpoint(const Simulation& simulation, const fs::path& path) {
    if (extension_of(path) != checkpoint_extension)
        throw InputError(fmt::format("{}: a checkpoint is saved as a .motes file", path.string()));
    OutputFile file(path);
    write_checkpoint(file, simulation);
    file.commit();
}

std::string to_checkpoint(const Simulation& simulation) { return to_bytes(simulation, Contents::scene_and_state); }
std::string to_run_state(const Simulation& simulation) { return to_bytes(simulation, Contents::state_alone); }

bool is_checkpoint(const fs::path& path) {
    std::error_code ignored;
    std::string start(CheckpointHeader::our_magic.size(), '\0');
    if (fs::is_regular_file(path, ignored)) std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == CheckpointHeader::our_magic || extension_of(path) == checkpoint_extension;
}

LoadedScene open_checkpoint(const fs::path& path) {
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored)) return open(source_in_file(path));
    // A pipe can be read only once.
    return open_checkpoint(read_file(path, limits::point_file_bytes), path);
}

LoadedScene open_checkpoint(std::string bytes, const fs::path& name) {
    const auto kept = std::make_shared<const std::string>(std::move(bytes));
    return open(source_in_memory(*kept, name.string(), kept));
}

Simulation load_checkpoint(const fs::path& path, const SimulationOptions& options) {
    const LoadedScene loaded = open_checkpoint(path);
    return loaded.start(loaded.scene, options);
}

Simulation parse_checkpoint(std::string_view bytes, const SimulationOptions& options) {
    const LoadedScene loaded = open(source_in_memory(bytes, "the data"));
    return loaded.start(loaded.scene, options);
}

Simulation parse_run_state(std::string_view bytes, Scene scene, const SimulationOptions& options) {
    const Source source = source_in_memory(bytes, "the data");
    return read_run(source, checked_header(source), std::move(scene), options);
}

}  // namespace motes
