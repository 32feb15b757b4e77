import TactusControl
import TactusCore
import TactusMedia
import TactusPodcastProvider
import TactusServices

extension ControlRoutes {
    /// Adds the `podcast` routes.
    package func addPodcastRoutes(provider: PodcastProvider, session: ServiceSession) {
        let library = provider.library
        func findPodcast(named words: some Sequence<String>) throws -> Podcast {
            let name = words.joined(separator: " ")
            return try library.findPodcast(at: name)
                ?? library.podcasts.first { name == $0.url.redacted || name == $0.id.description }
                ?? library.podcasts.findElement(
                    named: name, by: \.title, kind: "podcast", listedBy: "tactus podcast list")
        }
        func makeReply(_ podcast: Podcast) -> PodcastReply { PodcastReply(podcast, error: library.errors[podcast.key]) }

        register("podcast list") { request -> [PodcastReply] in
            library.podcasts.page(try request.parsePage()).map { makeReply($0) }
        }
        register("podcast episodes") { request -> [EpisodeReply] in
            let page = try request.parsePage()
            let podcast = try findPodcast(named: request.texts.dropFirst())
            return try await provider.loadEpisodes(of: podcast, in: page).map { EpisodeReply($0) }
        }
        register("podcast add") { request -> PodcastReply in
            makeReply(try await library.subscribe(to: request.texts.joined(separator: " ")))
        }
        register("podcast import") { request -> PodcastReply in
            let podcast = try await library.importSubscription(
                to: request.texts.first ?? "", title: request.texts.dropFirst().first)
            return makeReply((try? await library.refresh(podcast)) ?? podcast)
        }
        register("podcast export") { _ -> String in library.podcasts.opml }
        register("podcast remove") { request -> Void in
            try await library.unsubscribe(from: findPodcast(named: request.texts))
        }
        register("podcast refresh") { request -> Void in try await library.refresh(findPodcast(named: request.texts)) }
        register("podcast downloads") { request -> Void in
            let podcast = try findPodcast(named: request.texts.dropFirst())
            let isOn = try request.switchArgument(isOn: podcast.downloadsNewEpisodes)
            try await library.setDownloadsNewEpisodes(isOn, of: podcast)
        }
        register("podcast play") { request -> AdditionReply in
            let podcast = try findPodcast(named: request.texts)
            return try await session.play(
                session.library.resolveTracks(at: [Path(podcast.id.description)]), for: request)
        }
    }
}

extension PodcastReply {
    fileprivate init(_ podcast: Podcast, error: TactusError?) {
        self.init()
        id = podcast.id.description
        title = podcast.title
        url = podcast.url.redacted
        downloadsNewEpisodes = podcast.downloadsNewEpisodes
        self.error = error?.description
    }
}

extension EpisodeReply {
    fileprivate init(_ row: PodcastProvider.Row) {
        self.init()
        id = row.episode.key.id.description
        title = row.episode.title
        url = row.episode.audioURL.redacted
        duration = row.episode.duration
        date = row.episode.date
        played = row.progress?.isFinished == true
        position = row.progress?.position?.seconds
        downloaded = row.download == .downloaded
    }
}
