import TactusAutomation
import TactusCore
import TactusInput
import TactusKiosk

/// The adapter that connects the kiosk's keys, RFID readers and display power to `RootController` and automation.
@MainActor package final class FrontPanel {
    /// The time for which a touch turns the display on outside the opening hours.
    private static let closedSleepDelay = Duration.seconds(30)

    /// The options from the settings. `updateDisplayPower()` copies them to `kiosk`, overriding dimming and sleep.
    package var kioskOptions: Kiosk.Options { didSet { updateDisplayPower() } }

    private let kiosk: Kiosk
    private let root: RootController
    private let rfid: RFIDController
    private let automation: AutomationCoordinator
    private let tasks = TaskScope()
    private var wasKeepingDisplayOn = false
    private var wasClosed = false

    package init(kiosk: Kiosk, root: RootController) {
        self.kiosk = kiosk
        self.root = root
        rfid = root.dependencies.rfid
        automation = root.dependencies.automation
        kioskOptions = kiosk.options
        kiosk.onKey = { [weak self] in self?.handleKey($0) }
        kiosk.onCard = { [weak self] number, device in
            if let id = RFIDTagID(number) { self?.handleTag(id, keyboard: device) }
        }
        kiosk.onButton = { [weak self] name in
            guard let self, let id = RFIDTagID(name), rfid.handles(id) else { return false }
            handleTag(id)
            return true
        }
        kiosk.onKeyboard = { [rfid] in rfid.removeReader(named: $0) }
        kiosk.cardReaders = rfid.readerNames
        kiosk.screen.changes.observe(root) { root, state in
            root.isIdle = state == .resting
            root.isBlank = state == .off
        }
        kiosk.touches.observe(automation.autoplay) { $0.recordActivity() }
        kiosk.keyPresses.observe(self) { $0.recordActivity(operatesScreen: $1 == .screen) }
        rfid.changes.observe(self) { $0.kiosk.cardReaders = $0.rfid.readerNames }
        automation.schedule.limitWarnings.observe(kiosk) { $0.screen.wake() }
        root.displayRequirementChanges.observe(self) { $0.updateDisplayPower() }
        updateDisplayPower()
    }

    /// Calls `presentTag` in a task, for a caller that needs no result.
    package func handleTag(_ id: RFIDTagID, keyboard: String? = nil) {
        tasks.start { [self] in try? await presentTag(id, keyboard: keyboard) }
    }

    /// Reports that tag `id` has left its reader. It runs in a task, to stay ordered after an earlier `handleTag`.
    package func handleTagRemoval(_ id: RFIDTagID) { tasks.start { [rfid] in rfid.handleRemoval(of: id) } }

    /// Runs the binding of tag `id`. An error is shown in the HUD and rethrown. While an alarm rings, a tag bound to
    /// music or `.stop` stops the alarm, and any other action except `.louder` and `.quieter` snoozes it.
    /// - Parameter keyboard: The name of the input device, if the reader emulates a keyboard.
    package func presentTag(_ id: RFIDTagID, keyboard: String? = nil) async throws {
        kiosk.screen.wake()
        recordActivity(operatesScreen: false)
        if automation.alarms.ringing != nil {
            switch rfid.target(of: id) {
            case nil, .action(.louder), .action(.quieter): break
            case .music: automation.alarms.stop()
            case .action(.stop): return automation.alarms.stop()
            case .action: return automation.alarms.snooze()
            }
        }
        do { try await rfid.present(id, keyboard: keyboard) } catch {
            try Task.checkCancellation()
            Log.info("card \(id): \(TactusError(error).message)")
            root.context.hud.report(error)
            throw error
        }
    }

    private func recordActivity(operatesScreen: Bool) {
        automation.autoplay.recordActivity()
        root.recordActivity(operatesScreen: operatesScreen)
    }

    private func updateDisplayPower() {
        let keepsDisplayOn = root.keepsDisplayOn
        var options = kioskOptions
        if keepsDisplayOn {
            options.dimAfter = nil
            options.sleepAfter = nil
        } else if automation.schedule.isClosed {
            options.sleepAfter = Self.closedSleepDelay
            options.blanksWhenAsleep = true
        }
        kiosk.options = options
        let wakes = keepsDisplayOn && !wasKeepingDisplayOn || wasClosed && !automation.schedule.isClosed
        let turnsOff = automation.schedule.isClosed && !wasClosed && !root.hasOwnerPages
        wasKeepingDisplayOn = keepsDisplayOn
        wasClosed = automation.schedule.isClosed
        if wakes { kiosk.screen.wake() }
        if turnsOff { kiosk.screen.turnOff() }
    }

    private func handleKey(_ key: Key) {
        let player = root.context.player
        // Any key except the volume keys stops or snoozes a ringing alarm, so that the user need not find one key.
        guard automation.alarms.ringing == nil || [.volumeUp, .volumeDown].contains(key) else {
            return key == .stop || key == .power ? automation.alarms.stop() : automation.alarms.snooze()
        }
        switch key {
        case .playPause, .select: player.send(.togglePause)
        case .play: player.send(.play)
        case .pause: player.send(.pause)
        case .stop: player.send(.stop)
        case .next, .right: player.send(.next)
        case .previous, .left: player.send(.previous)
        case .fastForward: player.send(.seek(.offset(10)))
        case .rewind: player.send(.seek(.offset(-10)))
        case .volumeUp, .up: player.send(.changeVolume(by: 2))
        case .volumeDown, .down: player.send(.changeVolume(by: -2))
        case .mute: player.send(.setMuted(!player.status.isMuted))
        case .back: if kiosk.navigatesByKeys { root.goBack() }
        case .power:
            // The power key pauses and turns the display off, so both require permission to pause.
            guard player.allows(.pause) else { return }
            player.send(.pause)
            kiosk.screen.turnOff()
        }
    }
}
