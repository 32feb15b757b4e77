import Glibc
import TactusKiosk

/// The error for a picture that could not be written.
struct WriteError: Error {
    let path: String
}

/// Writes the manual's pictures to `directory`. Each is a new gallery after taps on the views with the given ids.
@MainActor func writePictures(to directory: String) throws {
    let pictures: KeyValuePairs<String, [String]> = [
        "controls": [], "pickers": ["tab.pickers"], "keyboard": ["tab.text", "server"],
        "keypad": ["tab.text", "pin", "key.4", "key.2"], "dialog": ["tab.panels", "show.dialog"],
        "sheet": ["tab.panels", "show.sheet"], "popover": ["tab.panels", "show.popover"],
        "light": ["tab.theme", "colors.Light", "direction", "tab.controls"],
    ]
    for (name, viewIDs) in pictures {
        let clock = ManualClock()
        let panel = Panel(pixels: PixelSize(width: 800, height: 420), millimetres: Size(width: 150, height: 78.75))
        let window = Window(panel: panel, scheduler: clock)
        window.root = Gallery()
        for id in viewIDs {
            guard let frame = window.describeViews().last(where: { $0.id == id })?.frame else { continue }
            let center = Point(x: Double(frame.x + frame.width / 2), y: Double(frame.y + frame.height / 2))
            window.handle(TouchEvent(.down, at: center))
            window.handle(TouchEvent(.up, at: center))
            clock.advance(by: .seconds(1))
        }
        try write(window.snapshot().png(), to: "\(directory)/widgets-\(name).png")
    }
}

private func write(_ bytes: [UInt8], to path: String) throws {
    guard let file = fopen(path, "wb") else { throw WriteError(path: path) }
    let writtenCount = fwrite(bytes, 1, bytes.count, file)
    guard fclose(file) == 0, writtenCount == bytes.count else { throw WriteError(path: path) }
}
