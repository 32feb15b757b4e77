import Glibc
import TactusCore
import TactusDisplay
import TactusGraphics
import TactusInput
import TactusUI

/// The top-level object of a kiosk program, which shows a window on the display and delivers input to it.
/// Displays and input devices may be plugged and unplugged at any time.
///
///     let kiosk = try Kiosk()
///     kiosk.window.root = Label("Hello")
///     try kiosk.run()
@MainActor @preconcurrency
public final class Kiosk {
    package enum DeviceChange: Equatable {
        case displayAdded(DisplayOutput)
        case displayRemoved
        case inputAdded(InputDevice)
        case inputRemoved(InputDevice)
    }

    /// What a key press operates.
    package enum KeyTarget { case screen, playback }

    /// The window on the display. Set its `root` to show a view.
    public let window: Window
    /// The event loop. Views must be accessed only on its thread.
    public let loop: EventLoop
    /// The controller that dims, blanks and wakes the display.
    public let screen: DisplayPowerController
    /// Called for each press of a media key, a remote control's button or a knob.
    public var onKey: ((Key) -> Void)?
    /// The current options. A change is applied immediately.
    public var options: Options { didSet { if options != oldValue { apply(replacing: oldValue) } } }
    /// The screen reader of ``window``, or nil for none. It takes the arrow and select keys, and the knob.
    public var screenReader: ScreenReader? {
        didSet {
            screenReader?.onBack = { [weak self] in self?.onKey?(.back) }
            updateFocus()
        }
    }
    /// Called when two fingers, or one in the top left corner, rest on the screen for 3 s, or when the select or
    /// play/pause key is held for 5 s. Set it to a closure that switches ``screenReader`` on and off.
    public var onScreenReaderShortcut: (() -> Void)? {
        get { screenReaderShortcut.handler }
        set { screenReaderShortcut.handler = newValue }
    }

    package let frames: FrameLoop
    package let deviceChanges = Signal<DeviceChange>()
    /// Emits every touch before the window receives it or a sleeping display discards it. `contact` is nil for an
    /// injected touch.
    package let touches = Signal<(event: TouchEvent, contact: Contact?)>()
    package let keyPresses = Signal<KeyTarget>()
    /// Called with the number that an RFID reader has typed, and the reader's name. While it is nil, the reader's keys
    /// are ordinary keys.
    package var onCard: ((_ number: String, _ device: String) -> Void)?
    /// Called with the name of a device in `cardReaders` that sends Control, and so is a real keyboard.
    package var onKeyboard: (String) -> Void = { _ in }
    /// Called with the name of each other key while `onCard` is set. Returning true consumes the key.
    package var onButton: (String) -> Bool = { _ in false }
    /// The device names of known RFID readers. They are always grabbed, so their keys never reach a console.
    package var cardReaders: Set<String> = [] { didSet { updateGrabs() } }
    package var calibration = Calibration()
    package let calibrationSaver: Saver
    package internal(set) var inputDevices: [InputDevice] = []
    /// The last device that libinput rejected at each node. It may since have been unplugged.
    package internal(set) var rejectedInputs: [String: RejectedDevice] = [:]
    package private(set) var geometry: ScreenGeometry

    let finder: DisplayFinder
    var inputs: Inputs?
    var focus: FocusNavigator?
    let screenReaderShortcut: ScreenReaderShortcut
    let textInput: TextInputRouter
    private let backlight: BacklightWriter
    private let usesRealInput: Bool
    private var hadDisplay = false

    /// Creates a kiosk. Call it before anything that starts a thread, since it blocks signals.
    public convenience init(options: Options = Options()) throws {
        self.init(options: options, loop: try EventLoop())
    }

