import TactusCore

/// The selection of a display, as in the setting `display.device`.
public enum DisplayChoice: Hashable, Sendable, CustomStringConvertible {
    /// The best connected display, following hotplug: a built-in panel, then a monitor, then a framebuffer.
    case automatic
    /// `/dev/dri/cardN` or `/dev/fbN`, or a link to one.
    case device(String)
    /// A buffer in memory, for tests and previews. No input device is opened with it.
    case memory(PixelSize)

    private static let memorySides = 16...8192

    /// Reads `auto`, a device's path, or `memory:WxH`.
    public init(parsing text: String) throws {
        if text == "auto" {
            self = .automatic
        } else if text.hasPrefix("/dev/dri/") || text.hasPrefix("/dev/fb") {
            self = .device(text)
        } else if text.hasPrefix("memory:") {
            let sides = text.dropFirst(7).split(separator: "x", omittingEmptySubsequences: false).map { Int($0) ?? 0 }
            guard sides.count == 2, sides.allSatisfy(Self.memorySides.contains) else {
                throw TactusError.usage("\(text) needs two sides from 16 to 8192 pixels, as in memory:800x480")
            }
            self = .memory(PixelSize(width: sides[0], height: sides[1]))
        } else {
            throw TactusError.usage("\(text) is not a display; use auto, /dev/dri/cardN, /dev/fbN or memory:WxH")
        }
    }

    /// The text from which this choice would be parsed.
    public var description: String {
        switch self {
        case .automatic: "auto"
        case .device(let path): path
        case .memory(let size): "memory:\(size.width)x\(size.height)"
        }
    }

    package var isMemory: Bool { if case .memory = self { true } else { false } }

    /// Whether the device `node` may be used.
    package func allows(_ node: String) -> Bool {
        guard case .device(let path) = self else { return self == .automatic }
        return path == node || (try? Files.resolve(Path(path))) == Path(node)
    }

    /// Returns the usable `outputs` that this choice allows, in order of preference.
    package func ranking(_ outputs: [DisplayOutput]) -> [DisplayOutput] {
        outputs.filter { $0.isUsable && allows($0.node) }.sorted { $0.preference < $1.preference }
    }
}
