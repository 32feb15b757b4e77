import Glibc
import TactusCore
import TactusInput
import TactusUI

extension Kiosk {
    /// The readers of real devices. One that failed to start is nil.
    struct Inputs {
        let keyboard: Keyboard
        let numbers: KeyboardWedgeDetector
        let libinput: Libinput?
        let knobs: Knobs?
    }

    /// The offset of hardware finger identifiers, so that they cannot collide with injected ones.
    private static let firstRealFinger = 1 << 20

    /// Delivers `event` like a hardware touch. Its position is in pixels, after calibration and rotation.
    public func inject(_ event: TouchEvent) { deliver(event, from: nil) }

    package func handle(_ event: InputEvent) {
        switch event {
        case .contact(let contact): handle(contact)
        case .key(let code, let isDown, let device, let time):
            if finder.absence?.isOthersTurn != true || !isDown {
                screenReaderShortcut.handle(Key(code: code), isDown: isDown)
            }
            if !isDown {
                textInput.handle(code: code, isDown: false)
            } else if typeText(code, from: device) || isCardOrButton(code, from: device, at: time) {
                return
            }
            inputs?.keyboard.handle(code: code, isDown: isDown)
            if inputs?.keyboard.isControlHeld == true, cardReaders.contains(device) { onKeyboard(device) }
        case .added(let device):
            Log.info("input: \(device): \(device.abilities.map(\.rawValue).joined(separator: ", "))")
            inputDevices.append(device)
            rejectedInputs[device.node] = nil
            updateGeometry()
            deviceChanges.emit(.inputAdded(device))
        case .removed(let device):
            Log.info("input: \(device) has gone")
            inputDevices.removeAll { $0 == device }
            deviceChanges.emit(.inputRemoved(device))
        case .rejected(let device):
            Log.info("input: \(device.name) (\(device.node)) is not used: \(device.reason)")
            rejectedInputs[device.node] = device
        }
    }

    /// Maps `contact` to pixels and delivers it.
    package func handle(_ contact: Contact) {
        let mapping = TouchMapping(calibration: calibration, rotation: geometry.rotation, upright: window.panel.pixels)
        let finger = Self.firstRealFinger + contact.finger
        deliver(TouchEvent(contact.phase, finger: finger, at: mapping.pixel(of: contact)), from: contact)
    }

    /// Wakes the display and handles `key`. The power key only wakes a sleeping display.
    package func press(_ key: Key) {
        let onlyWakes = key == .power && screen.isAsleep
        screen.wake()
        keyPresses.emit(navigatesByKeys ? .screen : .playback)
        if let input = FocusNavigator.Input(key), navigate(input) == true { return }
        screenReader?.stopSpeaking()
        if !onlyWakes { onKey?(key) }
    }

    /// Handles one step of a knob, which is `volumeUp` or `volumeDown`.
    package func turn(_ key: Key) {
        guard options.keysMoveFocus ? options.knobMovesFocus : screenReader != nil else { return press(key) }
        screen.wake()
        keyPresses.emit(.screen)
        _ = navigate(.turn(key == .volumeUp ? 1 : -1))
    }

    /// Whether the arrow and select keys operate the screen.
    package var navigatesByKeys: Bool { options.keysMoveFocus || screenReader != nil }

    /// Passes `input` to the screen reader or the focus. Returns whether it was handled, or nil if there is neither.
    private func navigate(_ input: FocusNavigator.Input) -> Bool? {
        screenReader?.handle(input) ?? focus?.handle(input)
    }

    func updateFocus() {
        focus = options.keysMoveFocus && screenReader == nil ? focus ?? FocusNavigator(in: window) : nil
        inputs?.keyboard.tellsHolds = navigatesByKeys
    }

    func openInputs() {
        inputs = Inputs(
            keyboard: Keyboard(scheduler: loop) { [weak self] in self?.perform($0) },
            numbers: KeyboardWedgeDetector(scheduler: loop) { [weak self] in self?.take($0) },
            libinput: logging { try Libinput(loop: loop) { [weak self] in self?.handle($0) } },
            knobs: logging { try Knobs(loop: loop) { [weak self] in self?.turn($0) } })
        updateGrabs()
        updateFocus()
    }

    func closeInputs() {
        guard inputs != nil else { return }
        for finger in screen.fingers { inject(TouchEvent(.cancel, finger: finger, at: .zero)) }
        inputs = nil
        inputDevices = []
    }

    /// Grabs the card readers, and also all keyboards if the kiosk has a display but not the console, since their keys
    /// would otherwise reach the hidden login prompt.
    func updateGrabs() {
        inputs?.libinput?.grabsKeyboards = display != nil && !holdsConsole
        inputs?.libinput?.grabbedNames = cardReaders
    }

    /// Passes a key press to the text field on the screen, and returns false if the key has another function.
    private func typeText(_ code: Int, from device: String) -> Bool {
        guard finder.absence?.isOthersTurn != true, !cardReaders.contains(device),
            inputs?.keyboard.isControlHeld != true,
            textInput.claimKey(code: code, from: device, arrowsMoveFocus: navigatesByKeys)
        else { return false }
        if onCard != nil, onButton(KeyboardWedgeDetector.name(ofKey: code)) { return true }
        screen.wake()
        keyPresses.emit(.screen)
        textInput.handle(code: code, isDown: true)
        return true
    }

    private func isCardOrButton(_ code: Int, from device: String, at time: Duration) -> Bool {
        // What is typed on another console may be a password.
        let isOurs = finder.absence?.isOthersTurn != true || cardReaders.contains(device)
        guard onCard != nil, isOurs, let inputs, !inputs.keyboard.isControlHeld else { return false }
        if inputs.numbers.consumeKey(code: code, from: device, at: time) { return true }
        let movesFocus = navigatesByKeys && Key(code: code).flatMap(FocusNavigator.Input.init) != nil
        return !movesFocus && onButton(KeyboardWedgeDetector.name(ofKey: code))
    }

    private func take(_ reading: KeyboardWedgeDetector.Reading) {
        switch reading {
        case .card(let number, let device): onCard?(number, device)
        case .key(let code): _ = onButton(KeyboardWedgeDetector.name(ofKey: code))
        }
    }

    private func deliver(_ event: TouchEvent, from contact: Contact?) {
        touches.emit((event, contact))
        screenReaderShortcut.handle(event)
        // A hardware touch-down is dropped while the kiosk has no display, since the user cannot see the UI.
        let isBlind = contact?.phase == .down && display == nil
        guard !isBlind, screen.shouldDeliver(event) else { return }
        if event.phase == .down { focus?.hide() }
        window.handle(event)
        frames.recordTouch(at: contact?.time ?? loop.now)
    }

    private func perform(_ action: Keyboard.Action) {
        guard finder.absence?.isOthersTurn != true else { return }
        switch action {
        case .press(let key): press(key)
        case .hold: if navigate(.hold) == false { press(.back) }
        case .switchConsole(let number): finder.console?.activate(number)
        case .interrupt: if finder.console?.hasShell == true { kill(getpid(), SIGINT) }
        }
    }

    private func logging<Reader>(_ start: () throws -> Reader) -> Reader? {
        do {
            return try start()
        } catch {
            Log.warning("input: \(error)")
            return nil
        }
    }
}

extension FocusNavigator.Input {
    fileprivate init?(_ key: Key) {
        switch key {
        case .up: self = .arrow(.top)
        case .down: self = .arrow(.bottom)
        case .left: self = .arrow(.left)
        case .right: self = .arrow(.right)
        case .select: self = .press
        case .back: self = .back
        default: return nil
        }
    }
}
