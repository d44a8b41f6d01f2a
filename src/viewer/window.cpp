#include "viewer/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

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

}  // namespace

Window::Window(int width, int height) {
    if (glfwInit() == GLFW_FALSE) give_up();
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "motes");
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    for (int major = 4; major >= 3 && window_ == nullptr; --major) {
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, major);
        window_ = glfwCreateWindow(width, height, "Motes", nullptr, nullptr);
    }
    if (window_ == nullptr) give_up();
    glfwMakeContextCurrent(window_);
    glfwSwapInterval(1);
    capabilities_ = gl::load(glfwGetProcAddress);
    listen();
    follow_scaling();
}

Window::~Window() {
    ImGui_ImplGlfw_Shutdown();
    interface_.reset();
    glfwTerminate();
}

void Window::note(GLFWwindow* window, Event event) {
    Window& self = *static_cast<Window*>(glfwGetWindowUserPointer(window));
    if (event.kind == Event::move) self.pointer_ = event.pointer;
    event.pointer = self.pointer_;
    self.events_.push_back(std::move(event));
}

/// ImGui's back end installs its own callbacks later, and passes each event on to these.
void Window::listen() {
    glfwSetWindowUserPointer(window_, this);
    glfwGetCursorPos(window_, &pointer_.x, &pointer_.y);
    glfwSetCharCallback(window_, [](GLFWwindow* w, unsigned code) {
        note(w, {Event::character, static_cast<int>(code)});
    });
    glfwSetKeyCallback(window_, [](GLFWwindow* w, int key, int scancode, int action, int modifiers) {
        // Shortcuts follow the letter on the key, not its place on a US keyboard.
        const char* letter = key != GLFW_KEY_UNKNOWN ? glfwGetKeyName(key, scancode) : nullptr;
        if (letter != nullptr && *letter >= 'a' && *letter <= 'z') key = GLFW_KEY_A + *letter - 'a';
        note(w, {action == GLFW_RELEASE ? Event::redraw : Event::key, key, modifiers});
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* w, int button, int action, int modifiers) {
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

void Window::begin_frame() {
    follow_scaling();
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    // Older back ends see the pointer only in a focused window, so the first click on an unfocused one would be lost.
    if (glfwGetWindowAttrib(window_, GLFW_HOVERED) != 0)
        ImGui::GetIO().MousePos = {static_cast<float>(pointer_.x), static_cast<float>(pointer_.y)};
    ImGui::NewFrame();
}

void Window::end_frame() {
    ImGui::Render();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    gl::check_errors();
    glfwSwapBuffers(window_);
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

}  // namespace motes
