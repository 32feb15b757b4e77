import CEvdev
import Glibc
import TactusCore

/// The translator from key codes to text. It follows the modifier keys and the dead keys of one XKB layout.
///
/// It loads libxkbcommon on demand, so a kiosk with no keyboard does not need that library. Use it from one thread at
/// a time.
package final class Keymap: @unchecked Sendable {
    private typealias Handle = OpaquePointer
    private typealias Unreference = @convention(c) (Handle?) -> Void

    /// The values of `enum xkb_compose_status`.
    private enum ComposeStatus: Int32 { case nothing, composing, composed, cancelled }

    /// The difference between an XKB key code and the kernel's.
    private static let codeOffset: UInt32 = 8
    /// The locale whose Compose file has the dead keys of every Latin layout.
    private static let composeLocale = "en_US.UTF-8"
    private static let maxTextLength = 64

    private let state: Handle
    /// It is nil if the system has no Compose file, in which case dead keys type nothing.
    private let composeState: Handle?
    private let updateKey: @convention(c) (Handle, UInt32, Int32) -> Int32
    private let getSymbol: @convention(c) (Handle, UInt32) -> UInt32
    private let getKeyText: @convention(c) (Handle, UInt32, UnsafeMutablePointer<CChar>, Int) -> Int32
    private let feedComposeState: @convention(c) (Handle, UInt32) -> Int32
    private let getComposeStatus: @convention(c) (Handle) -> Int32
    private let getComposedText: @convention(c) (Handle, UnsafeMutablePointer<CChar>, Int) -> Int32
    private let unreferenceState: Unreference
    private let unreferenceComposeState: Unreference

    /// Compiles the layout that `names` selects. That reads many files, so do not call it on the UI thread.
    package init(names: KeymapNames) throws {
        guard let library = dlopen("libxkbcommon.so.0", RTLD_LAZY) else {
            throw TactusError("libxkbcommon is missing. Install the package libxkbcommon0")
        }
        func resolve<Function>(_ name: String) throws -> Function {
            guard let symbol = dlsym(library, "xkb_" + name) else {
                throw TactusError("libxkbcommon lacks xkb_\(name)")
            }
            return unsafeBitCast(symbol, to: Function.self)
        }
        let makeContext: @convention(c) (Int32) -> Handle? = try resolve("context_new")
        let makeKeymap: @convention(c) (Handle, UnsafeRawPointer, Int32) -> Handle? = try resolve(
            "keymap_new_from_names")
        let makeState: @convention(c) (Handle) -> Handle? = try resolve("state_new")
        let makeComposeTable: @convention(c) (Handle, UnsafePointer<CChar>, Int32) -> Handle? = try resolve(
            "compose_table_new_from_locale")
        let makeComposeState: @convention(c) (Handle, Int32) -> Handle? = try resolve("compose_state_new")
        let unreferenceContext: Unreference = try resolve("context_unref")
        let unreferenceKeymap: Unreference = try resolve("keymap_unref")
        let unreferenceComposeTable: Unreference = try resolve("compose_table_unref")
        updateKey = try resolve("state_update_key")
        getSymbol = try resolve("state_key_get_one_sym")
        getKeyText = try resolve("state_key_get_utf8")
        feedComposeState = try resolve("compose_state_feed")
        getComposeStatus = try resolve("compose_state_get_status")
        getComposedText = try resolve("compose_state_get_utf8")
        unreferenceState = try resolve("state_unref")
        unreferenceComposeState = try resolve("compose_state_unref")

        // The five strings of `struct xkb_rule_names`. An empty one selects the library's default.
        let ruleNames = ["", names.model, names.layout, names.variant, names.options].map {
            $0.withCString { strdup($0) }
        }
        defer { for name in ruleNames { free(name) } }
        let context = makeContext(0)
        defer { unreferenceContext(context) }
        let keymap = context.flatMap { makeKeymap($0, ruleNames, 0) }
        defer { unreferenceKeymap(keymap) }
        guard let context, let keymap, let state = makeState(keymap) else {
            throw TactusError("cannot compile the keyboard layout '\(names.layout)' (variant '\(names.variant)')")
        }
        self.state = state
        let composeTable = makeComposeTable(context, Self.composeLocale, 0)
        defer { unreferenceComposeTable(composeTable) }
        composeState = composeTable.flatMap { makeComposeState($0, 0) }

        // The keypad types digits only with Num Lock on.
        _ = press(code: Int(KEY_NUMLOCK))
        release(code: Int(KEY_NUMLOCK))
    }

    deinit {
        unreferenceState(state)
        unreferenceComposeState(composeState)
    }

    /// Records the press of the key with the kernel's `code`, and returns the text that it types. That is empty for a
    /// modifier and a dead key.
    package func press(code: Int) -> String {
        let key = UInt32(clamping: code) &+ Self.codeOffset
        defer { _ = updateKey(state, key, 1) }
        let keyText = readText { getKeyText(state, key, $0, $1) }
        guard let composeState, feedComposeState(composeState, getSymbol(state, key)) != 0 else { return keyText }
        switch ComposeStatus(rawValue: getComposeStatus(composeState)) {
        case .composing: return ""
        case .composed: return readText { getComposedText(composeState, $0, $1) }
        case .nothing, .cancelled, nil: return keyText
        }
    }

    /// Records the release of the key with the kernel's `code`.
    package func release(code: Int) { _ = updateKey(state, UInt32(clamping: code) &+ Self.codeOffset, 0) }

    private func readText(_ write: (UnsafeMutablePointer<CChar>, Int) -> Int32) -> String {
        var buffer = [CChar](repeating: 0, count: Self.maxTextLength)
        _ = write(&buffer, Self.maxTextLength)
        return String(library: buffer) ?? ""
    }
}
