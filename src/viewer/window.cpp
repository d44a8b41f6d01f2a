#include "viewer/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <thread>

#include "gl/devices.hpp"
#include "motes/error.hpp"

namespace motes {
namespace {

[[noreturn]] void give_up() {
    const char* cause = nullptr;
    glfwGetError(&cause);
    const std::string message = fmt::format(
        "cannot open a window ({}). With no display, use `motes render SCENE --out picture.png` or `motes run SCENE "
        "--out particles.csv`",
        cause != nullptr ? cause : "no display");
    glfwTerminate();
    throw RunError(message);
}

/// A robust context reports a reset of the driver, instead of drawing nothing or nonsense after it.
GLFWwindow* create_window(int width, int height) {
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    for (const int major : {4, 3}) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
        for (const int robustness : {GLFW_LOSE_CONTEXT_ON_RESET, GLFW_NO_ROBUSTNESS}) {
            glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, robustness);
            if (GLFWwindow* window = glfwCreateWindow(width, height, "Motes", nullptr, nullptr)) return window;
        }
    }
    give_up();
}

bool is_on_wayland() {
#ifdef GLFW_PLATFORM_WAYLAND
    return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
    return std::string_view(glfwGetVersionString()).find("Wayland") != std::string_view::npos;
#endif
}

double refresh_seconds() {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    int fastest = 60;
    for (int i = 0; i < count; ++i) fastest = std::max(fastest, glfwGetVideoMode(monitors[i])->refreshRate);
    return 1.0 / fastest;
}

/// The Latin letter that the layout puts on a key, or 0.
char letter_on(int key) {
    const char* name = key != GLFW_KEY_UNKNOWN && glfwGetKeyScancode(key) >= 0 ? glfwGetKeyName(key, 0) : nullptr;
    return name != nullptr && *name >= 'a' && *name <= 'z' ? *name : '\0';
}

bool layout_has(char letter) {
    for (int key = GLFW_KEY_APOSTROPHE; key <= GLFW_KEY_GRAVE_ACCENT; ++key) {
        if (letter_on(key) == letter) return true;
    }
    return false;
}

}  // namespace

Window::Window(int width, int height, const std::string& device) {
    const bool is_chosen = !gl::device_wish(device).empty();
    const gl::Device wanted = is_chosen ? gl::choose_device(device) : gl::Device{};
    if (is_chosen) gl::offload_windows_to(wanted);
    if (glfwInit() == GLFW_FALSE) give_up();
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "motes");
    window_ = create_window(width, height);
    current_.emplace(static_cast<gl::Context*>(this));
    // On Wayland a swap that waits for the display never ends while the window is hidden. Nothing tears there anyway.
    glfwSwapInterval(is_on_wayland() ? 0 : 1);
    if (is_on_wayland()) frame_seconds_ = refresh_seconds();
    capabilities_ = gl::load(glfwGetProcAddress);
    if (is_chosen && capabilities_.renderer != wanted.capabilities.renderer) {
        current_.reset();
        glfwTerminate();
        throw RunError(fmt::format("this desktop draws windows with {}, and will not with {}", capabilities_.renderer,
                                   wanted.capabilities.renderer));
    }
    listen();
    follow_scaling();
}

Window::~Window() {
    ImGui_ImplGlfw_Shutdown();
    interface_.reset();
    current_.reset();
    glfwTerminate();
}

void Window::bind() { glfwMakeContextCurrent(window_); }
void Window::unbind() { glfwMakeContextCurrent(nullptr); }

void Window::note(GLFWwindow* window, Event event) {
    Window& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
    if (event.kind == Event::move) self.pointer_ = event.pointer;
    event.pointer = self.pointer_;
    self.events_.push_back(std::move(event));
}

/// Shortcuts follow the letter on the key. A letter that the layout lacks, as Russian does all, is where a US keyboard
/// has it.
void Window::note_key(GLFWwindow* window, int key, int modifiers) {
    if (const char letter = letter_on(key)) return note(window, {Event::key, GLFW_KEY_A + letter - 'a', modifiers});
    if (key < GLFW_KEY_A || key > GLFW_KEY_Z) return note(window, {Event::key, key, modifiers});
    const auto us_letter = static_cast<char>('a' + key - GLFW_KEY_A);
    if (layout_has(us_letter)) return note(window, {Event::redraw});
    note(window, {Event::key, key, modifiers});
    if ((modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER)) == 0)
        note(window, {Event::character, us_letter});
}

/// The pointer arrives a frame ahead of the button, so that a slider takes the value at which it is let go.
void Window::note_button(int button, bool is_down) {
    const glm::dvec2 before = has_unseen_clicks() ? unseen_mouse_.back().pointer : shown_pointer_;
    if (pointer_ != before) unseen_mouse_.push_back({pointer_, buttons_});
    buttons_ = is_down ? buttons_ | 1U << button : buttons_ & ~(1U << button);
    unseen_mouse_.push_back({pointer_, buttons_});
}

