#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "gl/context.hpp"
#include "gl/gl.hpp"
#include "platform/pace.hpp"
#include "viewer/theme.hpp"

struct GLFWwindow;

namespace motes {

/// What the user did, in order. Keys, buttons and modifiers have GLFW's codes.
struct Event {
    enum Kind { character, key, press, release, move, scroll, drop, close, redraw };
    Kind kind;
    int code = 0;
    int modifiers = 0;
    glm::dvec2 pointer{0};  ///< In the window's units.
    double amount = 0;      ///< Of a scroll.
    std::string path = {};  ///< Of a drop.
};

/// A window with a current OpenGL context and an ImGui interface.
class Window final : gl::Context {
public:
    /// `device` is as for gl::choose_device(), but with no wish the desktop chooses. Throws RunError.
    Window(int width, int height, const std::string& device = {});
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window() override;

    /// Sleeps until something happens, wake() is called, or the time is up.
    std::vector<Event> wait(double seconds);
    /// What wait() will return.
    const std::vector<Event>& peek();
    /// From any thread.
    static void wake();

    /// False while there is nothing to draw on.
    bool is_visible() const;
    void hide();
    void begin_frame();
    void end_frame();
    /// Whether the last frame had letters that only the next can draw.
    bool lacks_letters() const { return interface_->lacks_letters(); }
    /// A frame takes in one press or release, so that none is lost when frames are far apart.
    bool has_unseen_clicks() const { return !unseen_mouse_.empty(); }
    void set_title(const std::string& title);

    glm::ivec2 framebuffer_size() const;
    const Scaling& scaling() const { return scaling_; }
    const gl::Capabilities& capabilities() const { return capabilities_; }

private:
    struct Mouse {
        glm::dvec2 pointer;
        unsigned buttons;  ///< A bit for each that is down.
    };

    void bind() override;
    void unbind() override;
    void listen();
    static void note(GLFWwindow* window, Event event);
    static void note_key(GLFWwindow* window, int key, int modifiers);
    void note_button(int button, bool is_down);
    void follow_scaling();

    GLFWwindow* window_ = nullptr;
    std::optional<gl::Current> current_;
    gl::Capabilities capabilities_;
    Scaling scaling_;
    std::optional<Interface> interface_;
    std::vector<Event> events_;
    std::vector<int> pressed_keys_;  ///< Since the last frame began.
    std::vector<int> shown_keys_;    ///< Those that the last frame took to be down.
    glm::dvec2 pointer_{0};
    glm::dvec2 shown_pointer_{0};  ///< Where it was when the last frame began.
    unsigned buttons_ = 0;
    std::deque<Mouse> unseen_mouse_;  ///< What it has been since the last frame, for the frames to come.
    std::string title_;
    double frame_seconds_ = 0;  ///< The least time between frames, where the swap does not wait for the display.
    Stopwatch since_frame_;
};

}  // namespace motes
