import TactusCore
import TactusLocalization
import TactusPodcastProvider
import TactusViewModels

/// The settings page that subscribes to a podcast, and lists the subscriptions.
@MainActor package final class PodcastsForm: Form {
    package let state = FormState()

    private let provider: PodcastProvider

    private var library: PodcastLibrary { provider.library }

    private init(provider: PodcastProvider) { self.provider = provider }

    /// Returns the row that opens the page.
    package static func makeLink(provider: PodcastProvider) -> FormRow {
        let count = provider.library.podcasts.count
        return .link("podcasts", tr("Podcasts"), value: count == 0 ? nil : String(count)) {
            PodcastsForm(provider: provider)
        }.icon(.headphones)
    }

    package func activate() -> [Subscription] { [refresh(on: library.changes)] }

    package var content: FormContent {
        let add = FormRow.text("podcasts.add", tr("Add a podcast"), FormText("", kind: .url)) { [self] address in
            let podcast = try await library.subscribe(to: address)
            showNotice(tr("Subscribed"), detail: podcast.title)
        }
        let rows = library.podcasts.enumerated().map { index, podcast in
            FormRow.link(
                "podcasts.\(index)", podcast.title, value: library.errors[podcast.key]?.screenMessage.localized
            ) {
                [provider] in Self.makeDetailsForm(of: podcast, in: provider)
            }
        }
        let footer = tr("Enter the address of the podcast’s RSS feed. On a phone, you can paste it in the web remote.")
        let sections = [FormSection(footer: footer, rows: [add.icon(.add)]), FormSection(rows: rows)]
        return FormContent(tr("Podcasts"), sections: sections.filter { !$0.rows.isEmpty })
    }

    private static func makeDetailsForm(of original: Podcast, in provider: PodcastProvider) -> any Form {
        let library = provider.library
        return BasicForm(observing: [library.changes]) { form in
            let podcast = library.podcasts.first { $0.key == original.key } ?? original
            let rows: [FormRow] = [
                .action("podcast.episodes", tr("Show episodes")) { [weak form] in
                    form?.state.requests.emit(.showItem(provider.makeItem(for: podcast)))
                },
                .toggle("podcast.downloads", tr("Download new episodes"), isOn: podcast.downloadsNewEpisodes) {
                    try await library.setDownloadsNewEpisodes($0, of: podcast)
                },
                .action("podcast.refresh", tr("Check for new episodes")) { [weak form] in
                    try await library.refresh(podcast)
                    form?.showNotice(tr("Up to date"))
                },
                FormRow.action("podcast.remove", tr("Unsubscribe")) { [weak form] in
                    try await library.unsubscribe(from: podcast)
                    form?.close()
                }
                .destructive()
                .confirming(
                    tr("Unsubscribe from “%s”?", podcast.title), message: tr("Its downloads will be deleted"),
                    button: tr("Unsubscribe")),
            ]
            let footer = library.errors[podcast.key]?.screenText
            return FormContent(
                podcast.title, subtitle: podcast.author, sections: [FormSection(footer: footer, rows: rows)])
        }
    }
}
