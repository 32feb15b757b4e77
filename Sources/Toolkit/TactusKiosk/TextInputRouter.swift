import TactusCore
import TactusInput
import TactusUI
import TactusWidgets

/// The router of a hardware keyboard's keys to the window's `TextInputReceiver`. It loads the keymap at the first key.
@MainActor
final class TextInputRouter {
    /// The file that names the layout.
    var layoutFile = KeymapNames.systemFile
    /// Called before each key is delivered.
    var willDeliverKey: () -> Void = {}
    /// The task that loads `keymap`, or nil before the first key.
    private(set) var loadTask: Task<Void, Never>?

    private let window: Window
    private let repeater = AutoRepeater()
    private var keymap: Keymap?
    /// The key events that wait for `loadTask`, or nil once that has ended.
    private var pendingEvents: [(code: Int, isDown: Bool)]? = []
    /// The device that has typed into `receiver`. Remotes and knobs also send Space, Enter and arrows, so those keys
    /// keep their usual function on any other device.
    private var typingDevice: String?
    private weak var receiver: (any TextInputReceiver)?

    init(window: Window) { self.window = window }

    /// Returns whether a press of the key with `code` belongs to text entry, and if so must be passed to `handle`.
    /// - Parameter arrowsMoveFocus: Whether the arrows operate the screen. An arrow then gives Enter back to the focus.
    func claimKey(code: Int, from device: String, arrowsMoveFocus: Bool) -> Bool {
        if arrowsMoveFocus, [.up, .down, .left, .right].contains(Key(code: code)) { typingDevice = nil }
        guard let key = TypingKey(code: code) else { return false }
        let currentReceiver = window.findTextInputReceiver()
        receiver = currentReceiver
        if currentReceiver == nil {
            typingDevice = nil
        } else if key == .mapped || key == .backspace {
            typingDevice = device
        }
        return typingDevice == device
    }

    /// Handles a press that `claimKey` has accepted, or any release.
    func handle(code: Int, isDown: Bool) {
        guard isDown || loadTask != nil else { return }
        loadTask = loadTask ?? Task { await loadKeymap() }
        guard pendingEvents == nil else {
            pendingEvents?.append((code, isDown))
            return
        }
        repeater.stop()
        guard isDown, let key = TypingKey(code: code) else {
            keymap?.release(code: code)
            return
        }
        deliver(key, code: code)
        switch key {
        case .backspace, .caret:
            repeater.start(in: window) { [weak self] in
                guard let self, let receiver, receiver === window.findTextInputReceiver() else { return false }
                deliver(key, code: code)
                return true
            }
        case .mapped, .space, .enter: break
        }
    }

    private func deliver(_ key: TypingKey, code: Int) {
        willDeliverKey()
        switch key {
        case .mapped, .space:
            for character in keymap?.press(code: code) ?? "" { receiver?.receive(.character(character)) }
        case .enter: receiver?.receive(.done)
        case .backspace: receiver?.receive(.delete)
        case .caret(let offset): receiver?.moveCaret(by: offset)
        }
    }

    private func loadKeymap() async {
        do {
            keymap = try await BackgroundQueue.runOnNewThread(named: "keymap") { [layoutFile] in
                try Keymap(names: KeymapNames(parsing: Files.text(layoutFile) ?? ""))
            }
        } catch {
            Log.warning("input: a keyboard cannot type: \(error)")
        }
        for event in pendingEvents.take() ?? [] { handle(code: event.code, isDown: event.isDown) }
    }
}
