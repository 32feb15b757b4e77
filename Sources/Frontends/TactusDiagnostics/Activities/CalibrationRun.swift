import TactusCore
import TactusInput
import TactusKiosk
import TactusUI

/// One touch calibration: it shows five targets, fits a matrix to the touches, and saves it if the error is small. It
/// reads raw contacts and has no button, so it works even if the current matrix is wrong.
@MainActor
final class CalibrationRun {
    /// The target positions, as fractions of the upright screen.
    private static let targets = [(0.12, 0.12), (0.88, 0.12), (0.88, 0.88), (0.12, 0.88), (0.5, 0.5)].map {
        Point(x: $0, y: $1)
    }
    /// A contact this soon after and this near to the last release is contact bounce of a resistive panel.
    private static let bounce = (time: Duration.milliseconds(150), distance: 0.1)

    private let kiosk: Kiosk
    private let timeout: Duration
    private let report: (JSON) -> Void
    private let screen = CalibrationScreen()
    private let countdown = Countdown()
    private let completion = Promise<InputDevice>()

    private var samples: [CalibrationFit.Sample] = []
    /// The contacts of the current press, from its `.down`. Empty while no finger is down.
    private var press: [Contact] = []
    private var lastRelease: Contact?

    /// - Parameter timeout: The time allowed for each touch.
    init(kiosk: Kiosk, timeout: Duration, report: @escaping (JSON) -> Void) {
        self.kiosk = kiosk
        self.timeout = timeout
        self.report = report
    }

    /// Collects the touches, saves the calibration, and returns its matrix and error.
    func run() async throws -> JSON {
        guard kiosk.inputDevices.contains(where: \.canTouch) else {
            throw TactusError(translatable("there is no touch device to calibrate"), advice: "See 'tactus doctor'.")
        }
        let overlay = try kiosk.showOverlay(screen)
        defer { overlay.cancel() }
        let subscription = kiosk.touches.observe { if let contact = $0.contact { self.handle(contact) } }
        defer { subscription.cancel() }
        defer { countdown.cancel() }
        showNextTarget()
        let device = try await completion.value
        let fit: CalibrationFit
        do { fit = try CalibrationFit(samples, panel: kiosk.geometry.size.millimetres) } catch {
            throw Self.makeRejection(reason: "\(error)")
        }
        var calibration = kiosk.calibration
        calibration.matrices[device.name] = fit.matrix
        try await kiosk.adopt(calibration)
        let message = "\(device.name) is calibrated, to within \(fit.error.formatted(decimals: 1)) mm."
        return ["device": device.name, "matrix": fit.matrix.coefficients, "error_mm": fit.error, "message": message]
    }

    private func showNextTarget() {
        let step = "\(samples.count + 1) of \(Self.targets.count)"
        screen.show(Self.targets[samples.count], step: samples.count + 1, of: Self.targets.count)
        report(["step": samples.count + 1, "message": "Touch the centre of the cross (\(step))."])
        countdown.start(timeout, on: kiosk.loop) { [completion] in
            completion.reject(Self.makeRejection(reason: "no touch came in time"))
        }
    }

    private func handle(_ contact: Contact) {
        guard !completion.isSettled else { return }
        guard let first = press.first else {
            if contact.phase == .down, !shouldIgnore(contact) { press = [contact] }
            screen.isPressed = !press.isEmpty
            return
        }
        guard contact.finger == first.finger else { return }
        press.append(contact)
        guard contact.phase == .up || contact.phase == .cancel else { return }
        if contact.phase == .up { takeSample(endingWith: contact) }
        press = []
        screen.isPressed = false
    }

    /// Returns whether `contact` is from another device than the last press, or is a bounce of that press.
    private func shouldIgnore(_ contact: Contact) -> Bool {
        guard let lastRelease else { return false }
        return contact.device.node != lastRelease.device.node
            || (contact.time - lastRelease.time < Self.bounce.time
                && (contact.position - lastRelease.position).length < Self.bounce.distance)
    }

    private func takeSample(endingWith release: Contact) {
        // The median ignores the outliers at the start and the end of a press.
        func median(_ coordinate: (Point) -> Double) -> Double {
            press.dropLast().map { coordinate($0.position) }.sorted()[(press.count - 1) / 2]
        }
        let target = TouchMatrix(panelAt: kiosk.geometry.rotation)(Self.targets[samples.count])
        samples.append(.init(raw: Point(x: median(\.x), y: median(\.y)), target: target))
        lastRelease = release
        if samples.count == Self.targets.count { completion.resolve(release.device) } else { showNextTarget() }
    }

    private static func makeRejection(reason: Message) -> TactusError {
        TactusError(translatable("the calibration was rejected, and nothing has changed: \(reason). Try again."))
    }
}
