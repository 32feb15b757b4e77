import TactusCore
import TactusLocalization
import TactusWidgets

/// A text entry page for a name. It capitalises each word.
package final class NamePage: TextEntryPage {
    /// Whether the page asks for confirmation if a playlist with the entered name exists.
    package var confirmsReplacement = false

    package init(
        _ title: @autoclosure @escaping () -> String, text: @autoclosure @escaping () -> String,
        prompt: @autoclosure @escaping () -> String = tr("Playlist name"), in navigator: Navigator,
        submit: @escaping Submit
    ) {
        super.init(title(), text: text(), prompt: prompt(), keyboardType: .text, in: navigator, submit: submit)
        field.capitalization = .words
    }

    package override func doneKeyWasPressed() {
        let name = text.trimmed
        guard !name.isEmpty else { return context.hud.show(tr("Type a name first"), icon: .warning) }
        guard confirmsReplacement else { return commit(name) }
        load { [self] in
            let playlists = try await context.library.items(of: .playlists, in: 0..<Int.max)
            guard playlists.contains(where: { $0.title == name }) else { return commit(name) }
            let replace = Action("replace", tr("Replace it"), icon: .save) { [weak self] in self?.commit(name) }
            navigator.present([replace], title: name, subtitle: tr("This playlist already exists"))
        }
    }
}