/// ImGui's back end installs its own callbacks later, and passes each event on to these.
void Window::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwGetCursorPos(window_, &pointer_.x, &pointer_.y);
    glfwSetCharCallback(window_, [](GLFWwindow* w, unsigned code) {
        note(w, {Event::character, static_cast<int>(code)});
    });
    glfwSetKeyCallback(window_, [](GLFWwindow* w, int key, int /*scancode*/, int action, int modifiers) {
        if (action == GLFW_PRESS && key != GLFW_KEY_UNKNOWN)
            static_cast<Window*>(glfwGetWindowUserPointer(w))->pressed_keys_.push_back(key);
        action == GLFW_RELEASE ? note(w, {Event::redraw}) : note_key(w, key, modifiers);
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* w, int button, int action, int modifiers) {
        static_cast<Window*>(glfwGetWindowUserPointer(w))->note_button(button, action == GLFW_PRESS);
        note(w, {action == GLFW_PRESS ? Event::press : Event::release, button, modifiers});
    });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* w, double x, double y) {
        note(w, {.kind = Event::move, .pointer = {x, y}});
    });
    glfwSetScrollCallback(window_,
                          [](GLFWwindow* w, double /*x*/, double y) { note(w, {.kind = Event::scroll, .amount = y}); });
    glfwSetDropCallback(window_, [](GLFWwindow* w, int count, const char** paths) {
        if (count > 0) note(w, {.kind = Event::drop, .path = paths[0]});
    });
    glfwSetWindowCloseCallback(window_, [](GLFWwindow* w) { note(w, {Event::close}); });
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* w) { note(w, {Event::redraw}); });
    glfwSetFramebufferSizeCallback(window_,
                                   [](GLFWwindow* w, int /*width*/, int /*height*/) { note(w, {Event::redraw}); });
}

void Window::follow_scaling() {
    glm::ivec2 size;
    float content_scale = 1;
    glfwGetWindowSize(window_, &size.x, &size.y);
    glfwGetWindowContentScale(window_, &content_scale, nullptr);
    const Scaling scaling = Scaling::of(size, framebuffer_size(), content_scale);
    // Fractional scaling wobbles with the rounding of the window's size.
    if (interface_ && std::abs(scaling.total() / scaling_.total() - 1) < 0.05) return;
    if (interface_) ImGui_ImplGlfw_Shutdown();
    interface_.emplace(scaling_ = scaling);
    ImGui_ImplGlfw_InitForOpenGL(window_, true);
}

std::vector<Event> Window::wait(double seconds) {
    seconds > 0 && events_.empty() ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
    return std::exchange(events_, {});
}

const std::vector<Event>& Window::peek() {
    glfwPollEvents();
    return events_;
}

void Window::wake() { glfwPostEmptyEvent(); }

glm::ivec2 Window::framebuffer_size() const {
    glm::ivec2 size;
    glfwGetFramebufferSize(window_, &size.x, &size.y);
    return size;
}

bool Window::is_visible() const {
    const glm::ivec2 size = framebuffer_size();
    return size.x > 0 && size.y > 0 && glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == 0;
}

void Window::hide() { glfwHideWindow(window_); }

void Window::begin_frame() {
    follow_scaling();
    interface_->use();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    // Older back ends see the pointer only in a focused window, so the first click on an unfocused one would be lost.
    if (glfwGetWindowAttrib(window_, GLFW_HOVERED) != 0)
        ImGui::GetIO().MousePos = {static_cast<float>(pointer_.x), static_cast<float>(pointer_.y)};
#if IMGUI_VERSION_NUM < 18700
    // These have no queue of events either, and would miss a key or a click that went down and up within one frame.
    auto& keys_down = ImGui::GetIO().KeysDown;
    for (const int key : std::exchange(shown_keys_, pressed_keys_))
        keys_down[key] = glfwGetKey(window_, key) == GLFW_PRESS;
    for (const int key : pressed_keys_) keys_down[key] = true;
    if (has_unseen_clicks()) {
        const auto [pointer, buttons] = unseen_mouse_.front();
        ImGui::GetIO().MousePos = {static_cast<float>(pointer.x), static_cast<float>(pointer.y)};
        for (int i = 0; i < ImGuiMouseButton_COUNT; ++i) ImGui::GetIO().MouseDown[i] = (buttons >> i & 1U) != 0;
    }
#endif
    if (has_unseen_clicks()) unseen_mouse_.pop_front();
    shown_pointer_ = pointer_;
    pressed_keys_.clear();
    ImGui::NewFrame();
}

void Window::end_frame() {
    ImGui::Render();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    gl::check_errors();
    std::this_thread::sleep_for(std::chrono::duration<double>(frame_seconds_ - since_frame_.seconds()));
    since_frame_ = {};
    glfwSwapBuffers(window_);
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

}  // namespace motes