    /// Creates a kiosk whose window and idle timers use `clock`. Frames are always paced by `loop`.
    /// If `hardware` is a mock, no real console or input device is opened.
    package init(
        options: Options, loop: EventLoop, clock: (any Scheduler)? = nil, hardware: (any DisplayHardware)? = nil,
        backlights: Path = Backlight.classDirectory
    ) {
        self.options = options
        self.loop = loop
        usesRealInput = hardware == nil
        if usesRealInput { Console.reserveSignals() }
        finder = DisplayFinder(options.display, hardware: hardware ?? SystemDisplays(loop: loop), scheduler: loop) {
            hardware == nil ? Self.takeConsole(loop: loop) : nil
        }
        finder.search()
        geometry = ScreenGeometry(
            output: finder.display?.output ?? ScreenGeometry.placeholderOutput, options: options, inputs: [])
        window = Window(panel: geometry.upright, scheduler: clock ?? loop)
        window.renderQueue.isInBackground = clock == nil
        screenReaderShortcut = ScreenReaderShortcut(window: window)
        textInput = TextInputRouter(window: window)
        screen = DisplayPowerController(options: options, scheduler: clock ?? loop)
        calibrationSaver = Saver(queue: BackgroundQueue(name: "calibration"), clock: loop)
        frames = FrameLoop(window: window, realClock: loop)
        backlight = BacklightWriter(classDirectory: backlights, loop: loop)

        finder.onChange = { [weak self] in self?.displayChanged() }
        frames.onFailure = { [finder] in finder.displayFailed($0) }
        textInput.willDeliverKey = { [weak self] in self?.screenReader?.watchTextFields() }
        screen.changes.observe(self) { $0.screenChanged() }
        loadCalibration()
        updateFocus()
        displayChanged()
        // Opening input devices is slow, so it is deferred until after the first frame.
        loop.schedule(after: .zero) { [weak self] in self?.updateInputs() }
    }

    /// Runs until SIGINT, SIGTERM, SIGHUP or `loop.stop()`, and then releases the display and the console.
    public func run() throws {
        let signals = try loop.watch(signals: [SIGINT, SIGTERM, SIGHUP]) { [loop] _ in loop.stop() }
        withExtendedLifetime(signals) { loop.run() }
        close()
    }

    /// Leaves the backlight on, and releases the display, the console and the input devices.
    package func close() {
        screen.wake()
        backlight.finish()
        inputs = nil
        finder.close()
    }

    package var display: (any Display)? { finder.display }
    /// The reason that there is no display.
    package var displayError: String? { finder.absence?.reason }
    /// Whether there is no display because the user has switched to another virtual terminal.
    package var isSwitchedAway: Bool { finder.absence == .switchedAway }
    package var holdsConsole: Bool { finder.console != nil }
    package var hasBacklight: Bool { backlight.isPresent }

    /// Returns a screenshot in the viewer's orientation. It is black while the display is off.
    package func snapshot(hitAreas: Bool = false) -> Snapshot {
        (screen.state == .off ? Window(panel: window.panel, scheduler: loop) : window).snapshot(hitAreas: hitAreas)
    }

    /// Applies `newCalibration` at once, and returns when it is saved.
    package func adopt(_ newCalibration: Calibration) async throws {
        calibration = newCalibration
        guard let file = options.calibrationFile else { return }
        do {
            try await calibrationSaver.saveAndWait { try newCalibration.save(to: file) }
        } catch {
            throw TactusError("\(error). The calibration holds, and saving it will be tried again.")
        }
    }

    func updateGeometry() {
        let old = geometry
        geometry = ScreenGeometry(output: display?.output ?? old.output, options: options, inputs: inputDevices)
        if geometry.rotation != old.rotation { window.cancelAllTouches() }
        window.panel = geometry.upright
        window.allowsMotion = options.motion ?? !geometry.output.isSlow
        frames.show(on: display, rotation: geometry.rotation)
    }

    private func apply(replacing old: Options) {
        screen.options = options
        finder.choice = options.display
        if options.calibrationFile != old.calibrationFile { loadCalibration() }
        updateGeometry()
        updateInputs()
        updateFocus()
        screenChanged()
    }

    private func displayChanged() {
        window.cancelAllTouches()
        updateGeometry()
        updateGrabs()
        if let output = display?.output {
            if !options.display.isMemory { backlight.findBacklight() }
            screen.wake()
            screenChanged()
            geometry.log()
            deviceChanges.emit(.displayAdded(output))
        } else {
            // Restores the backlight, because the program or console that now owns the display will not.
            if finder.absence?.isOthersTurn == true { screen.wake() }
            if hadDisplay { deviceChanges.emit(.displayRemoved) }
        }
        hadDisplay = display != nil
    }

    private func screenChanged() {
        if screen.isAsleep { window.cancelAllTouches() }
        frames.isBlank = screen.state == .off
        if display != nil || screen.state == .on { backlight.set(screen.backlightLevel) }
    }

    private func updateInputs() {
        guard usesRealInput, !options.display.isMemory else { return closeInputs() }
        if inputs == nil { openInputs() }
    }

    private func loadCalibration() {
        calibration = Calibration()
        do {
            if let file = options.calibrationFile { try calibration.load(file) }
        } catch {
            Log.warning("input: touch is not calibrated: \(error). Run 'tactus calibrate'.")
        }
    }

    private static func takeConsole(loop: EventLoop) -> Console? {
        do {
            return try Console(loop: loop)
        } catch {
            Log.info("the console is left as it is: \(error)")
            return nil
        }
    }
}
