import TactusCore
import TactusMedia
import TactusPlaylists
import TactusTimedText

/// Fixture data for the exhibit previews: six recordings in three languages, with captions.
enum PreviewExhibit {
    static let directory: Path = "/music/Harbour"
    static let captions =
        (try? Captions(
            TextFile(Array("00:00.000 --> 09:00.000\nThe horn sounded twice a minute, all through the night.".utf8))))
        ?? Captions()

    static var inThreeLanguages: Exhibit {
        let titles = [
            "The Foghorn", "Mending the Nets", "A Pilot’s Morning", "The Ice House", "Rope Walk", "Storm Signals",
        ]
        let text = [
            "From 1902 until radar came, this horn guided the boats home whenever fog hid the harbour lights.",
            "Its keeper slept beside the engine, and woke if it ever stopped.",
        ]
        var exhibit = Exhibit()
        exhibit.editions = ["de", "en", "fr"].map { code in
            let items = titles.map {
                let track = Track(path: directory / Path(code) / Path($0 + ".flac"), title: $0, duration: 140)
                return Exhibit.Item(track, paragraphs: text, picture: directory / Path($0 + ".jpg"), hasCaptions: true)
            }
            return Exhibit.Edition(language: SpokenLanguage(directoryName: code), items: items)
        }
        return exhibit
    }
}
