import TactusControl
import TactusCore
import TactusLibraryModels

/// The body of `GET sources`: the choices of the filter by source.
struct SourcesReply: Reply {
    struct Source: Reply {
        let id: String
        let title: String
        let selected: Bool
    }

    let sources: [Source]
}

extension RequestHandler {
    /// Handles `GET sources`.
    func listSources() -> SourcesReply {
        SourcesReply(sources: sourceChoices.map { .init(id: $0.value, title: $0.title, selected: $0.isSelected) })
    }

    /// Handles `POST sources`, which stores the filter for the screen too.
    func selectSource() async throws {
        try session.require(.changeSettings)
        let id = try request.parseText("id")
        guard let choice = sourceChoices.first(where: { $0.value == id }) else {
            throw request.makeUnknownValueError("id")
        }
        try await dependencies.settings.set(choice.setting.row, to: choice.setting.value)
    }

    private var sourceChoices: [SourceChoice] {
        SourceChoice.makeAll(for: session, settings: dependencies.settings.settings)
    }
}
