import TactusCommandLine
import TactusConfig
import TactusCore
import TactusDisplay
import TactusLocalization
import TactusPreviews

/// The `preview` command, which draws screens to PNG files.
@MainActor
package enum PreviewCommands {
    private static let panel = Option("--panel", value: "NAME|WxH", help: "A known panel, or a size in pixels")
    private static let size = Option("--panel-mm", value: "WxH", help: "The unrotated panel's size in millimetres")
    private static let rotate = Option("--rotate", value: "DEGREES", help: "0, 90, 180 or 270")
    private static let visitor = Option("--visitor", help: "Use the 20 mm targets of visitor mode")
    private static let language = Option(
        "--language", value: "CODE", help: "One of " + Language.all.map(\.code).joined(separator: ", "))
    private static let theme = Option("--theme", value: "NAME", help: "As the setting ui.theme")
    private static let textSize = Option("--text-size", value: "NAME", help: "As the setting ui.text_size")
    private static let hitAreas = Option("--hit-areas", help: "Outline the touch areas")
    private static let output = Option(
        "--output", short: "-o", value: "DIR", help: "Where to write; by default, preview")

    private static let panelNames = KnownPanel.all.map(\.id).joined(separator: ", ")

    package static let all: [CommandSpec] = [
        CommandSpec(
            "preview", "[SCREEN…]", summary: "Draw every screen for a panel to PNG files, with no hardware",
            details: "Panels: \(panelNames). Screens: \(Preview.all.map(\.name).joined(separator: ", ")).",
            options: [panel, size, rotate, visitor, language, theme, textSize, hitAreas, output, .json],
            examples: [
                "preview", "preview --panel touch-display-2-7 --rotate 90",
                "preview controls --panel 1920x1080 --panel-mm 344x194 -o shots",
            ], completions: Preview.all.map(\.name), run: draw)
    ]

    private static func draw(_ call: Invocation) throws {
        let previews = call.texts.isEmpty ? Preview.all : try call.texts.map { try preview(named: $0) }
        let panel = try uprightPanel(call)
        let directory = call[output] ?? "preview"
        let codes = Language.all.map(\.code).joined(separator: ", ")
        Language.current = try call.value(of: language, expected: "one of " + codes, Language.init(locale:)) ?? .en
        let themeName = try call.parseChoice(of: theme) ?? ThemeName.dark
        let textSizeName = try call.parseChoice(of: textSize) ?? TextSize.normal
        try Files.createDirectory(directory)
        let loop = try EventLoop()
        let files = try previews.map { preview in
            let fixture = ScreenFixture(panel: panel, minimumTarget: call.has(visitor) ? 20 : 10)
            fixture.window.allowsMotion = false
            fixture.setAppearance(theme: themeName, textSize: textSizeName)
            try loop.runUntilComplete { await preview.setUp(fixture) }
            let file = directory / Path("\(preview.name).png")
            try Files.write(fixture.window.snapshot(hitAreas: call.has(hitAreas)).png(), to: file)
            return file
        }
        call.report(["files": files]) { _ in files.map(\.description.printable) }
    }

    private static func preview(named name: String) throws -> Preview {
        if let preview = Preview.all.first(where: { $0.name == name }) { return preview }
        let nearest = name.nearest(among: Preview.all.map(\.name)) ?? ""
        throw TactusError.usage("there is no screen '\(name)'. Did you mean \(nearest)? See 'tactus preview --help'.")
    }

    private static func uprightPanel(_ call: Invocation) throws -> Panel {
        let (mode, length) = (
            ValueFormat<Size>.size(64...8192, example: "800x480"), ValueFormat<Size>.size(10...5000, example: "154x86")
        )
        let millimetres = try call.value(of: size, expected: length.expected, length.parse)
        let turn = ValueFormat<Rotation>.rotation
        let chosen = try call.value(of: panel, expected: "\(panelNames) or \(mode.expected)") { text in
            KnownPanel.all.first { $0.id == text }?.panel ?? mode.parse(text).map { likelyPanel(mode: $0) }
        }
        var panel = chosen ?? KnownPanel.all[0].panel
        panel.millimetres = millimetres ?? panel.millimetres
        return panel.upright(at: try call.value(of: rotate, expected: turn.expected, turn.parse) ?? .none)
    }

    /// Returns the panel that the kiosk would assume for a display of `mode` pixels that reports no physical size.
    private static func likelyPanel(mode: Size) -> Panel {
        let pixels = PixelSize(width: Int(mode.width), height: Int(mode.height))
        let size = PanelSize(pixels: pixels, setting: nil, display: .zero, touchDevice: nil)
        return Panel(pixels: pixels, millimetres: size.millimetres)
    }
}

extension Invocation {
    /// Returns the case of `Value` that `option` names, or nil if it is absent. Throws for any other word.
    fileprivate func parseChoice<Value: CaseIterable & RawRepresentable<String>>(of option: Option) throws -> Value? {
        let names = Value.allCases.map(\.rawValue).joined(separator: ", ")
        return try value(of: option, expected: "one of " + names, Value.init(rawValue:))
    }
}
