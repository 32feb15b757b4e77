import Glibc
import TactusControl
import TactusCore
import TactusDSP
import TactusLocalization
import TactusViewModels

/// A row of a form. `kind` says which of the optional members it has. No secret or URL credential is included.
struct FormRowReply: Reply {
    /// The controls that Web/controls.js renders: one for each case of `FormControl`.
    enum Kind: String, Reply, CaseIterable {
        case toggle, slider, stepper, picker, segments, option, time, weekdays, text, link, action, info, progress
        case qrCode, equaliser
    }

    struct Range: Reply {
        let min: Int
        let max: Int
        let step: Int
        let unit: String
    }

    struct Option: Reply {
        let id: String
        let title: String
    }

    /// The description of a text row's editor.
    struct Input: Reply {
        let kind: String
        let hint: String?
    }

    let id: String
    let title: String
    let icon: String?
    let enabled: Bool
    let destructive: Bool
    let busy: Bool
    /// Whether a submission without a value opens another form.
    let opens: Bool
    let help: String?
    private(set) var kind = Kind.info
    /// The reason why only the touchscreen offers the row, which is then of the kind `info`.
    private(set) var screenOnly: String?
    private(set) var value = JSON.null
    /// The formatted value.
    private(set) var text: String?
    private(set) var range: Range?
    private(set) var options: [Option]?
    private(set) var input: Input?
    /// The rows of a QR code, with a 1 for each dark module.
    private(set) var modules: [String]?
    private(set) var equaliser: EqualiserReply?

    init(_ row: FormRow, isBusy: Bool) {
        id = row.id
        title = row.title
        icon = row.icon?.rawValue
        enabled = row.isEnabled && !row.isScreenOnly
        destructive = row.isDestructive
        busy = isBusy
        opens = row.opensForm && !row.isScreenOnly
        help = row.help?.redacted
        switch row.screenOnlyReason {
        case .cutsConnection: screenOnly = tr("Only on the device, since it could disconnect this page")
        case .needsTouchscreen: screenOnly = tr("Only on the device’s screen")
        case nil: describe(row.control)
        }
    }

    private mutating func describe(_ control: FormControl) {
        switch control {
        case .toggle(let isOn): set(.toggle, value: .bool(isOn))
        case .slider(let number): set(.slider, number)
        case .stepper(let number): set(.stepper, number)
        case .picker(let choices): set(.picker, choices)
        case .segments(let choices): set(.segments, choices)
        case .option(let isSelected): set(.option, value: .bool(isSelected))
        case .time(let time): set(.time, value: .string((time.hour < 10 ? "0" : "") + time.description))
        case .weekdays(let days):
            set(.weekdays, value: .array(Weekday.allCases.filter(days.contains).map { .string($0.rawValue) }))
            options = Weekday.allCases.map { Option(id: $0.rawValue, title: $0.shortName) }
        case .text(let editor):
            set(.text, value: .string(editor.value.redacted), text: editor.summary)
            input = Input(kind: editor.kind.rawValue, hint: editor.hint)
        case .link(let text): set(.link, text: text)
        case .action(let text): set(.action, text: text)
        case .info(let text): set(.info, text: text)
        case .progress(let fraction, let text):
            set(.progress, value: fraction.flatMap { $0.isFinite ? .number($0) : nil } ?? .null, text: text)
        case .qrCode(let content, let caption):
            set(.qrCode, text: caption)
            modules = QRCode(content).rows.map { String($0.map { $0 ? "1" : "0" }) }
        case .equaliser(let equalisation):
            set(.equaliser, value: .string(equalisation.description))
            equaliser = EqualiserReply(equalisation)
        }
    }

    private mutating func set(_ kind: Kind, value: JSON = .null, text: String? = nil) {
        self.kind = kind
        self.value = value
        self.text = text?.redacted
    }

    private mutating func set(_ kind: Kind, _ number: FormNumber) {
        set(kind, value: number.value.json, text: number.text)
        range = Range(min: number.range.lowerBound, max: number.range.upperBound, step: number.step, unit: number.unit)
    }

    private mutating func set(_ kind: Kind, _ choices: FormChoices) {
        set(kind, value: choices.selectedID.map { .string($0.redacted) } ?? .null, text: choices.text)
        options = choices.options.map { Option(id: $0.id.redacted, title: $0.title) }
    }
}

/// The frequency response of an equaliser, for the web page to plot.
struct EqualiserReply: Reply {
    private static let frequencyRange = 20.0...20000
    private static let intervalCount = 120

    /// The frequencies in hertz, ascending. They include that of each band, so that a narrow band is not missed.
    let frequencies: [Double]
    /// The gain in decibels at each frequency: for both channels, or for the left and then the right.
    let gains: [[Double]]
    /// The kinds of band that have a gain.
    let kindsWithGain: [String]
    let maxBandCount: Int

    init(_ equalisation: Equalisation) {
        let range = Self.frequencyRange
        let grid = (0...Self.intervalCount).map { step -> Double in
            let fraction = Double(step) / Double(Self.intervalCount)
            return (range.lowerBound * pow(range.upperBound / range.lowerBound, fraction)).rounded()
        }
        let frequencies = (grid + equalisation.bands.map(\.frequency).filter(range.contains)).sorted()
        let sides: [EqualiserBand.Side] = equalisation.bands.contains { $0.side != nil } ? [.left, .right] : [.left]
        self.frequencies = frequencies
        gains = sides.map { equalisation.response(at: frequencies, on: $0).map { ($0 * 10).rounded() / 10 } }
        kindsWithGain = EqualiserBand.Kind.allCases.filter(\.hasGain).map(\.rawValue)
        maxBandCount = Equalisation.maxBands
    }
}
