import FoundationEssentials
import TactusCore
import TactusMedia

/// A stored episode of a subscribed podcast, without its notes and chapters.
package struct Episode: Equatable, Sendable {
    /// The identity of an episode: the key of its podcast, and a digest of its guid.
    package struct Key: Hashable, Sendable {
        let podcast: String
        let episode: String

        init(podcast: String, episode: String) {
            self.podcast = podcast
            self.episode = episode
        }

        /// Parses two hexadecimal digests that `separator` joins. Nothing else is accepted, so a key is a safe file name.
        init?(_ text: String, separator: Character = "/") {
            let parts = text.split(separator: separator).map(String.init)
            guard parts.count == 2, parts.allSatisfy({ $0.allSatisfy(\.isHexDigit) }) else { return nil }
            self.init(podcast: parts[0], episode: parts[1])
        }

        package var id: MediaID { MediaID(provider: .podcast, key: "\(podcast)/\(episode)") }
        var fileName: Path { Path("\(podcast)-\(episode)") }
    }

    package let key: Key
    package let title: String
    /// The URL of the audio, which may contain credentials.
    package let audioURL: String
    /// The time of publication, in seconds since 1970.
    package let published: Int?
    package let duration: Double?
    let imageURL: String?

    /// The day of publication in UTC, such as `2026-05-03`.
    package var date: String? { published.map(formatDate) }

    func makeTrack(of podcast: Podcast) -> Track {
        var track = Track(
            id: key.id, kind: .episode, title: title, artist: podcast.author ?? podcast.title, album: podcast.title,
            duration: duration)
        track.date = date
        return track
    }
}

private func formatDate(secondsSince1970: Int) -> String {
    Date(timeIntervalSince1970: Double(secondsSince1970)).formatted(.iso8601.year().month().day())
}
