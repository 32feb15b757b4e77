import TactusCore
import TactusDSP
import TactusText

/// The value and origin of every setting, and the errors from reading the files.
@dynamicMemberLookup
package struct Settings: Equatable, Sendable {
    package enum Origin: Equatable, Sendable, CustomStringConvertible {
        case builtIn
        case file(Path, line: Int)
        case commandLine
        /// The fail-safe value applies, because an invalid or damaged line may have set the setting.
        case failSafe

        package var description: String {
            switch self {
            case .builtIn: "default"
            case .file(let path, let line): "\(path):\(line)"
            case .commandLine: "command line"
            case .failSafe: "fail-safe, until the configuration is fixed"
            }
        }
    }

    /// An invalid line of a settings file, or an unreadable file.
    package struct ParseError: UserFacingError, Equatable {
        package let file: Path
        package let line: Int?
        package let underlyingError: TactusError

        package var message: Message { "\(formatLocation(file)): \(underlyingError)" }
        package var terminalAdvice: String? { underlyingError.terminalAdvice }
        /// The message without the file's directory, for which the screen has no space.
        package var screenMessage: Message { "\(formatLocation(file.name)): \(underlyingError)" }

        private func formatLocation(_ file: Path) -> String { "\(file)\(line.map { ":\($0)" } ?? "")" }
    }

    package static let keys = SettingTable()
    package static let table = Mirror(reflecting: keys).children.compactMap { ($0.value as? any AnySetting)?.row }

    package private(set) var errors: [ParseError] = []
    /// The canonical text of each value that was set, by setting name or by `name@output`.
    private var texts: [String: String] = [:]
    private var origins: [String: Origin] = [:]
    /// The audio output whose per-output values are applied. Nil while `auto` has resolved to no card.
    private var output: String?
    /// The bands in the file that `audio.eq` names.
    private var equaliserFile: Equalisation?

    /// Creates the default settings.
    package init() {}

    /// Accesses a setting's value. Assigning changes only this copy; use `SettingsStore` to save a value.
    package subscript<Value>(dynamicMember key: KeyPath<SettingTable, Setting<Value>>) -> Value {
        get {
            let setting = Self.keys[keyPath: key]
            return texts[setting.name].flatMap(setting.format.parse) ?? setting.fallback()
        }
        set { texts[Self.keys[keyPath: key].name] = Self.keys[keyPath: key].text(for: newValue) }
    }

    package func text(of row: SettingRow) -> String { texts[row.name] ?? row.defaultText }
    package func origin(of row: SettingRow) -> Origin { origins[row.name] ?? .builtIn }

    package mutating func set(_ row: SettingRow, to input: String, from origin: Origin) throws(TactusError) {
        texts[row.name] = try row.check(input)
        origins[row.name] = origin
    }

    /// Records `underlyingError` at the file line that set `row`, for a value that parses but cannot be used.
    package mutating func reportError(to row: SettingRow, error underlyingError: TactusError) {
        guard case .file(let file, let line) = origin(of: row) else { return }
        errors.append(ParseError(file: file, line: line, underlyingError: underlyingError))
    }

    /// Applies the valid lines of `file` over these settings, and records an error for each other line.
    package mutating func read(_ file: Path, mustExist: Bool = false) {
        do {
            read(try Files.read(file, limit: INIFile.sizeLimit), from: file)
        } catch {
            guard mustExist || !error.isMissing || Files.target(ofLink: file) != nil else { return }
            errors.append(ParseError(file: file, line: nil, underlyingError: TactusError(error)))
            for row in SettingRow.protective { applyFailSafe(row) }
        }
    }

    package mutating func read(_ bytes: [UInt8], from file: Path) {
        var affectedRows: [SettingRow] = []
        let entries = INIFile(bytes).entries.filter { $0.name != Overrides.formatKey }
        let previousErrorCount = errors.count
        for entry in entries where errors.count - previousErrorCount < Self.maxErrorCount {
            do throws(TactusError) {
                guard !entry.isDamaged else { throw .usage(translatable("this line is damaged.")) }
                guard let value = entry.value else { throw .usage("expected 'key = value' or '[section]'.") }
                guard entry.name != Overrides.heldKey else { throw Overrides.explanation(ofHeld: value) }
                let (name, output) = entry.name.cut(at: "@")
                let row = try SettingRow.named(String(name))
                guard output.isEmpty || row.isPerOutput else {
                    throw .usage("\(row.name) is the same for all outputs.")
                }
                let key = output.isEmpty ? row.name : Self.key(of: row, for: String(output))
                texts[key] = try row.check(value)
                origins[key] = .file(file, line: entry.line)
            } catch {
                errors.append(ParseError(file: file, line: entry.line, underlyingError: error))
                affectedRows +=
                    Overrides.rows(heldBy: entry) ?? (entry.isDamaged ? [] : SettingRow.findAffectedRows(for: entry))
            }
        }
        let isCutShort = Overrides.isTruncated(bytes) && (!bytes.isEmpty || file.name == Overrides.fileName)
        if isCutShort {
            errors.append(
                ParseError(file: file, line: nil, underlyingError: TactusError(translatable("this file is cut short.")))
            )
        }
        // Lost or unparsable text may have set any protective setting that the readable lines do not set.
        if isCutShort || errors.count - previousErrorCount >= Self.maxErrorCount
            || entries.contains(where: \.isDamaged)
            || !entries.isEmpty && entries.allSatisfy({ $0.value == nil })
        {
            affectedRows += SettingRow.protective.filter { row in
                if case .file(file, _) = origin(of: row) { isCutShort && row.name == entries.last?.name } else { true }
            }
        }
        for row in affectedRows { applyFailSafe(row) }
    }

    /// Applies the per-output values of the output `name` over the general ones, except those from the command line.
    mutating func selectOutput(named name: String?) {
        output = name
        for row in Self.table where row.isPerOutput && origin(of: row) != .commandLine {
            let key = savedName(of: row)
            guard let text = texts[key] else { continue }
            texts[row.name] = text
            origins[row.name] = origins[key]
        }
    }

    /// Returns the key under which a change of `row` is saved, which includes the output for a per-output setting.
    func savedName(of row: SettingRow) -> String {
        output.flatMap { row.isPerOutput ? Self.key(of: row, for: $0) : nil } ?? row.name
    }

    private static func key(of row: SettingRow, for output: String) -> String {
        var words = output.lowercased().split { !$0.isASCII || !($0.isLetter || $0.isNumber) }
        // A card is the same output whether it is found by `auto`, by its id, or as `hw:CARD=id,DEV=0`.
        if words.count > 2, words[1] == "card" {
            words = words.dropFirst(2).dropLast(words.suffix(2) == ["dev", "0"] ? 2 : 0)
        }
        return "\(row.name)@\(words.isEmpty ? "output" : words.joined(separator: "_"))"
    }

    /// The equaliser, without bass and treble. An unusable file keeps its last valid content, or else counts as off.
    package var equaliser: Equalisation {
        switch self.audioEQ {
        case .off: Equalisation()
        case .preset(let preset): Equalisation(preset.bands)
        case .bands(let bands): bands
        case .file: equaliserFile ?? Equalisation()
        }
    }

    /// The decoder for tags and text files, with the code page of `library.code_page`.
    package var textDecoder: TextDecoder { TextDecoder(codePage: self.libraryCodePage) }

    /// Whether `audio.eq` names a file that cannot be used and has no cached content, so that its preamp is unknown.
    package var isEqualiserUnknown: Bool {
        if case .file = self.audioEQ { equaliserFile == nil } else { false }
    }

    /// Reads the file that `audio.eq` names. It blocks on the disk.
    package mutating func readEqualiserFile() { readEqualiserFile(cache: nil, updatesCache: false) }

    /// - Parameters:
    ///   - cache: Supplies the content of a file that cannot be used.
    ///   - updatesCache: Whether valid content is stored in `cache`.
    mutating func readEqualiserFile(cache: EqualiserCache?, updatesCache: Bool) {
        guard case .file(let file) = self.audioEQ else { return }
        do {
            let equalisation = try APOFile(file).equalisation
            equaliserFile = equalisation
            if updatesCache { cache?.store(equalisation, for: file) }
        } catch {
            equaliserFile = cache?.getEqualisation(for: file)
            errors.append(ParseError(file: file, line: error.line, underlyingError: .usage(error.reason)))
        }
    }

    private static let maxErrorCount = 50

    /// Applies the fail-safe value of `row`, unless a valid limit or list of permissions is already stricter.
    private mutating func applyFailSafe(_ row: SettingRow) {
        guard let safe = row.failSafe else { return }
        if let cap = Int(text(of: row)), let safeCap = Int(safe), cap <= safeCap { return }
        let rights = ValueFormat.permissions
        let common =
            row.kind == .permissions ? rights.parse(text(of: row))?.intersection(rights.parse(safe) ?? []) : nil
        texts[row.name] = common.map(rights.text) ?? safe
        origins[row.name] = .failSafe
    }

    /// Whether an invalid line may have set `airplay.password`. AirPlay then stays off.
    package var mayHaveLostAirPlayPassword: Bool {
        self.airplayPassword.isEmpty && errors.contains { self.audioEQ != .file($0.file) }
    }
}
