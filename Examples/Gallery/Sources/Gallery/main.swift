// A gallery of every widget. `Gallery [DISPLAY]` shows it, and `Gallery --pictures DIRECTORY` writes PNG files of it.
import TactusKiosk

let arguments = Array(CommandLine.arguments.dropFirst())
if arguments.count == 2, arguments[0] == "--pictures" {
    try writePictures(to: arguments[1])
} else {
    var options = Kiosk.Options(display: try DisplayChoice(parsing: arguments.first ?? "auto"))
    options.keysMoveFocus = true
    let kiosk = try Kiosk(options: options)
    kiosk.window.root = Gallery()
    kiosk.onKey = { [unowned kiosk] key in if key == .back { ModalPanel.frontmost(in: kiosk.window)?.cancel() } }
    // Scripts and tests can read the screen. This prints the title of the first tab.
    print(kiosk.window.describeViews().first { $0.role == .tab }?.label ?? "")
    try kiosk.run()
}
