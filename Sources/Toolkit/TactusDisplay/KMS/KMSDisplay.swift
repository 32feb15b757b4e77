import CDRM
import Glibc
import TactusCore

/// A double-buffered `Display` on a KMS connector. Closing the DRM device restores the console's framebuffer.
final class KMSDisplay: Display {
    let output: DisplayOutput
    private(set) var isFlipping = false
    var onFlip: () -> Void = {}

    private let card: DRMDevice
    private let pipeline: any Pipeline
    private var front: DumbBuffer
    private var back: DumbBuffer
    private var watch: Subscription?
    private let crtc: UInt32
    /// The device's other active outputs, by connector ID. See `outputsChanged()`.
    private var others: [UInt32: (output: DisplayOutput, crtc: UInt32, black: DumbBuffer)] = [:]

    init(_ output: DisplayOutput, card: DRMDevice, loop: EventLoop) throws(SystemError) {
        try card.becomeMaster()
        guard let connector = card.connectors(probing: false).first(where: { $0.output.connector == output.connector }),
            connector.output.pixels == output.pixels, let crtc = connector.crtcs.first
        else { throw SystemError(ENODEV, "drive \(output)") }
        self.output = output
        self.card = card
        self.crtc = crtc
        (pipeline, front) = try Self.start(connector, crtc: crtc, card: card)
        back = try DumbBuffer(card: card, size: output.pixels, format: front.scanout.format)
        watch = try loop.watch(card.file) { [weak self] readiness in
            guard let self else { return }
            if readiness.contains(.readable) { readEvents() } else { watch = nil }
            if !isFlipping { onFlip() }
        }
        outputsChanged()
    }

    deinit {
        watch = nil
        // A flip cannot be cancelled, and its event must not reach the next display on this card.
        if isFlipping, card.file.waitUntilReadable(timeout: .milliseconds(200)) { readEvents() }
    }

    var method: String { "\(pipeline.name), \(front.scanout.format)" }

    func present(_ frame: Frame, damage: [PixelRect]) throws(SystemError) {
        // The flip's damage includes the areas that `back` missed, because some drivers keep a copy of each buffer.
        let written = back.scanout.update(from: frame, damage: damage)
        front.scanout.miss(damage)
        try pipeline.flip(to: back, damage: written)
        swap(&front, &back)
        isFlipping = true
    }

    /// Shows black on every other connected external output. HDMI audio needs a video signal, and no other process can
    /// set a mode while this one is DRM master.
    func outputsChanged() {
        let plugged = card.connectors(probing: false).filter {
            $0.output.connector != output.connector && $0.output.connection == .connected && $0.output.isUsable
                && !$0.output.isBuiltIn
        }
        for (id, lit) in others where !plugged.contains(where: { $0.id == id && $0.output == lit.output }) {
            // Disables the CRTC, because freeing its buffer alone would leave the video signal on.
            drmModeSetCrtc(card.file.raw, lit.crtc, 0, 0, 0, nil, 0, nil)
            others[id] = nil
        }
        for connector in plugged where others[connector.id] == nil {
            let taken = [crtc] + others.values.map(\.crtc)
            guard let free = connector.crtcs.first(where: { !taken.contains($0) }) else { continue }
            do {
                let black = try Self.start(connector, crtc: free, card: card, sparingMemory: true).1
                others[connector.id] = (connector.output, free, black)
            } catch {
                Log.warning("display: \(connector.output) stays dark, so it can play no sound: \(error)")
            }
        }
    }

    /// Drains the DRM events unparsed, since the only event ever requested is that of the one pending page flip.
    private func readEvents() {
        if (try? card.file.read(upTo: 1024))?.isEmpty == false { isFlipping = false }
    }

    /// Sets a mode with the first interface and pixel format that the driver accepts, and shows black.
    private static func start(_ connector: Connector, crtc: UInt32, card: DRMDevice, sparingMemory: Bool = false)
        throws(SystemError) -> (any Pipeline, DumbBuffer)
    {
        var pipelines: [any Pipeline] = [LegacyPipeline(card: card, connector: connector, crtc: crtc)]
        if CurrentProcess.environment("TACTUS_KMS") != "legacy",
            let atomic = AtomicPipeline(card: card, connector: connector, crtc: crtc)
        {
            pipelines.insert(atomic, at: 0)
        }
        var firstError: SystemError?
        for pipeline in pipelines {
            for format in (sparingMemory || card.prefersSixteenBits ? [.rgb565] : []) + PixelFormat.allCases {
                do {
                    let buffer = try DumbBuffer(card: card, size: connector.output.pixels, format: format)
                    try pipeline.start(with: buffer)
                    return (pipeline, buffer)
                } catch {
                    Log.debug("\(pipeline.name), \(format): \(error)")
                    firstError = firstError ?? error
                }
            }
        }
        throw firstError ?? SystemError(EINVAL, "drive \(connector.output)")
    }
}
