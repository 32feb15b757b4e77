import FoundationEssentials
import TactusCore
import TestSupport
import Testing

/// The web remote in a browser, operated by the names that a user sees.
struct RemotePage {
    /// The script of axe-core, the accessibility checker, which Scripts/test installs.
    static let axeSource = CurrentProcess.environment("TACTUS_AXE").flatMap { Files.text($0) }

    let browser: any Browser

    /// Opens a pairing link of `fixture` at the size of a phone.
    func pair(with fixture: WebFixture) throws {
        try browser.resize(width: 390, height: 780)
        try browser.navigate(to: #require(try fixture.kiosk.json("web", "pair")["url"].string))
        try waitForText("Salt")
    }

    func waitForText(_ text: String, sourceLocation: SourceLocation = #_sourceLocation) throws {
        try waitFor("document.body.innerText.includes(\(text.json))", sourceLocation: sourceLocation)
    }

    /// Waits until the JavaScript expression `condition` is true.
    func waitFor(_ condition: String, sourceLocation: SourceLocation = #_sourceLocation) throws {
        guard try !waitUntil(timeout: .seconds(60), { try browser.evaluate("!!(\(condition))").bool == true }) else {
            return
        }
        let pageText = try browser.evaluate("location.href + '\\n' + document.body.innerText")
        try #require(Bool(false), "\(condition) is false in \(pageText)", sourceLocation: sourceLocation)
    }

    /// Clicks the last visible control whose label, or one of whose lines, is `name`.
    func press(_ name: String, draggingBy offset: Point = .zero, sourceLocation: SourceLocation = #_sourceLocation)
        throws
    {
        let control = """
            [...(document.querySelector('dialog:last-of-type') || document).querySelectorAll('button, a, label')]
                .findLast(e => e.offsetParent && !e.disabled
                    && (e.ariaLabel || e.innerText).split('\\n').includes(\(name.json)))
            """
        try press(element: control, draggingBy: offset, sourceLocation: sourceLocation)
    }

    /// Clicks the centre of the element that the JavaScript expression `element` gives, once nothing covers it.
    func press(element: String, draggingBy offset: Point = .zero, sourceLocation: SourceLocation = #_sourceLocation)
        throws
    {
        let script = """
            (e => { e.scrollIntoView({block: 'center', inline: 'nearest'});
                const box = e.getBoundingClientRect();
                window.pressPoint = new DOMPoint(box.x + box.width / 2, box.y + box.height / 2);
                return e.contains(document.elementFromPoint(window.pressPoint.x, window.pressPoint.y));
            })(\(element))
            """
        try waitFor(script, sourceLocation: sourceLocation)
        let point = try browser.evaluate("window.pressPoint.toJSON()")
        let start = Point(x: point["x"].double ?? 0, y: point["y"].double ?? 0)
        try browser.drag(from: start, to: start + offset)
    }

    /// Types `text` into the first field of the open dialog, and presses `button`.
    func answerPrompt(_ text: String, pressing button: String) throws {
        try waitFor("document.querySelector('dialog input')")
        try browser.enter(text, into: "dialog input")
        try press(button)
    }

    /// Checks that the page fits its width, and that axe-core finds no violation of WCAG 2.2 AA or of its best practices.
    /// If `TACTUS_SCREENSHOTS` names a directory, it also saves the screenshot `name` there.
    func audit(_ name: String, sourceLocation: SourceLocation = #_sourceLocation) throws {
        if try browser.evaluate("!!window.axe").bool != true {
            _ = try browser.evaluate("(() => { \(try #require(Self.axeSource))\n })()")
        }
        let script = """
            window.axe.run({resultTypes: ['violations'], preload: false, rules: {'target-size': {enabled: true}}})
                .then(({violations}) => violations.map(({id, nodes}) => id + ': ' + nodes.map(node => node.target)))
            """
        let violations = try browser.evaluate(script)
        #expect(violations == .array([]), "\(name)", sourceLocation: sourceLocation)
        let overflow = "[document.body, ...document.querySelectorAll('main')].some(e => e.scrollWidth > e.clientWidth)"
        #expect(try browser.evaluate(overflow).bool == false, "\(name) is too wide", sourceLocation: sourceLocation)
        guard let directory = CurrentProcess.environment("TACTUS_SCREENSHOTS") else { return }
        let png = try #require(try browser.captureScreenshot().flatMap { Data(base64Encoded: $0) })
        try Files.write(Array(png), to: directory / Path("\(type(of: browser))-\(name).png"))
    }
}
