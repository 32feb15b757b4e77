import TactusDSP
import TactusPlayerAPI

/// The equaliser, balance and mono settings of one output.
package struct DSPSettings: Equatable, Sendable {
    let equalisation: Equalisation
    /// The balance, from -1 (left only) to 1 (right only).
    let balance: Double
    let isMono: Bool

    package init(equalisation: Equalisation = Equalisation(), balance: Double = 0, isMono: Bool = false) {
        self.equalisation = equalisation.isFlat ? Equalisation() : equalisation
        self.balance = balance
        self.isMono = isMono
    }

    var isNeutral: Bool { self == DSPSettings() }

    /// The channel counts that these settings can process. For mono, the worker first mixes surround down to stereo.
    var channels: ClosedRange<Int> {
        if isMono { return 2...2 }
        let needsStereo = balance != 0 || equalisation.bands.contains { $0.side != nil }
        return (needsStereo ? 2 : 1)...Int.max
    }

    func processingSteps(channels: Int) -> [ProcessingStep] {
        var steps: [ProcessingStep] = equalisation.isFlat ? [] : [.equaliser]
        if balance != 0, channels > 1 { steps.append(.balance) }
        if isMono, channels > 1 { steps.append(.mono) }
        return steps
    }
}
